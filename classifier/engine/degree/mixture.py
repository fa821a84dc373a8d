"""The likelihood of counts that are drawn from a mixture of two known distributions."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from classifier.engine.arrays import Flags, Floats, Integers

_HALVINGS = 18
_DECIMALS = 4


class Mixture(NamedTuple):
    """A word is drawn from `first` with some probability, the *weight*, and otherwise from `second`.

    Counts have the shape (texts, words), and weights have one entry for each text.
    """

    first: Floats
    second: Floats

    def likeliest_weights(self, counts: Integers) -> Floats:
        """Return the maximum-likelihood weights. The log-likelihood is concave, so it has one peak."""

        def is_rising(weights: Floats) -> Flags:
            return (counts * self._slopes(weights)).sum(axis=1) > 0

        return _last_true(is_rising, np.zeros(len(counts)), np.ones(len(counts)))

    def intervals(self, counts: Integers, weights: Floats, deviance: float) -> tuple[Floats, Floats]:
        """Return the lowest and highest weights whose deviance from the likeliest is within this limit."""
        floor = self._log_likelihoods(counts, weights) - deviance / 2

        def is_plausible(others: Floats) -> Flags:
            return self._log_likelihoods(counts, others) >= floor

        lows = _last_true(is_plausible, weights, np.zeros(len(counts)))
        highs = _last_true(is_plausible, weights, np.ones(len(counts)))
        return lows, highs

    def influences(self, unit_counts: Integers) -> Floats:
        """Return how far each unit pulls the likeliest weight of them all, to first order."""
        counts = unit_counts.sum(axis=0)
        (slopes,) = self._slopes(self.likeliest_weights(counts[None, :]))
        # At a weight of 0 or 1 the peak lies outside the range, so the slopes do not sum to zero.
        centred = slopes - counts @ slopes / counts.sum()
        return unit_counts @ centred / (counts @ slopes**2)

    def _probabilities(self, weights: Floats) -> Floats:
        return self.second + weights[:, None] * (self.first - self.second)

    def _log_likelihoods(self, counts: Integers, weights: Floats) -> Floats:
        return (counts * np.log(self._probabilities(weights))).sum(axis=1)

    def _slopes(self, weights: Floats) -> Floats:
        """Return the derivative of each word's log-probability with respect to the weight."""
        return (self.first - self.second) / self._probabilities(weights)


def _last_true(holds: Callable[[Floats], Flags], starts: Floats, ends: Floats) -> Floats:
    """Return, by bisection, how far from each start towards its end the condition holds."""
    for _ in range(_HALVINGS):
        middles = (starts + ends) / 2
        is_true = holds(middles)
        starts = np.where(is_true, middles, starts)
        ends = np.where(is_true, ends, middles)
    return starts.round(_DECIMALS)
