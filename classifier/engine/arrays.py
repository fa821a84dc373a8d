"""Array types, and the few array operations that several modules share."""

from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]


class Spans(NamedTuple):
    """Stretches of an array or a text. Span i runs from starts[i] up to, but not including, ends[i]."""

    starts: Integers
    ends: Integers


def gather(table: NDArray, places: NDArray) -> NDArray:
    """Return `table[places]`, for places known to be in range. Unchecked, it takes a quarter less time."""
    return table.take(places, mode="wrap")


def divide_up(numerators: Integers, denominator: int) -> Integers:
    """Divide whole numbers, rounding up."""
    return (numerators + denominator - 1) // denominator


def run_starts(ordered: NDArray) -> Integers:
    """Return where each run of equal values begins."""
    is_first = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=is_first[1:])
    return np.flatnonzero(is_first)


def true_runs(flags: Flags) -> Spans:
    """Return the span of each run of True."""
    changes = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return Spans(starts=changes[::2], ends=changes[1::2])


def as_spans(pairs: list[tuple[int, int]]) -> Spans:
    starts, ends = np.fromiter(chain.from_iterable(pairs), np.int64).reshape(-1, 2).T
    return Spans(starts, ends)


def covered(starts: Integers, ends: Integers, length: int) -> Flags:
    """Say which of `length` positions lie in any of the spans."""
    depth = np.bincount(starts, minlength=length + 1) - np.bincount(ends, minlength=length + 1)
    return np.cumsum(depth[:length]) > 0


def sums_between(values: NDArray, bounds: Integers, dtype: type) -> NDArray:
    """Return the sum of each values[bounds[i] : bounds[i + 1]], which may be empty."""
    sums = np.add.reduceat(np.append(values, values.dtype.type(0)), bounds, dtype=dtype)[:-1]
    # For an empty slice, reduceat gives the next value instead of 0.
    return np.where(bounds[1:] > bounds[:-1], sums, 0)


def log2_ratio(numerator: NDArray, denominator: NDArray | float) -> Floats:
    """Return log₂ of a probability, where 0/0 is a probability of zero and never NaN."""
    with np.errstate(divide="ignore"):
        return np.log2(numerator / np.where(denominator == 0, 1, denominator))


def softmax2(bits: Floats) -> Floats:
    """Turn each row of log₂ scores into probabilities. A row that is −∞ in every class becomes uniform."""
    top = bits.max(axis=1, keepdims=True)
    possible = np.isfinite(top)
    odds = np.exp2(np.where(possible, bits - np.where(possible, top, 0), 0))
    return odds / odds.sum(axis=1, keepdims=True)
