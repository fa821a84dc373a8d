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
    """Return every occurrence in the batch of a feature that the vocabulary has."""
    kinds = ((candidates, vocabulary.find(candidates)) for candidates in extract(batch, features))
    return _known_items(kinds, len(vocabulary), batch, features)


def _known_items(
    kinds: Iterable[tuple[Occurrences, Integers]], unknown: int, batch: Batch, features: FeatureConfig
) -> Items:
    """Join the candidates of each kind, given with their ids, and drop those whose id is `unknown`."""
    by_position = position_weights(batch, features)
    parts = []
    for candidates, ids in kinds:
        known = np.flatnonzero(ids < unknown)
        starts = candidates.starts.take(known)
        lengths = candidates.lengths
        ends = starts + (lengths if isinstance(lengths, int) else lengths.take(known))
        if features.edges and not isinstance(candidates.keys, list):
            # An n-gram's edge is no character of its own, so its span shrinks by one on that side.
            is_edge = np.append(ngrams.first_symbols(batch.windows) == BOUNDARY, True)
            starts = starts + is_edge.take(starts)
            ends = ends - is_edge.take(ends - 1, mode="clip")
        weights = candidates.weights(by_position)
        values = np.ones(len(known)) if weights is None else weights[known]
        parts.append(Items(ids.take(known), starts, ends, values))
    return Items(*(np.concatenate(field) for field in zip(*parts, strict=True)))


def sums_in_parts(weights: Weights, ids: Integers, values: Floats, bounds: Integers) -> Floats:
    """Return each text's sum of values times weights, with shape (texts, K).

    Text i has ids[bounds[i] : bounds[i + 1]]. Only the rows of weights that these need are made.
    """
    distinct, columns = np.unique(ids, return_inverse=True)
    used = sparse.csr_array((values, columns, bounds), shape=(len(bounds) - 1, len(distinct)))
    sums = np.zeros((len(bounds) - 1, weights.shape[1]))
    for part, rows in weights.in_parts(distinct):
        sums += used[:, part] @ rows
    return sums


class Scorer(ABC):
    """Finds a batch's features, and adds up their weights."""

    # Whether a text's score is the sum of its parts' scores, wherever it is cut.
    is_additive = False

    @abstractmethod
    def score(self, batch: Batch) -> tuple[Floats, Integers]:
        """Return each text's summed weights, with shape (texts, K), and how many features were known."""

    @abstractmethod
    def items(self, batch: Batch) -> Items:
        """Return every occurrence of a feature that `score` adds up."""

    @abstractmethod
    def names(self, ids: Integers) -> list[str]:
        """Return these features as a reader sees them."""

    @abstractmethod
    def counts(self, ids: Integers) -> sparse.csr_array:
        """Return these features' counts in training, with shape (len(ids), K)."""

    def supporting_items(self, batch: Batch, favoured: Integers) -> Items:
        """Return the items, perhaps without those that cannot be the best for a text's favoured class."""
        return self.items(batch)

    @cached_property
    def plain_table(self) -> Floats | None:
        """Return every feature's weights at once, or None where that is not possible."""
        return None


