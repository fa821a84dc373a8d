"""Each class's share of many rows: a random sample's labels, sharpened by a model's guesses for all of them.

It is prediction-powered inference (Angelopoulos et al. 2023), or the regression estimator of a two-phase
sample (Cochran 1977). A bad model makes the interval no wider than the sample's own, and never biases it.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence

import numpy as np
from msgspec import Struct

from classifier.engine.arrays import Flags, Floats, Integers
from classifier.engine.evaluation.significance import effective_intervals

MIN_SAMPLE = 10
MAX_VALUES = 30  # of a column that shares are given by
_PSEUDO_ERROR = 1  # A sample without an error does not prove that the model makes none.


class EstimatedShare(Struct):
    label: str
    share: float
    low: float
    high: float


class Estimate(Struct):
    sample: int  # the labelled random rows that it rests on
    shares: list[EstimatedShare]  # empty if those are too few
    column: str = ""  # It is of the rows that have `value` here, or else of all.
    value: str = ""


def estimate(labels: Sequence[str], guesses: Floats, truth: Integers, rows: float) -> Estimate:
    """Estimate each class's share of `rows` rows, with its 95% interval.

    `guesses` has the shape (a random part of the rows, classes), and was made without those rows' labels.
    `truth` is a place in `labels` for a random few of that part, and −1 for the others.
    """
    in_sample = truth >= 0
    size = int(in_sample.sum())
    if _is_too_small(size, rows):
        return Estimate(size, [])
    actual = np.eye(len(labels))[truth[in_sample]]
    slope = _slope(guesses[in_sample], actual)
    shares = _corrected_shares(guesses, in_sample, actual, slope)
    shares /= shares.sum()
    return _with_intervals(labels, shares, actual - slope * guesses[in_sample], len(guesses), rows)


def multi_label_estimate(
    labels: Sequence[str], guesses: Floats, truth: Flags, in_sample: Flags, rows: float
) -> Estimate:
    """Estimate the share of `rows` rows that have each label. The shares need not add up to 1.

    `guesses` and `truth` have the shape (a random part of the rows, labels). The truth is known only for the
    rows that are `in_sample`.
    """
    size = int(in_sample.sum())
    if _is_too_small(size, rows):
        return Estimate(size, [])
    actual = truth[in_sample].astype(float)
    slope = _slope(guesses[in_sample], actual)
    shares = _corrected_shares(guesses, in_sample, actual, slope)
    return _with_intervals(labels, shares, actual - slope * guesses[in_sample], len(guesses), rows)


def _is_too_small(size: int, rows: float) -> bool:
    return size < min(MIN_SAMPLE, max(rows, 2))


def _slope(sample_guesses: Floats, actual: Floats) -> float:
    """Return how far the guesses can be trusted, from 0 to 1."""
    centred = sample_guesses - sample_guesses.mean(axis=0)
    return float(np.clip((centred * actual).sum() / max((centred**2).sum(), 1e-9), 0, 1))


def _corrected_shares(guesses: Floats, in_sample: Flags, actual: Floats, slope: float) -> Floats:
    """Return the sample's shares, corrected for how its guesses differ from those of the whole part."""
    correction = slope * (guesses.mean(axis=0) - guesses[in_sample].mean(axis=0))
    return (actual.mean(axis=0) + correction).clip(0, 1)


def _with_intervals(
    labels: Sequence[str], shares: Floats, errors: Floats, part: int, rows: float
) -> Estimate:
    """Give each share its interval. `errors` are what the guesses leave unexplained in the sample's rows."""
    size = len(errors)
    # The variance has two phases: the sample is drawn from the part, and the part from all the rows.
    unexplained = (size * errors.var(axis=0) + _PSEUDO_ERROR) / (size - 1)
    smoothed = (size * shares + 0.5) / (size + 1)
    row_variance = smoothed * (1 - smoothed)
    variance = unexplained * (1 / size - 1 / part) + row_variance * (1 / part - 1 / rows)
    effective_sizes = np.maximum(row_variance / np.maximum(variance, 1e-15), size)
    intervals = effective_intervals(shares, effective_sizes)
    by_class = zip(labels, shares.round(6).tolist(), intervals, strict=True)
    return Estimate(size, [EstimatedShare(label, share, low, high) for label, share, (low, high) in by_class])


def estimates(
    labels: Sequence[str], guesses: Floats, truth: Integers, rows: int, columns: Sequence[Mapping[str, str]]
) -> list[Estimate]:
    """Estimate each class's share of all the rows, and then by column."""

    def of_part(places: list[int], part_rows: float) -> Estimate:
        return estimate(labels, guesses[places], truth[places], part_rows)

    return _whole_and_by_column(of_part, rows, columns)


def multi_label_estimates(
    labels: Sequence[str],
    guesses: Floats,
    truth: Flags,
    in_sample: Flags,
    rows: int,
    columns: Sequence[Mapping[str, str]],
) -> list[Estimate]:
    """Estimate each label's share of all the rows, and then by column."""

    def of_part(places: list[int], part_rows: float) -> Estimate:
        return multi_label_estimate(labels, guesses[places], truth[places], in_sample[places], part_rows)

    return _whole_and_by_column(of_part, rows, columns)


def _whole_and_by_column(
    of_part: Callable[[list[int], float], Estimate], rows: int, columns: Sequence[Mapping[str, str]]
) -> list[Estimate]:
    """Estimate the shares of all the rows, and then of those with each of a column's commonest values.

    A column is left out if most of its values are rare, as those of an id are.
    """
    results = [of_part(list(range(len(columns))), rows)]
    cells: dict[str, dict[int, str]] = defaultdict(dict)  # by column, and then by row
    for place, row in enumerate(columns):
        for name, value in row.items():
            cells[name][place] = value
    for name, values in cells.items():
        commonest = Counter(values.values()).most_common(MAX_VALUES)
        covered = sum(count for _, count in commonest if count > 1)
        if covered <= len(values) / 2:
            continue
        for value, count in sorted(commonest):
            places = [place for place, cell in values.items() if cell == value]
            part = of_part(places, rows * count / len(columns))
            results.append(Estimate(part.sample, part.shares, name, value))
    return results
