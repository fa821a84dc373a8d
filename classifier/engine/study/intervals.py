"""Intervals for a share of text that comes in units, such as chapters, documents or authors.

A unit's characters are alike, so they tell less than as many independent draws would. Following Korn and
Graubard (1998), the interval is a binomial one, at the *effective size* that gives the variance seen between
the units, made smaller for the degrees of freedom that this variance has.
"""

from collections.abc import Sequence
from math import inf, sqrt

import numpy as np
from scipy.special import ndtri, stdtrit

from classifier.engine.arrays import Floats
from classifier.engine.evaluation.significance import SIGNIFICANCE, effective_intervals

Interval = tuple[float, float]
_QUANTILE = 1 - SIGNIFICANCE / 2
_NO_VARIANCE = 1e-15


def ratio_interval(parts: Floats, wholes: Floats, max_size: float = inf) -> Interval:
    """Return the 95% interval of sum(parts) / sum(wholes), given one part and one whole for each unit.

    The effective size is never taken to be over `max_size`, or over the sum of the wholes. One unit says
    nothing of how units differ, so those limits alone then set it.
    """
    size = min(effective_size(parts, wholes), max_size, wholes.sum())
    return interval_at(parts.sum() / wholes.sum(), size)


def interval_at(share: float, size: float) -> Interval:
    return effective_intervals(np.array([share]), np.array([size]))[0]


def with_room_for_an_outlier(interval: Interval, share: float, wholes: Floats) -> Interval:
    """Widen an interval to hold the share that one more unit would give, if it were half in the class.

    A vernacular novel has a chapter or two that are full of 文言. A few chapters usually miss those, and then
    show too little variance. This matters near 0 and 1 alone. One unit's own interval is left as it is.
    """
    if np.count_nonzero(wholes) < 2:
        return interval
    count = _effective_count(wholes)
    moved = round(float(count * share + 0.5) / (count + 1), 6)
    low, high = interval
    return min(low, moved), max(high, moved)


def effective_size(parts: Floats, wholes: Floats) -> float:
    """Return how many independent draws would give the share as exactly. Units that agree set no limit."""
    variance, freedom = variance_between(parts, wholes)
    if variance < _NO_VARIANCE:
        return inf
    share = parts.sum() / wholes.sum()
    # A share of 0 or 1 would be worth no draws at all, so it is kept one standard error from either.
    margin = min(max(min(share, 1 - share), sqrt(variance)), 0.5)
    return margin * (1 - margin) / variance * freedom_factor(freedom)


def margin_between(parts: Floats, wholes: Floats) -> float:
    """Return half the width of Student's interval for the ratio."""
    variance, freedom = variance_between(parts, wholes)
    return float(stdtrit(freedom, _QUANTILE)) * sqrt(variance) if freedom else 0


def freedom_factor(freedom: float) -> float:
    """Return what an effective size is multiplied by, when its variance has these degrees of freedom."""
    return float(ndtri(_QUANTILE) / stdtrit(freedom, _QUANTILE)) ** 2


def typical_sizes(groups: Sequence[tuple[Floats, Floats]]) -> list[float]:
    """Return each group's effective size, if its units differ as much as they do in the groups at large.

    A group is its units' parts and wholes. Where every document is wholly of one class, three that happen to
    agree show no variance, yet they are only three draws. The other groups tell that.
    """
    seen = most = 0.0
    unit_counts = [_effective_count(wholes) for _parts, wholes in groups]
    for (parts, wholes), count in zip(groups, unit_counts, strict=True):
        variance, freedom = variance_between(parts, wholes)
        if freedom:
            share = parts.sum() / wholes.sum()
            seen += freedom * variance * count
            most += freedom * share * (1 - share)
    if seen < _NO_VARIANCE:
        return [inf] * len(groups)
    correlation = seen / max(most, seen)  # between two characters of one unit
    return [count / correlation if count else inf for count in unit_counts]


def _effective_count(wholes: Floats) -> float:
    """Return how many units of one size would weigh as evenly as these do (Kish 1965)."""
    return float(wholes.sum() ** 2 / (wholes @ wholes)) if wholes.any() else 0


def variance_between(parts: Floats, wholes: Floats) -> tuple[float, float]:
    """Return the variance of sum(parts) / sum(wholes) between units, and its degrees of freedom.

    For n units of one size, these are the usual variance of a mean, and n - 1. A large unit pulls the ratio
    towards itself and so hides its own deviation, which is scaled up for that (Bell and McCaffrey 2002).
    Units of unequal size also count as fewer.
    """
    parts, wholes = parts[wholes > 0], wholes[wholes > 0]
    if len(wholes) < 2:
        return 0, 0
    weights = wholes / wholes.sum()
    deviations = parts / wholes - parts.sum() / wholes.sum()
    # This is each deviation's expected square, if every unit's own ratio has a variance of 1.
    expected = np.maximum(1 - 2 * weights + weights @ weights, _NO_VARIANCE)
    variance = weights**2 @ (deviations**2 / expected)
    return float(variance), max(_effective_count(wholes) - 1, 1)
