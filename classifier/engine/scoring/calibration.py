"""Temperature scaling (Guo et al. 2017), which turns overconfident scores into usable probabilities."""

from typing import Annotated

import numpy as np
from msgspec import Meta

from classifier.engine.arrays import Flags, Floats, Integers
from classifier.engine.frozen import Frozen, Probability

MIN_ROWS = 50


class Calibration(Frozen, frozen=True):
    """Divides every class's score by temperature · n^growth, for a text with n known features.

    All classes share the divisor, so their order stays. It grows with n, because overlapping n-grams count
    the same evidence several times.
    """

    temperature: Annotated[float, Meta(ge=1e-3, le=1e6)]
    growth: Probability

    def apply(self, scores: Floats, known: Integers) -> Floats:
        """Return the (texts, K) scores tempered, given how many known features each text has."""
        return scores / (self.temperature * np.maximum(known, 1) ** self.growth)[:, None]


def fit_calibration(scores: Floats, known: Integers, truth: Integers) -> Calibration | None:
    """Return the calibration with the least log loss on held-out rows, or None if they are too few."""
    from scipy.optimize import minimize
    from scipy.special import logsumexp

    usable = np.isfinite(scores).all(axis=1) & (known > 0)
    if usable.sum() < MIN_ROWS:
        return None
    scores, truth = scores[usable], truth[usable]
    log_known = np.log(known[usable])
    nats = (scores - scores.max(axis=1, keepdims=True)) * np.log(2)
    # Platt's soft targets: rows that are all right still do not prove certainty.
    softening = 1 / (len(truth) + 2)
    target = (1 - softening) * nats[np.arange(len(truth)), truth] + softening * nats.mean(axis=1)

    def loss(parameters: Floats) -> float:
        log_temperature, growth = parameters
        divisor = np.exp(log_temperature + growth * log_known)
        return float(np.mean(logsumexp(nats / divisor[:, None], axis=1) - target / divisor))

    log_temperature, growth = minimize(loss, x0=[0.0, 0.4], bounds=[(-5, 10), (0, 0.8)]).x
    return Calibration(float(np.exp(log_temperature)), float(growth))


def confidence_for(target_accuracy: float, confidence: Floats, right: Flags) -> float:
    """Return the lowest confidence at which the decided rows reach the target, or 1 if none does."""
    order = np.argsort(-confidence)
    confidence = confidence[order]
    accuracy = np.cumsum(right[order]) / np.arange(1, len(order) + 1)
    ends_a_tie = np.diff(confidence, append=-1) != 0
    return float(confidence[ends_a_tie & (accuracy >= target_accuracy)].min(initial=1))
