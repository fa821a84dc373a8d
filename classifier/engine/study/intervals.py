"""Intervals for a share of text that comes in units, such as chapters, documents or authors.

A unit's characters are alike, so they tell less than as many independent draws would. Following Korn and
Graubard (1998), the interval is a binomial one, at the *effective size* that gives the variance seen between
the units, made smaller for the degrees of freedom that this variance has.
"""

from math import inf

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri, stdtrit

from classifier.engine.arrays import Floats
from classifier.engine.evaluation.significance import SIGNIFICANCE, effective_intervals

Interval = tuple[float, float]
_QUANTILE = 1 - SIGNIFICANCE / 2
_NO_VARIANCE = 1e-15


def ratio_interval(parts: ArrayLike, wholes: ArrayLike, max_size: float = inf) -> Interval | None:
    """Return the 95% interval of sum(parts) / sum(wholes), given one part and one whole for each unit.

    Fewer than two units say nothing of how units differ, and give None. The effective size is never taken
    to be over `max_size`, or over the sum of the wholes.
    """
    parts, wholes = np.asarray(parts, float), np.asarray(wholes, float)
    if np.count_nonzero(wholes) < 2:
        return None
    size = min(effective_size(parts, wholes), max_size, wholes.sum())
    return interval_at(parts.sum() / wholes.sum(), size)


def interval_at(share: float, size: float) -> Interval:
    return effective_intervals(np.array([share]), np.array([size]))[0]


def effective_size(parts: Floats, wholes: Floats) -> float:
    """Return how many independent draws would give the share as exactly. Units that agree set no limit."""
    variance, freedom = variance_between(parts, wholes)
    if variance < _NO_VARIANCE:
        return inf
    share = parts.sum() / wholes.sum()
    return share * (1 - share) / variance * (ndtri(_QUANTILE) / stdtrit(freedom, _QUANTILE)) ** 2


def variance_between(parts: Floats, wholes: Floats) -> tuple[float, float]:
    """Return the variance of sum(parts) / sum(wholes) between units, and its degrees of freedom.

    For n units of one size, these are the usual variance of a mean, and n - 1. A large unit pulls the ratio
    towards itself and so hides its own deviation. Both figures allow for that, as in Bell and McCaffrey
    (2002), on the assumption that large units differ from each other as much as small ones do.
    """
    parts, wholes = parts[wholes > 0], wholes[wholes > 0]
    if len(wholes) < 2:
        return 0, 0
    weights = wholes / wholes.sum()
    deviations = parts / wholes - parts.sum() / wholes.sum()
    # If each unit's ratio has variance 1, deviations i and j have covariance [i = j] - pulls[i] - pulls[j].
    pulls = weights - weights @ weights / 2
    factors = weights**2 / np.maximum(1 - 2 * pulls, _NO_VARIANCE)
    variance = factors @ deviations**2

    # Satterthwaite's degrees of freedom, with the sum over all pairs of units multiplied out.
    over_pairs = (
        factors**2 @ (1 - 4 * pulls) + 2 * factors.sum() * (factors @ pulls**2) + 2 * (factors @ pulls) ** 2
    )
    freedom = (weights @ weights) ** 2 / max(over_pairs, _NO_VARIANCE)
    return float(variance), float(np.clip(freedom, 1, len(wholes) - 1))
