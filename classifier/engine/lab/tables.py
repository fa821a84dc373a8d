"""Naive Bayes on a table of categorical and numeric columns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from classifier.engine.arrays import Flags, Floats, Integers, log2_ratio, softmax2
from classifier.engine.scoring.estimator import Estimator

FOLDS = 10
# A class whose numbers are all alike would have an endless density, so it gets this share of all spread.
_MIN_SPREAD = 0.01


@dataclass(frozen=True)
class DataColumn:
    """One column of a table.

    `cells` are numbers, or places in `values`. NaN is an empty cell, or a value that the table lacks.
    """

    name: str
    cells: Floats
    values: Sequence[str] | None = None  # None for a numeric column

    def of(self, rows: Flags) -> "DataColumn":
        return replace(self, cells=self.cells[rows])


class Categorical:
    """The smoothed share of each of a column's values in each class."""

    def __init__(self, column: DataColumn, truth: Integers, classes: int, smoothing: float) -> None:
        filled = ~np.isnan(column.cells)
        self.counts = np.zeros((len(column.values or ()), classes), np.int64)  # (values, K)
        np.add.at(self.counts, (column.cells[filled].astype(int), truth[filled]), 1)
        self.estimator = Estimator(self.counts.sum(axis=0), int(self.counts.any(axis=1).sum()))
        self._smoothing = smoothing

    def uses(self, cells: Floats) -> Flags:
        """Say which cells hold a value that was seen in training. The others are no evidence."""
        return np.isin(cells, np.flatnonzero(self.counts.any(axis=1)))

    def bits(self, cells: Floats) -> Floats:
        """Return log₂ P(value | class), of shape (cells, classes)."""
        return self.estimator.bits(self.counts[cells.astype(int)], self._smoothing)


class Gaussian:
    """A normal distribution of a column's numbers in each class.

    A class with no number here takes the whole column's mean, and one with fewer than two, its deviation.
    """

    def __init__(self, column: DataColumn, truth: Integers, classes: int) -> None:
        filled = ~np.isnan(column.cells)
        numbers, truth = column.cells[filled], truth[filled]
        self._is_empty = not len(numbers)
        sizes = np.bincount(truth, minlength=classes)
        mean = numbers.mean() if len(numbers) else 0
        varies = len(numbers) > 0 and np.ptp(numbers) > 0
        spread = numbers.std(ddof=1) if varies else (abs(mean) or 1)
        offsets = np.bincount(truth, numbers - mean, classes) / np.maximum(sizes, 1)
        self.means = mean + offsets
        squares = np.bincount(truth, (numbers - self.means[truth]) ** 2, classes)
        deviations = np.sqrt(squares / np.maximum(sizes - 1, 1))
        # The floor is only for a class without a spread of its own, so every other density is the textbook's.
        floored = np.where(deviations > 1e-9 * spread, deviations, _MIN_SPREAD * spread)
        self.deviations = np.where(sizes > 1, floored, spread)

    def uses(self, cells: Floats) -> Flags:
        """Say which cells are evidence: the filled ones, if training saw any number."""
        return ~np.isnan(cells) & (not self._is_empty)

    def bits(self, cells: Floats) -> Floats:
        """Return log₂ of each class's density at each number, of shape (cells, classes)."""
        distances = (cells[:, None] - self.means) / self.deviations
        return -(distances**2 / 2 + np.log(self.deviations * np.sqrt(2 * np.pi))) / np.log(2)


class Posterior(NamedTuple):
    probabilities: Floats  # (rows, K)
    favoured: Integers  # −1 where every class is impossible


class TableModel:
    def __init__(
        self,
        target: DataColumn,
        columns: Sequence[DataColumn],
        smoothing: float,
        *,
        smooth_prior: bool = False,
    ) -> None:
        self.target = target
        self.columns = columns
        self.labels = list(target.values or ())
        self.smoothing = smoothing
        self.smooth_prior = smooth_prior
        truth = target.cells.astype(np.int64)
        classes = len(self.labels)
        self.documents = np.bincount(truth, minlength=classes)
        shares = self.documents + (smoothing if smooth_prior else 0)
        self.prior_bits = log2_ratio(shares, shares.sum())
        self.features = [
            Gaussian(column, truth, classes)
            if column.values is None
            else Categorical(column, truth, classes, smoothing)
            for column in columns
        ]

    def classify(self, columns: Sequence[DataColumn]) -> Posterior:
        """Classify the rows of these columns, which are in the same order as the model's."""
        scores = np.tile(self.prior_bits, (len(columns[0].cells), 1))
        for feature, column in zip(self.features, columns, strict=True):
            used = feature.uses(column.cells)
            bits = feature.bits(column.cells[used])
            # Only differences matter, and a number far from every class must not drown the other columns.
            top = bits.max(axis=1, keepdims=True)
            scores[used] += bits - np.where(np.isfinite(top), top, 0)
        is_possible = np.isfinite(scores).any(axis=1)
        return Posterior(softmax2(scores), np.where(is_possible, scores.argmax(axis=1), -1))

    def cross_validated(self) -> Flags:
        """Say which rows a model of the other folds classifies rightly. The folds are stratified."""
        truth = self.target.cells
        shuffled_by_class = np.lexsort((np.random.default_rng(0).random(len(truth)), truth))
        folds = np.empty(len(truth), int)
        folds[shuffled_by_class] = np.arange(len(truth)) % FOLDS
        right = np.empty(len(truth), bool)
        for fold in np.unique(folds):
            held = folds == fold
            rest = [column.of(~held) for column in self.columns]
            model = TableModel(self.target.of(~held), rest, self.smoothing, smooth_prior=self.smooth_prior)
            right[held] = model.classify([column.of(held) for column in self.columns]).favoured == truth[held]
        return right
