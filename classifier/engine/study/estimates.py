"""The shares and the degree of some text, with intervals that allow for how its units differ."""

from collections.abc import Sequence
from math import inf, isfinite

import numpy as np
from msgspec import Struct

from classifier.engine.arrays import Floats, Integers
from classifier.engine.degree.scale import DegreeScale
from classifier.engine.study.intervals import (
    Interval,
    effective_size,
    interval_at,
    margin_between,
    ratio_interval,
    with_room_for_an_outlier,
)

Shares = dict[str, float]


class Estimates(Struct, kw_only=True):
    characters: int
    judged: int  # the characters that favour a class, which the shares are of
    shares: Shares
    intervals: dict[str, Interval]
    degree: float | None = None  # None for a text with too few function words
    degree_interval: Interval | None = None


def shares_from(totals: Floats, labels: Sequence[str]) -> Shares:
    """Return the shares, given the characters of each class and then those that favour none."""
    judged = totals[:-1].sum()
    return dict(zip(labels, (totals[:-1] / judged).round(6).tolist(), strict=True)) if judged else {}


def share_intervals(units: Floats, labels: Sequence[str], max_sizes: Floats) -> dict[str, Interval]:
    """Return each class's interval, given characters of shape (units, classes)."""
    wholes = units.sum(axis=1)
    if not wholes.any():
        return {}
    intervals = {}
    for label, parts, max_size in zip(labels, units.T, max_sizes, strict=True):
        interval = ratio_interval(parts, wholes, max_size)
        intervals[label] = with_room_for_an_outlier(interval, parts.sum() / wholes.sum(), wholes)
    return intervals


def degree_with_interval(
    scale: DegreeScale, units: Integers, max_size: float = inf
) -> tuple[float, Interval] | tuple[None, None]:
    """Return the degree and its interval, given counts of shape (units, function words).

    The interval is that of one text with all these words, widened to the interval between the units.
    """
    degree = scale.measure(units.sum(axis=0))
    if degree is None:
        return None, None
    if units.shape[0] == 1:
        return degree.value, degree.interval
    low, high = degree.interval
    parts, wholes = degree_as_ratio(scale, units, degree.value)
    size = min(effective_size(parts, wholes), max_size)
    if isfinite(size):
        between_low, between_high = interval_at(degree.value, size)
        low, high = min(low, between_low), max(high, between_high)
    # Unlike a share, a degree may be 0 or 1 although some units' are not.
    # Wilson's interval never reaches those ends, so Student's is joined to it.
    margin = margin_between(parts, wholes)
    low = round(max(min(low, degree.value - margin), 0.0), 6)
    high = round(min(max(high, degree.value + margin), 1.0), 6)
    return degree.value, with_room_for_an_outlier((low, high), degree.value, wholes)


def degree_as_ratio(scale: DegreeScale, units: Integers, degree: float) -> tuple[Floats, Floats]:
    """Return each unit's part and whole in a ratio that the units move as they move the degree."""
    words = np.asarray(units.sum(axis=1), float)
    return degree * words + scale.influences(units) * words.sum(), words
