"""Naive Bayes by expectation-maximisation (Nigam et al. 2000), corrected where it gets labelled rows wrong.

Values are texts by features, and weights features by classes, in nats. docs/labelling.md has the reasons.
"""

import numpy as np
from scipy import sparse
from scipy.special import softmax

from classifier.common.checkpoints import checkpoint
from classifier.engine.arrays import Floats, Integers

_ROUNDS = 3
_RESCALINGS = 10
# Together the unlabelled rows count as this many labelled ones, unless each would pass _MAX_WEIGHT.
_UNLABELLED_ROWS = 1_000
_MAX_WEIGHT = 0.5
# Scores over √length are multiplied by the first in a round of EM, and by the second to be taken as log odds.
_SHARPNESS = 2
_TRUST = 0.5
# The correction takes the log loss to have this curvature everywhere, and has this ridge penalty.
_CURVATURE = 0.2
_PENALTY = 0.25
_MIN_SMOOTHING = 1e-3


def fit_em(
    values: sparse.csr_array, truth: Integers, shares: Floats, smoothing: float, head_starts: sparse.csr_array
) -> Floats:
    """Return the weights. `truth` is −1 for the unlabelled rows, whose classes have these `shares`.

    The seed words' `head_starts` are added to the weights in every round.
    """
    smoothing = max(smoothing, _MIN_SMOOTHING)
    labelled = values[truth >= 0]
    unlabelled = values[truth < 0]
    targets = np.eye(len(shares), dtype=np.float32)[truth[truth >= 0]]  # one-hot, (labelled rows, classes)
    labelled_counts = labelled.T @ targets + smoothing
    counts = labelled_counts
    if unlabelled.shape[0]:
        row_weight = min(_UNLABELLED_ROWS / unlabelled.shape[0], _MAX_WEIGHT)

        def recounted(counts: Floats, row_weights: Floats | float) -> Floats:
            """Guess the unlabelled rows' classes, and count each row as those fractions of a labelled one."""
            checkpoint()
            scores = unlabelled @ _weights(counts, head_starts)
            guesses = softmax(_SHARPNESS * scores / _root_lengths(unlabelled), axis=1)
            fractions = (row_weights * _rescaled(guesses, shares)).astype(np.float32)
            return labelled_counts + unlabelled.T @ fractions

        # Rows with a seed word go first, or the many poor guesses from a few labels would drown them.
        has_seed_word = unlabelled @ head_starts.sum(axis=1) > 0
        if has_seed_word.any():
            counts = recounted(counts, row_weight * has_seed_word[:, None])
        for _ in range(_ROUNDS):
            counts = recounted(counts, row_weight)
    weights = _weights(counts, head_starts)
    if not len(targets):
        return weights
    # A labelled row's score as it would be without that row's own counts, which only its true class has.
    scores = labelled @ weights + targets * (labelled @ np.log(np.maximum(counts - 1, smoothing) / counts))
    errors = targets - softmax(_TRUST * scores / _root_lengths(labelled), axis=1)
    rarity = np.log(len(truth) / (values.sum(axis=0) + 1)).clip(0) + 1  # inverse document frequency
    return weights + _correction(labelled, errors, rarity) / _TRUST


def _weights(counts: Floats, head_starts: sparse.csr_array) -> Floats:
    """Return ln P(feature | class), less each feature's mean over the classes, plus the head starts."""
    weights = np.log(counts / counts.sum(axis=0))
    weights -= weights.mean(axis=1, keepdims=True)
    weights[head_starts.nonzero()] += head_starts.data
    return weights


def _root_lengths(values: sparse.csr_array) -> Floats:
    return np.sqrt(np.maximum(values.sum(axis=1), 1))[:, None]


def _rescaled(guesses: Floats, shares: Floats) -> Floats:
    """Return the guesses scaled to average the shares. Without this, one class soon swallows the others."""
    guesses = guesses + 1e-9
    for _ in range(_RESCALINGS):
        guesses *= shares / guesses.mean(axis=0)
        guesses /= guesses.sum(axis=1, keepdims=True)
    return guesses


def _correction(labelled: sparse.csr_array, errors: Floats, rarity: Floats) -> Floats:
    """Return one Newton step of a logistic regression on TF-IDF values. It grows as the labels do."""
    from sklearn.linear_model import ridge_regression

    scaled = labelled.multiply(rarity).multiply(1 / _root_lengths(labelled)).tocsr().astype(float)
    size = max((scaled.data**2).sum() / scaled.shape[0], 1)
    step = ridge_regression(scaled, errors / _CURVATURE, size * _PENALTY / _CURVATURE, solver="sparse_cg")
    return rarity[:, None] * step.T
