"""Each class's share of many rows: a random sample's labels, sharpened by a model's guesses for all of them.

It is prediction-powered inference (Angelopoulos et al. 2023), or the regression estimator of a two-phase
sample (Cochran 1977). A bad model makes the interval no wider than the sample's own, and never biases it.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from msgspec import Struct

from classifier.engine.arrays import Floats, Integers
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
    if size < min(MIN_SAMPLE, max(rows, 2)):
        return Estimate(size, [])
    actual = np.eye(len(labels))[truth[in_sample]]
    sample_guesses = guesses[in_sample]

    # The slope says how far the guesses can be trusted. By that much, the sample's shares are corrected
    # for how its guesses differ from those of the whole part.
    centred = sample_guesses - sample_guesses.mean(axis=0)
    slope = np.clip((centred * actual).sum() / max((centred**2).sum(), 1e-9), 0, 1)
    correction = slope * (guesses.mean(axis=0) - sample_guesses.mean(axis=0))
    shares = (actual.mean(axis=0) + correction).clip(0, 1)
    shares /= shares.sum()

    # The variance has two phases: the sample is drawn from the part, and the part from all the rows.
    unexplained = (size * (actual - slope * sample_guesses).var(axis=0) + _PSEUDO_ERROR) / (size - 1)
    smoothed = (size * shares + 0.5) / (size + 1)
    row_variance = smoothed * (1 - smoothed)
    variance = unexplained * (1 / size - 1 / len(truth)) + row_variance * (1 / len(truth) - 1 / rows)
    effective_sizes = np.maximum(row_variance / np.maximum(variance, 1e-15), size)
    intervals = effective_intervals(shares, effective_sizes)
    by_class = zip(labels, shares.round(6).tolist(), intervals, strict=True)
    return Estimate(size, [EstimatedShare(label, share, low, high) for label, share, (low, high) in by_class])


def estimates(
    labels: Sequence[str], guesses: Floats, truth: Integers, rows: int, columns: Sequence[Mapping[str, str]]
) -> list[Estimate]:
    """Estimate the shares of all the rows, and then of those with each of a column's commonest values.

    A column is left out if most of its values are rare, as those of an id are.
    """
    results = [estimate(labels, guesses, truth, rows)]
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
            part = estimate(labels, guesses[places], truth[places], rows * count / len(truth))
            results.append(Estimate(part.sample, part.shares, name, value))
    return results
