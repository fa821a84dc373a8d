"""Logistic regression by mini-batch AdaGrad (Duchi et al. 2011). The same batches give the same weights."""

from collections.abc import Iterable
from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import expit

from classifier.common.checkpoints import checkpoint
from classifier.engine.arrays import Integers
from classifier.engine.progress import OnProgress

_STEP = 0.2
_INTERCEPT_STEP = 0.5
# The rows are cut into this many mini-batches, as far as the limits on a batch's rows allow.
_BATCHES = 20
_MIN_BATCH_ROWS = 100
_MAX_BATCH_ROWS = 2_000
# A small set needs more passes, to make this many updates.
_UPDATES = 150
_MIN_PASSES = 2
_MAX_PASSES = 30


def batch_slices(rows: int) -> list[slice]:
    size = int(np.clip(rows // _BATCHES, _MIN_BATCH_ROWS, _MAX_BATCH_ROWS))
    return [slice(start, start + size) for start in range(0, rows, size)]


class _MiniBatch(NamedTuple):
    features: NDArray[np.int32]  # those that occur in it
    columns: NDArray[np.int32]  # for each value, its feature's place in `features`
    values: NDArray[np.float16]
    bounds: NDArray[np.int32]
    truth: Integers

    def matrix(self) -> sparse.csr_array:
        shape = len(self.truth), len(self.features)
        return sparse.csr_array((self.values.astype(np.float32), self.columns, self.bounds), shape)


class Regression:
    """Holds the rows as mini-batches, to fit one group of classes after another.

    Each batch numbers its own features, so an update costs nothing for the rest of the vocabulary.
    """

    def __init__(self, batches: Iterable[tuple[sparse.csr_array, Integers]], features: int) -> None:
        self._batches = []
        self._batches_with = np.zeros(features, np.float32)
        places = np.empty(features, np.int32)
        for values, truth in batches:
            ids = values.indices.astype(np.intp)
            # A feature keeps the number of one of its entries. That finds the distinct ones without a sort.
            entries = np.arange(len(ids), dtype=np.int32)
            places[ids] = entries
            used = np.sort(ids.take(np.flatnonzero(places.take(ids) == entries)).astype(np.int32))
            places[used] = entries[: len(used)]
            self._batches_with[used] += 1
            self._batches.append(
                _MiniBatch(
                    features=used,
                    columns=places.take(ids),
                    values=values.data.astype(np.float16),
                    bounds=values.indptr.astype(np.int32),
                    truth=truth,
                )
            )

    def fit(
        self, classes: Integers, scales: NDArray[np.float32], flexibility: float, on_progress: OnProgress
    ) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Fit each class against the rest, and return w · scales and the intercepts.

        It minimises ½‖w‖² + C · log loss, on features that are multiplied by that class's scales. The scales
        and the weights have the shape (features, classes).
        """
        weights = np.zeros_like(scales)
        intercepts = np.zeros(len(classes), np.float32)
        # AdaGrad divides each step by the root of the sum of that weight's squared gradients so far.
        # From this start, a rare feature's first step is no longer than the penalty would let it stay.
        squares = np.full_like(scales, (_STEP / flexibility) ** 2 + 1e-6)
        intercept_squares = np.ones_like(intercepts)
        # A pass applies each feature's whole penalty, spread over the batches that have it.
        penalties = 1 / (flexibility * np.maximum(self._batches_with, 1))[:, None]
        passes = int(np.clip(ceil(_UPDATES / len(self._batches)), _MIN_PASSES, _MAX_PASSES))
        for number, batch in enumerate(self._batches * passes):
            checkpoint()
            on_progress(number / (passes * len(self._batches)))
            used = batch.features.astype(np.intp)
            matrix = batch.matrix()
            current = weights.take(used, 0)
            scale = scales.take(used, 0)
            errors = expit(matrix @ (current * scale) + intercepts) - (batch.truth[:, None] == classes)
            gradient = (matrix.T @ errors) * scale + current * penalties.take(used, 0)
            summed = squares.take(used, 0) + gradient**2
            squares[used] = summed
            weights[used] = current - _STEP * gradient / np.sqrt(summed)

            gradient = errors.sum(axis=0) + intercepts / (flexibility * len(self._batches))
            intercept_squares += gradient**2
            intercepts -= _INTERCEPT_STEP * gradient / np.sqrt(intercept_squares)
        return weights * scales, intercepts
