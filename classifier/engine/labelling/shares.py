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


class Share(Struct):
    label: str
    share: float
    low: float
    high: float


class Estimate(Struct):
    sample: int  # the labelled random rows that it rests on
    shares: list[Share]  # empty if those are too few
    column: str = ""  # It is of the rows that have `value` here, or else of all.
    value: str = ""


def estimate(labels: Sequence[str], guesses: Floats, truth: Integers, rows: float) -> Estimate:
    """`guesses` are probabilities for a random part of `rows` rows, made without their own labels.

    `truth` is a place in `labels` for a random few of that part, and −1 for the others.
    """
    known = truth >= 0
    size, guessed = int(known.sum()), len(truth)
    if size < min(MIN_SAMPLE, max(rows, 2)):
        return Estimate(size, [])
    actual, own = np.eye(len(labels))[truth[known]], guesses[known]
    centred = own - own.mean(axis=0)
    slope = np.clip((centred * actual).sum() / max((centred**2).sum(), 1e-9), 0, 1)
    shares = (actual.mean(axis=0) + slope * (guesses.mean(axis=0) - own.mean(axis=0))).clip(0, 1)
    shares /= shares.sum()
    unexplained = (size * (actual - slope * own).var(axis=0) + _PSEUDO_ERROR) / (size - 1)
    smoothed = (size * shares + 0.5) / (size + 1)
    whole = smoothed * (1 - smoothed)
    variance = unexplained * (1 / size - 1 / guessed) + whole * (1 / guessed - 1 / rows)
    intervals = effective_intervals(shares, np.maximum(whole / np.maximum(variance, 1e-15), size))
    found = zip(labels, shares.round(6).tolist(), intervals, strict=True)
    return Estimate(size, [Share(label, share, *ends) for label, share, ends in found])


def estimates(
    labels: Sequence[str], guesses: Floats, truth: Integers, rows: int, columns: Sequence[Mapping[str, str]]
) -> list[Estimate]:
    """Of all the rows, and then for each column's commonest values, unless most of its values are rare."""
    found = [estimate(labels, guesses, truth, rows)]
    cells = defaultdict[str, dict[int, str]](dict)
    for place, own in enumerate(columns):
        for name, value in own.items():
            cells[name][place] = value
    for name, values in cells.items():
        commonest = Counter(values.values()).most_common(MAX_VALUES)
        covered = sum(count for _, count in commonest if count > 1)
        for value, count in sorted(commonest) if 2 * covered > len(values) else ():
            places = [place for place, own in values.items() if own == value]
            part = estimate(labels, guesses[places], truth[places], rows * count / len(truth))
            found.append(Estimate(part.sample, part.shares, name, value))
    return found
