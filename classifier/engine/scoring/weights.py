"""Every method ends as bias[class] + Σ value(feature) · weight[feature, class], in bits."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from classifier.engine.arrays import Floats, Integers
from classifier.engine.scoring.counts import Counts
from classifier.engine.scoring.estimator import Estimator

_PART_CELLS = 2**21


class Weights(ABC):
    """The weights of V features in K classes."""

    shape: tuple[int, int]  # (V, K)
    bias: Floats  # (K,)
    # (V + 1, K): features without which a class has probability zero.
    required: sparse.csr_array | None = None

    @abstractmethod
    def rows(self, ids: Integers | slice) -> Floats:
        """Return the weights of these features, shape (len(ids), K)."""

    def in_parts(self, ids: Integers) -> Iterator[tuple[slice, Floats]]:
        """Yield `rows(ids)` a slice at a time, so that many classes never need much memory."""
        step = max(_PART_CELLS // self.shape[1], 1)
        for start in range(0, len(ids), step):
            part = slice(start, min(start + step, len(ids)))
            yield part, self.rows(ids[part])

    def compact_rows(self) -> NDArray:
        """Return every feature's weights, in as few columns as `per_class` needs."""
        return self.rows(slice(None))


class CountedWeights(Weights):
    """Naive Bayes: log₂ P(feature | class)."""

    def __init__(self, counts: Counts, estimator: Estimator, smoothing: float) -> None:
        self.shape = counts.table.shape
        self.bias = np.zeros(len(counts.labels))
        self._counts = counts.table
        self._estimator = estimator
        self._smoothing = smoothing

    def rows(self, ids: Integers | slice) -> Floats:
        return self._estimator.bits(self._counts[ids].toarray(), self._smoothing)


class LearnedWeights(Weights):
    """Fitted weights. Two classes share one stored column: +w/2 for the first and −w/2 for the second."""

    def __init__(self, stored: NDArray[np.float16], bias: Floats) -> None:
        self.shape = len(stored), len(bias)
        self.bias = bias
        self.stored = stored

    def rows(self, ids: Integers | slice) -> Floats:
        return per_class(self.stored[ids].astype(np.float64))

    def compact_rows(self) -> NDArray:
        return self.stored


def stored_columns(classes: int) -> int:
    """Return how many columns of learned weights these classes need. Two classes share one."""
    return 1 if classes == 2 else classes


def per_class(columns: Floats) -> Floats:
    """Return one column for each class, by spreading the one column that two classes share."""
    return columns * np.array([0.5, -0.5]) if columns.shape[-1] == 1 else columns
