"""Array types, and the few array operations that several modules share."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]


def gather(table: NDArray, places: NDArray) -> NDArray:
    """`table[places]`, for places that are known to be in range. Unchecked, it takes a quarter less time."""
    return table.take(places, mode="wrap")


def run_starts(ordered: NDArray) -> Integers:
    """Where each run of equal values begins."""
    is_first = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=is_first[1:])
    return np.flatnonzero(is_first)


def true_runs(flags: Flags) -> tuple[Integers, Integers]:
    """The start and end of each run of True."""
    changes = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return changes[::2], changes[1::2]


def as_spans(pairs: list[tuple[int, int]]) -> tuple[Integers, Integers]:
    starts, ends = np.array(pairs, np.int64).reshape(-1, 2).T
    return starts, ends


def covered(starts: Integers, ends: Integers, length: int) -> Flags:
    """Which positions lie in any of the spans."""
    depth = np.bincount(starts, minlength=length + 1) - np.bincount(ends, minlength=length + 1)
    return np.cumsum(depth[:length]) > 0


def sums_between(values: NDArray, bounds: Integers, dtype: type) -> NDArray:
    """The sum of each values[bounds[i] : bounds[i + 1]], which may be empty."""
    sums = np.add.reduceat(np.append(values, values.dtype.type(0)), bounds, dtype=dtype)[:-1]
    return sums * (bounds[1:] > bounds[:-1])


def log2_ratio(numerator: NDArray, estimator: NDArray | float) -> Floats:
    """log₂ of a probability, where 0/0 is a probability of zero and never NaN."""
    with np.errstate(divide="ignore"):
        return np.log2(numerator / np.where(estimator, estimator, 1))


def softmax2(bits: Floats) -> Floats:
    """Rows of log₂ scores as distributions. A row that is impossible in every class is uniform."""
    top = bits.max(axis=1, keepdims=True)
    possible = np.isfinite(top)
    odds = np.exp2(np.where(possible, bits - np.where(possible, top, 0), 0))
    return odds / odds.sum(axis=1, keepdims=True)
