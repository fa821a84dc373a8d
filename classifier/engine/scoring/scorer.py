"""Adds up the weights of a batch's features."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from classifier.engine.arrays import Floats, Integers, gather, sums_between
from classifier.engine.scoring.counts import Counts
from classifier.engine.scoring.vocabulary import Vocabulary
from classifier.engine.scoring.weights import Weights, per_class
from classifier.engine.text import ngrams
from classifier.engine.text.batch import Batch
from classifier.engine.text.feature_config import FeatureConfig
from classifier.engine.text.features import Occurrences, extract, extract_terms
from classifier.engine.text.ngrams import BOUNDARY
from classifier.engine.text.positions import position_weights

# With many classes the whole table would be huge and mostly alike, so rows are made as texts need them.
MAX_TABLE_CELLS = 2**23


class Items(NamedTuple):
    """Every occurrence of a known feature, with its span in the batch and its position weight."""

    ids: Integers
    starts: Integers
    ends: Integers
    values: Floats


def occurrences(vocabulary: Vocabulary, batch: Batch, features: FeatureConfig) -> Items:
    kinds = ((found, vocabulary.find(found)) for found in extract(batch, features))
    return _known_items(kinds, len(vocabulary), batch, features)


def _known_items(
    kinds: Iterable[tuple[Occurrences, Integers]], unknown: int, batch: Batch, features: FeatureConfig
) -> Items:
    weights = position_weights(batch, features) if features.has_position_weights else None
    columns = []
    for found, ids in kinds:
        known = np.flatnonzero(ids < unknown)
        starts = found.starts.take(known)
        ends = starts + (found.lengths if isinstance(found.lengths, int) else found.lengths.take(known))
        if features.edges and not isinstance(found.keys, list):
            # An n-gram's edge is no character of its own.
            is_edge = np.append(ngrams.first_symbols(batch.windows) == BOUNDARY, True)
            starts, ends = starts + is_edge.take(starts), ends - is_edge.take(ends - 1, mode="clip")
        values = found.weights(weights)
        columns.append(
            (ids.take(known), starts, ends, np.ones(len(known)) if values is None else values[known])
        )
    return Items(*map(np.concatenate, zip(*columns, strict=True)))


def sums_in_parts(weights: Weights, ids: Integers, values: Floats, bounds: Integers) -> Floats:
    """Text i has ids[bounds[i] : bounds[i + 1]]. Only the rows of weights that these need are made."""
    distinct, columns = np.unique(ids, return_inverse=True)
    used = sparse.csr_array((values, columns, bounds), shape=(len(bounds) - 1, len(distinct)))
    sums = np.zeros((len(bounds) - 1, weights.shape[1]))
    for part, rows in weights.in_parts(distinct):
        sums += used[:, part] @ rows
    return sums


class Scorer(ABC):
    """Finds a batch's features, and adds up their weights."""

    @abstractmethod
    def score(self, batch: Batch) -> tuple[Floats, Integers]:
        """For each text: its features' summed weights, shape (texts, K), and how many were known."""

    @abstractmethod
    def items(self, batch: Batch) -> Items: ...

    @abstractmethod
    def names(self, ids: Integers) -> list[str]: ...

    @abstractmethod
    def counts(self, ids: Integers) -> sparse.csr_array: ...

    def supporting_items(self, batch: Batch, favoured: Integers) -> Items:
        """Like `items`, but may leave out those that cannot be the best for a text's favoured class."""
        return self.items(batch)

    @cached_property
    def plain_table(self) -> Floats | None:
        """Every feature's weights at once, where that is possible."""
        return None


