"""Every method ends as bias[class] + Σ value(feature) · weight[feature, class], in bits."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from classifier.engine.arrays import Floats, Integers
from classifier.engine.scoring.counts import Counts
from classifier.engine.scoring.event_models import EVENT_MODELS, Estimator
from classifier.engine.scoring.recipe import Recipe

_PART_CELLS = 2**21


class Weights(ABC):
    shape: tuple[int, int]  # (V, K)
    bias: Floats  # (K,)
    # (V + 1, K): features without which a class has probability zero.
    required: sparse.csr_array | None = None

    @abstractmethod
    def rows(self, ids: Integers | slice) -> Floats:
        """The weights of these features, shape (len(ids), K)."""

    def in_parts(self, ids: Integers) -> Iterator[tuple[slice, Floats]]:
        """`rows(ids)` a slice at a time, so that many classes never need much memory."""
        step = max(_PART_CELLS // self.shape[1], 1)
        for start in range(0, len(ids), step):
            part = slice(start, min(start + step, len(ids)))
            yield part, self.rows(ids[part])

    def compact_rows(self) -> NDArray:
        """Every feature's weights, in as few columns as `per_class` needs."""
        return self.rows(slice(None))


class CountedWeights(Weights):
    """Naive Bayes: log₂ P(feature | class)."""

    def __init__(self, counts: Counts, recipe: Recipe) -> None:
        self.shape = counts.table.shape
        self.bias = np.zeros(len(counts.labels))
        self._counts = counts.table
        self._estimator = EVENT_MODELS[recipe.event_model].estimator(counts)
        self._smoothing = recipe.smoothing

    def rows(self, ids: Integers | slice) -> Floats:
        return self._estimator.bits(self._counts[ids].toarray(), self._smoothing)


class ComplementWeights(CountedWeights):
    """−log₂ P(feature | all the other classes)."""

    def rows(self, ids: Integers | slice) -> Floats:
        counts = self._counts[ids].toarray()
        return -self._estimator.of_the_rest().bits(
            counts.sum(axis=1, keepdims=True) - counts, self._smoothing
        )


class BernoulliWeights(CountedWeights):
    """The bias takes every feature as absent, and a present one's weight trades that for log₂ P."""

    def __init__(self, counts: Counts, recipe: Recipe) -> None:
        super().__init__(counts, recipe)
        cells, classes = counts.table.tocoo(), len(counts.labels)
        seen = self._absent(cells.data, counts.documents[cells.col])
        unseen = self.shape[0] - np.bincount(cells.col, minlength=classes)
        self.bias = np.bincount(cells.col, seen, classes) + unseen * self._absent(0, counts.documents)
        if self._smoothing == 0:
            always = cells.data == counts.documents[cells.col]
            places = cells.row[always], cells.col[always]
            self.required = sparse.csr_array((np.ones(always.sum()), places), (self.shape[0] + 1, classes))

    def _absent(self, counts: NDArray | int, documents: NDArray) -> Floats:
        """log₂ (1 − P). Where that is −∞ the feature is `required`, and stays out of the sums."""
        bits = Estimator(documents, 2).bits(documents - counts, self._smoothing)
        return np.where(np.isfinite(bits), bits, 0)

    def rows(self, ids: Integers | slice) -> Floats:
        return super().rows(ids) - self._absent(self._counts[ids].toarray(), self._estimator.trials)


class LearnedWeights(Weights):
    """NB-logistic. Two classes share one stored column: +w/2 for the first and −w/2 for the second."""

    def __init__(self, stored: NDArray[np.float16], bias: Floats) -> None:
        self.shape = len(stored), len(bias)
        self.bias = bias
        self.stored = stored

    def rows(self, ids: Integers | slice) -> Floats:
        return per_class(self.stored[ids].astype(np.float64))

    def compact_rows(self) -> NDArray:
        return self.stored


def per_class(columns: Floats) -> Floats:
    return columns * np.array([0.5, -0.5]) if columns.shape[-1] == 1 else columns
