"""Naive Bayes by expectation-maximisation (Nigam et al. 2000), corrected where it gets labelled rows wrong.

Values are texts by features, and weights features by classes, in nats. docs/labelling.md has the reasons.
"""

import numpy as np
from scipy import sparse
from scipy.special import softmax

from classifier.common.checkpoints import checkpoint
from classifier.engine.arrays import Floats, Integers

_ROUNDS, _RESCALINGS = 3, 10
# Together the unlabelled rows count as this many labelled ones, unless each would pass _MAX_WEIGHT.
_UNLABELLED_ROWS, _MAX_WEIGHT = 1_000, 0.5
# Scores over √length are multiplied by these: in a round of EM, and to be taken as log odds.
_SHARPNESS, _TRUST = 2, 0.5
_CURVATURE, _PENALTY = 0.2, 0.25  # of the correction
_MIN_SMOOTHING = 1e-3


def fit_em(values: sparse.csr_array, truth: Integers, shares: Floats, smoothing: float) -> Floats:
    """`truth` is −1 for an unlabelled row. Those rows are taken to have the classes in these `shares`."""
    labelled, unlabelled, smoothing = values[truth >= 0], values[truth < 0], max(smoothing, _MIN_SMOOTHING)
    targets = np.eye(len(shares), dtype=np.float32)[truth[truth >= 0]]
    counts = own = labelled.T @ targets + smoothing
    rows = unlabelled.shape[0]
    for _ in range(_ROUNDS if rows else 0):
        checkpoint()
        guesses = softmax(_SHARPNESS * (unlabelled @ _weights(counts)) / _root_lengths(unlabelled), axis=1)
        weight = min(_UNLABELLED_ROWS / rows, _MAX_WEIGHT)
        counts = own + unlabelled.T @ (weight * _rescaled(guesses, shares)).astype(np.float32)
    weights = _weights(counts)
    if not len(targets):
        return weights
    # A labelled row's score as it would be without that row's own counts.
    scores = labelled @ weights + targets * (labelled @ np.log(np.maximum(counts - 1, smoothing) / counts))
    errors = targets - softmax(_TRUST * scores / _root_lengths(labelled), axis=1)
    rarity = np.log(len(truth) / (values.sum(axis=0) + 1)).clip(0) + 1
    return weights + _correction(labelled, errors, rarity) / _TRUST


def _weights(counts: Floats) -> Floats:
    weights = np.log(counts / counts.sum(axis=0))
    return weights - weights.mean(axis=1, keepdims=True)


def _root_lengths(values: sparse.csr_array) -> Floats:
    return np.sqrt(np.maximum(values.sum(axis=1), 1))[:, None]


def _rescaled(guesses: Floats, shares: Floats) -> Floats:
    """Without this, one class soon swallows the others."""
    guesses = guesses + 1e-9
    for _ in range(_RESCALINGS):
        guesses *= shares / guesses.mean(axis=0)
        guesses /= guesses.sum(axis=1, keepdims=True)
    return guesses


def _correction(labelled: sparse.csr_array, errors: Floats, rarity: Floats) -> Floats:
    """One Newton step of a logistic regression on TF-IDF values. It grows as the labels do."""
    from sklearn.linear_model import ridge_regression

    scaled = labelled.multiply(rarity).multiply(1 / _root_lengths(labelled)).tocsr().astype(float)
    size = max((scaled.data**2).sum() / scaled.shape[0], 1)
    step = ridge_regression(scaled, errors / _CURVATURE, size * _PENALTY / _CURVATURE, solver="sparse_cg")
    return rarity[:, None] * step.T