class BagScorer(Scorer):
    """For every method that takes a text as a bag of features, in no order."""

    def __init__(self, counts: Counts, weights: Weights, features: FeatureConfig, *, once: bool) -> None:
        self._counts, self._vocabulary = counts, counts.vocabulary
        self._weights, self._features, self._once = weights, features, once
        self._has_table = np.prod(weights.shape) <= MAX_TABLE_CELLS
        is_plain = not once and not features.has_position_weights and weights.required is None
        self._by_longest = self._has_table and is_plain and len(self._vocabulary.ngram_keys) > 0

    def score(self, batch: Batch) -> tuple[Floats, Integers]:
        sums, known = np.zeros((batch.size, self._weights.shape[1])), np.zeros(batch.size, np.int64)
        required = self._weights.required
        if self._by_longest:
            totals = self._totals_by_longest(batch)
            sums += per_class(totals[:, :-1])
            known += totals[:, -1].astype(np.int64)
        lacking = 0 if required is None else required.sum(axis=0)
        for values in self._values(batch):
            if self._has_table:
                sums += per_class((values @ self._table)[:, : -1 if self._by_longest else None])
            else:
                sums += self._sums_without_table(values)
            known += sums_between(values.indices < len(self._vocabulary), values.indptr, np.int32)
            if required is not None:
                lacking = lacking - (values.sign() @ required).toarray()
        return np.where(lacking > 0, -np.inf, sums), known

    def items(self, batch: Batch) -> Items:
        return occurrences(self._vocabulary, batch, self._features)

    def supporting_items(self, batch: Batch, favoured: Integers) -> Items:
        """With two classes, each position gives only its best n-gram for the favoured one."""
        if self._best_prefixes is None:
            return self.items(batch)
        vocabulary, tree = self._vocabulary, self._vocabulary.tree
        sides = np.repeat(favoured[: batch.size] * (len(vocabulary) + 1), np.diff(batch.bounds))
        ids = gather(self._best_prefixes, sides + tree.longest(batch)).astype(np.int64)
        lengths = tree.orders.take(ids, mode="clip").astype(np.int64)
        grams_found = Occurrences(batch.windows, batch.positions, lengths, batch.bounds)
        terms = ((found, vocabulary.find(found)) for found in extract_terms(batch, self._features))
        return _known_items([(grams_found, ids), *terms], len(vocabulary), batch, self._features)

    @cached_property
    def _best_prefixes(self) -> NDArray | None:
        table = self.plain_table
        if not self._by_longest or table is None or table.shape[1] > 1:
            return None
        weights = table[:, 0].astype(np.float32)  # They are stored with fewer bits than that.
        return np.concatenate([self._vocabulary.tree.best_prefixes(sign * weights) for sign in (1, -1)])

    def names(self, ids: Integers) -> list[str]:
        return [self._vocabulary.text(feature) for feature in ids.tolist()]

    def counts(self, ids: Integers) -> sparse.csr_array:
        return self._counts.table[ids]

    def _values(self, batch: Batch) -> Iterator[sparse.csr_array]:
        vocabulary, features = self._vocabulary, self._features
        weights = position_weights(batch, features) if features.has_position_weights else None
        for found in (extract_terms if self._by_longest else extract)(batch, features):
            yield vocabulary.values(
                vocabulary.find(found), found.bounds, found.weights(weights), once=self._once
            )

    def _totals_by_longest(self, batch: Batch) -> Floats:
        ids, table = self._vocabulary.tree.longest(batch), self._table
        if table.shape[1] > 2:
            return self._vocabulary.values(ids, batch.bounds, None, once=False) @ table
        # As complex numbers, both columns are fetched and added in one pass.
        rows = gather(table.view(np.complex128).ravel(), ids)
        return batch.totals(rows, np.complex128).view(np.float64).reshape(-1, 2)

    def _sums_without_table(self, values: sparse.csr_array) -> Floats:
        known = values[:, :-1]
        return sums_in_parts(self._weights, known.indices, known.data, known.indptr)

    @cached_property
    def plain_table(self) -> Floats | None:
        """Each feature's own weights, as `per_class` takes them, if they are few enough and all finite."""
        if not self._has_table:
            return None
        table = np.ascontiguousarray(self._weights.compact_rows(), np.float64)
        return table if np.isfinite(table).all() else None

    @cached_property
    def _table(self) -> Floats:
        """The last row is for unknown features.

        By longest n-gram, a last column counts the features in a row. Fetching a row from memory takes far
        longer than adding it, so one table is quicker than two.
        """
        rows = self._weights.compact_rows()
        table = np.zeros((len(rows) + 1, rows.shape[1] + self._by_longest))
        table[:-1, : rows.shape[1]], table[:-1, rows.shape[1] :] = rows, 1
        for column in table.T if self._by_longest else ():
            column[:] = self._vocabulary.tree.with_prefixes(column)
        return table