class BagScorer(Scorer):
    """Scores a text as a bag of features in no order, as every event model but the language model does."""

    def __init__(self, counts: Counts, weights: Weights, features: FeatureConfig, *, once: bool) -> None:
        self._counts = counts
        self._vocabulary = counts.vocabulary
        self._weights = weights
        self._features = features
        self._once = once
        self._has_table = np.prod(weights.shape) <= MAX_TABLE_CELLS
        is_plain_sum = not once and not features.has_position_weights and weights.required is None
        self.is_additive = is_plain_sum and not features.patterns  # A pattern could match across a cut.
        # The fast path: one look-up at each position scores all the n-grams that start there. See NgramTrie.
        self._by_longest = self._has_table and is_plain_sum and len(self._vocabulary.ngram_keys) > 0

    def score(self, batch: Batch) -> tuple[Floats, Integers]:
        sums = np.zeros((batch.size, self._weights.shape[1]))
        known = np.zeros(batch.size, np.int64)
        if self._by_longest:
            totals = self._totals_by_longest(batch)
            sums += per_class(totals[:, :-1])
            known += totals[:, -1].astype(np.int64)
        # A class is ruled out for a text that lacks any of the features that it requires.
        required = self._weights.required
        lacking = 0 if required is None else required.sum(axis=0)
        for values in self._values(batch):
            sums += self._sums(values)
            known += sums_between(values.indices < len(self._vocabulary), values.indptr, np.int32)
            if required is not None:
                lacking = lacking - (values.sign() @ required).toarray()
        return np.where(lacking > 0, -np.inf, sums), known

    def items(self, batch: Batch) -> Items:
        return occurrences(self._vocabulary, batch, self._features)

    def supporting_items(self, batch: Batch, favoured: Integers) -> Items:
        """Return the items. With two classes, a position gives only its best n-gram for the favoured one."""
        if self._best_prefixes is None:
            return self.items(batch)
        vocabulary = self._vocabulary
        halves = np.repeat(favoured[: batch.size] * (len(vocabulary) + 1), np.diff(batch.bounds))
        ids = gather(self._best_prefixes, halves + vocabulary.tree.longest(batch)).astype(np.int64)
        lengths = vocabulary.tree.orders.take(ids, mode="clip").astype(np.int64)
        grams = Occurrences(batch.windows, batch.positions, lengths, batch.bounds)
        terms = (
            (candidates, vocabulary.find(candidates)) for candidates in extract_terms(batch, self._features)
        )
        return _known_items([(grams, ids), *terms], len(vocabulary), batch, self._features)

    @cached_property
    def _best_prefixes(self) -> NDArray | None:
        """Return each n-gram's best prefix for the first class, followed by the same for the second."""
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
        """Yield a (texts, V + 1) matrix for each kind of feature that the fast path does not score."""
        by_position = position_weights(batch, self._features)
        extractor = extract_terms if self._by_longest else extract
        for candidates in extractor(batch, self._features):
            ids = self._vocabulary.find(candidates)
            yield self._vocabulary.values(
                ids, candidates.bounds, candidates.weights(by_position), once=self._once
            )

    def _totals_by_longest(self, batch: Batch) -> Floats:
        """Return each text's sum of the table's rows, for the longest n-gram at each of its positions."""
        ids = self._vocabulary.tree.longest(batch)
        table = self._table
        if table.shape[1] > 2:
            return self._vocabulary.values(ids, batch.bounds, None, once=False) @ table
        # As complex numbers, both columns are fetched and added in one pass.
        rows = gather(table.view(np.complex128).ravel(), ids)
        return batch.totals(rows, np.complex128).view(np.float64).reshape(-1, 2)

    def _sums(self, values: sparse.csr_array) -> Floats:
        """Return the (texts, K) sums of the values times their features' weights."""
        if self._has_table:
            totals = values @ self._table
            return per_class(totals[:, :-1] if self._by_longest else totals)
        known = values[:, :-1]
        return sums_in_parts(self._weights, known.indices, known.data, known.indptr)

    @cached_property
    def plain_table(self) -> Floats | None:
        """Return the features' own weights, as `per_class` takes them, if they are few enough and finite."""
        if not self._has_table:
            return None
        table = np.ascontiguousarray(self._weights.compact_rows(), np.float64)
        return table if np.isfinite(table).all() else None

    @cached_property
    def _table(self) -> Floats:
        """Return the weights as a table, with a last row of zeros for unknown features.

        On the fast path a row includes its prefixes' weights, and a last column counts the features in it.
        Fetching a row from memory takes far longer than adding it, so one table is quicker than two.
        """
        rows = self._weights.compact_rows()
        features, columns = rows.shape
        table = np.zeros((features + 1, columns + 1 if self._by_longest else columns))
        table[:-1, :columns] = rows
        if self._by_longest:
            table[:-1, -1] = 1
            for column in table.T:
                column[:] = self._vocabulary.tree.with_prefixes(column)
        return table
