"""Adds up the weights of a batch's features: the one scorer for every bag-of-features method."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from classifier.engine.arrays import Floats, Integers, sums_between
from classifier.engine.batch import Batch
from classifier.engine.features import extract, extract_terms
from classifier.engine.recipe import Features
from classifier.engine.vocabulary import Vocabulary
from classifier.engine.weights import Weights, per_class

# With many classes the whole table would be huge and mostly alike, so rows are made as texts need them.
MAX_TABLE_CELLS = 2**23


class Scorer:
    def __init__(self, vocabulary: Vocabulary, weights: Weights, features: Features, *, once: bool) -> None:
        self._vocabulary, self._weights, self._features, self._once = vocabulary, weights, features, once
        self._has_table = np.prod(weights.shape) <= MAX_TABLE_CELLS
        self._by_longest = self._has_table and not once and len(vocabulary.gram_keys) > 0

    def score(self, batch: Batch) -> tuple[Floats, Integers]:
        """For each text: its features' summed weights, shape (texts, K), and how many were known."""
        vocabulary = self._vocabulary
        kinds = (extract_terms if self._by_longest else extract)(batch, self._features)
        runs = [(vocabulary.find(found), found.bounds) for found in kinds]
        if self._by_longest:
            runs.append((vocabulary.tree.longest(batch), batch.bounds))
        sums, known = np.zeros((batch.size, self._weights.shape[1])), np.zeros(batch.size, np.int64)
        for ids, bounds in runs:
            values = vocabulary.values(ids, bounds, once=self._once)
            sums += per_class(values @ self._table) if self._has_table else self._sums_in_parts(values)
            known += sums_between(self._features_per_id.take(values.indices), values.indptr, np.int32)
        return sums, known

    @cached_property
    def _table(self) -> Floats:
        return self._by_id(self._weights.compact_rows(), np.float64)

    @cached_property
    def _features_per_id(self) -> NDArray:
        return self._by_id(np.ones(len(self._vocabulary), np.int8), np.int8)

    def _by_id(self, rows: NDArray, dtype: type) -> NDArray:
        table: NDArray = np.zeros(
            (len(rows) + 1, *rows.shape[1:]), dtype
        )  # The last row is for unknown features.
        table[:-1] = rows
        return self._vocabulary.tree.with_prefixes(table) if self._by_longest else table

    def _sums_in_parts(self, values: sparse.csr_array) -> Floats:
        ids, columns = np.unique(values.indices, return_inverse=True)
        used = sparse.csr_array((values.data, columns, values.indptr), shape=(values.shape[0], len(ids)))
        sums = np.zeros((values.shape[0], self._weights.shape[1]))
        for part, rows in self._weights.in_parts(ids[ids < len(self._vocabulary)]):
            sums += used[:, part] @ rows
        return sums
