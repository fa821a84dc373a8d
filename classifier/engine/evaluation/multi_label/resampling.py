"""Intervals for F1, and a test of the difference between two, by resampling the tested rows.

Each function takes counts for groups of rows. F1 needs only two of them: a label's hits, which are the rows
that have it and were given it, and its mistakes, which are the rows where it was missed or wrongly given.
"""

import numpy as np

from classifier.engine.arrays import Floats
from classifier.engine.evaluation.significance import SIGNIFICANCE, effective_intervals

# Up to this many rows are resampled one by one. Each later row joins one of them, and the groups are
# resampled, which gives the same spread in constant time and memory.
MAX_GROUPS = 2_000
_RESAMPLES = 1_000
_SHUFFLES = 1_999
_SEED = 0


def f1(hits: Floats, mistakes: Floats) -> Floats:
    """Return F1, or NaN where there are neither hits nor mistakes."""
    with np.errstate(invalid="ignore"):
        return 2 * hits / (2 * hits + mistakes)


def resamples(groups: int) -> Floats:
    """Return how often each group is drawn in each resample, in an array of shape (resamples, groups)."""
    shares = np.full(groups, 1 / groups)
    return np.random.default_rng(_SEED).multinomial(groups, shares, _RESAMPLES).astype(float)


def percentile_interval(value: float, resampled: Floats, rows: int) -> tuple[float, float]:
    """Return the middle 95% of a figure's resampled values. NaN stands for a resample that lacks the figure.

    With no mistake or no hit, every resample agrees, which does not make the figure certain.
    Wilson's interval for a share of that many rows is returned then.
    """
    known = resampled[~np.isnan(resampled)]
    low, high = np.quantile(known, [SIGNIFICANCE / 2, 1 - SIGNIFICANCE / 2]).tolist()
    if low == high:
        return effective_intervals(np.array([value]), np.array([rows]))[0]
    return min(low, value), max(high, value)


def paired_p_value(first: Floats, second: Floats) -> float:
    """Return how often two equally good models would differ at least this much in micro-F1.

    Each array has the shape (groups, 2), and holds a model's hits and mistakes in the same groups. This is a
    two-sided permutation test: each shuffle swaps the two models' results in a random half of the groups.
    """
    gaps = (second - first)[(first != second).any(axis=1)]
    swaps = np.random.default_rng(_SEED).integers(0, 2, (_SHUFFLES + 1, len(gaps)), np.int8)
    swaps[0] = 0  # The first is what really happened.
    moved = swaps @ gaps
    first_f1 = np.nan_to_num(f1(*(first.sum(axis=0) + moved).T))
    second_f1 = np.nan_to_num(f1(*(second.sum(axis=0) - moved).T))
    differences = np.abs(first_f1 - second_f1)
    return float(np.mean(differences >= differences[0] - 1e-12))
