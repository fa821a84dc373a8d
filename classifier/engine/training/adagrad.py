"""Logistic regression by mini-batch AdaGrad (Duchi et al. 2011). The same batches give the same weights."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import expit

from classifier.common.checkpoints import checkpoint
from classifier.engine.arrays import Integers
from classifier.engine.progress import OnProgress

_STEP, _INTERCEPT_STEP = 0.2, 0.5
_BATCH_ROWS = 100, 2_000
_BATCHES = 20
# A small set needs more passes, to make this many updates.
_UPDATES = 150
_PASSES = 2, 30


def batch_slices(rows: int) -> list[slice]:
    size = int(np.clip(rows // _BATCHES, *_BATCH_ROWS))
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
    """Each batch numbers its own features, so an update costs nothing for the rest of the vocabulary."""

    def __init__(self, batches: Iterable[tuple[sparse.csr_array, Integers]], features: int) -> None:
        self._batches = []
        self._batches_with = np.zeros(features, np.float32)
        places = np.empty(features, np.int32)
        for values, truth in batches:
            ids = values.indices.astype(np.intp)
            places[ids] = entries = np.arange(len(ids), dtype=np.int32)
            used = np.sort(ids.take(np.flatnonzero(places.take(ids) == entries)).astype(np.int32))
            places[used] = entries[: len(used)]
            self._batches_with[used] += 1
            compact = values.data.astype(np.float16), values.indptr.astype(np.int32)
            self._batches.append(_MiniBatch(used, places.take(ids), *compact, truth))

    def fit(
        self, classes: Integers, scales: NDArray[np.float32], flexibility: float, on_progress: OnProgress
    ) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Each class against the rest: minimises ½‖w‖² + C · log loss, on features times that class's scales.

        Returns w · scales, of shape (features, classes), and the intercepts.
        """
        weights, intercepts = np.zeros_like(scales), np.zeros(len(classes), np.float32)
        # From this start, a rare feature's first step is no longer than the penalty would let it stay.
        squares = np.full_like(scales, (_STEP / flexibility) ** 2 + 1e-6)
        intercept_squares = np.ones_like(intercepts)
        # A pass applies each feature's whole penalty, spread over the batches that have it.
        penalties = 1 / (flexibility * np.maximum(self._batches_with, 1))[:, None]
        passes = int(np.clip(-(-_UPDATES // len(self._batches)), *_PASSES))
        for number, batch in enumerate(self._batches * passes):
            checkpoint()
            on_progress(number / (passes * len(self._batches)))
            used, matrix = batch.features.astype(np.intp), batch.matrix()
            own, scale = weights.take(used, 0), scales.take(used, 0)
            errors = expit(matrix @ (own * scale) + intercepts) - (batch.truth[:, None] == classes)
            gradient = (matrix.T @ errors) * scale + own * penalties.take(used, 0)
            squares[used] = summed = squares.take(used, 0) + gradient**2
            weights[used] = own - _STEP * gradient / np.sqrt(summed)
            gradient = errors.sum(axis=0) + intercepts / (flexibility * len(self._batches))
            intercept_squares += gradient**2
            intercepts -= _INTERCEPT_STEP * gradient / np.sqrt(intercept_squares)
        return weights * scales, intercepts
