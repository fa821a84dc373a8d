"""The n-gram language model's probabilities, from the same counts as naive Bayes.

A token and its history are packed into one key, as character n-grams are. That key is the "feature" whose
weight is log₂ P(token | history, class), so scores are summed and explained like any other.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from classifier.common.errors import InputError
from classifier.common.messages import TrainingMessage
from classifier.engine.arrays import Floats, Integers, log2_ratio
from classifier.engine.scoring.counts import Counts
from classifier.engine.scoring.hyperparameters import Hyperparameters
from classifier.engine.scoring.weights import Weights
from classifier.engine.text import ngrams
from classifier.engine.text.key_index import KeyIndex
from classifier.engine.text.ngrams import BOUNDARY, BOUNDARY_SIGN

UNKNOWN = 2
UNKNOWN_SIGN = "?"
DISCOUNT = 0.75
_BOUNDARY_KEY = BOUNDARY << ngrams.SHIFTS[0]


def without_first(keys: Integers) -> Integers:
    """Return each n-gram without its first token."""
    return (keys & (2 ** ngrams.SHIFTS[0] - 1)) << ngrams.BITS


def without_last(keys: Integers) -> Integers:
    """Return each n-gram's history, which is all but its last token. An empty one is 0."""
    orders = ngrams.orders(keys)
    return np.where(orders == 3, ngrams.prefixes(keys, 2), np.where(orders == 2, ngrams.prefixes(keys, 1), 0))


class _Grams(NamedTuple):
    keys: Integers  # sorted, and including the empty history and the boundary
    counts: sparse.csr_array  # (len(keys) + 1, K), with a last row of zeros for unknown keys


class _Tables(NamedTuple):
    """Three tables with the rows and columns of `_Grams.counts`."""

    counts: sparse.csr_array  # by n-gram, the count that is smoothed
    totals: sparse.csr_array  # by history, the sum of those counts
    followers: sparse.csr_array  # by history, how many of those counts are above zero


class LanguageWeights(Weights):
    def __init__(self, counts: Counts, config: Hyperparameters) -> None:
        self.shape = counts.table.shape
        self.bias = np.zeros(len(counts.labels))
        self._counts = counts
        self._config = config
        self.order = config.language.order

    @cached_property
    def words(self) -> dict[str, int]:
        """Return each word's symbol. A model of characters has none, since its symbols are code points."""
        singles = [term[1:] for term in self._counts.vocabulary.terms if " " not in term]
        if len(singles) + UNKNOWN >= 2**ngrams.BITS:
            raise InputError(TrainingMessage.TOO_MANY_WORDS)
        return {word: symbol for symbol, word in enumerate(singles, UNKNOWN + 1)}

    @cached_property
    def _grams(self) -> _Grams:
        vocabulary = self._counts.vocabulary
        table = self._counts.table
        symbols = {**self.words, BOUNDARY_SIGN: BOUNDARY}
        # Each word n-gram becomes three symbols, padded with 0, and is then packed as characters are.
        by_word = [
            [*(symbols.get(word, UNKNOWN) for word in term[1:].split(" ")), 0, 0][:3]
            for term in vocabulary.terms
        ]
        word_keys = ngrams.pack(np.array(by_word, np.int64).reshape(-1, 3).T)
        keys = np.concatenate([vocabulary.ngram_keys, word_keys])
        # The boundary alone is no feature, so its count is that of the bigrams that end on it.
        ends = table[(ngrams.orders(keys) == 2) & (without_first(keys) == _BOUNDARY_KEY)].sum(axis=0)
        zeros = sparse.csr_array((1, table.shape[1]))
        # The new rows are for the empty history, the boundary and unknown keys.
        table = sparse.vstack([table, zeros, sparse.csr_array(ends[None]), zeros], format="csr")
        keys = np.append(keys, [0, _BOUNDARY_KEY])
        order = np.argsort(keys)
        return _Grams(keys[order], table[np.append(order, len(keys))])

    @cached_property
    def _index(self) -> KeyIndex:
        return KeyIndex(self._grams.keys, absent=len(self._grams.keys))

    def _summed_by(self, targets: Integers, chosen: NDArray, table: sparse.csr_array) -> sparse.csr_array:
        """Return a table in which each chosen n-gram's row is added to the row of its target key."""
        rows = self._index.find(targets[chosen])
        sources = np.flatnonzero(chosen)
        is_known = rows < len(targets)
        places = rows[is_known], sources[is_known]
        return sparse.csr_array((np.ones(is_known.sum()), places), shape=(table.shape[0],) * 2) @ table

    @cached_property
    def _tables(self) -> _Tables:
        keys, counts = self._grams
        orders = ngrams.orders(keys)
        if self._config.language.kneser_ney:
            # A shorter n-gram counts the different tokens before it, unless it opens a sentence and has none.
            keeps_count = (orders == self.order) | ((orders > 1) & (ngrams.first_symbols(keys) == BOUNDARY))
            continued = self._summed_by(
                without_first(keys), (orders > 1) & (orders <= self.order), counts.sign()
            )
            kept = counts.multiply(np.append(keeps_count, False)[:, None])  # The other rows become zeros.
            counts = (continued + kept).tocsr()
        histories = without_last(keys)
        is_gram = keys != 0
        return _Tables(
            counts,
            totals=self._summed_by(histories, is_gram, counts),
            followers=self._summed_by(histories, is_gram, counts.sign()),
        )

    @cached_property
    def outcomes(self) -> int:
        """Count the known tokens, the boundary, and the unknown token, for which the empty history stands."""
        return int((ngrams.orders(self._grams.keys) == 1).sum())

    def knows(self, symbols: Integers) -> NDArray[np.bool_]:
        return self._index.find(symbols << ngrams.SHIFTS[0]) < len(self._grams.keys)

    def counts_of(self, keys: Integers) -> sparse.csr_array:
        return self._grams.counts[self._index.find(keys)]

    def _look_up(self, keys: Integers) -> tuple[Floats, Floats, Floats]:
        """Return the n-grams' counts, and their histories' totals and followers, each as (len(keys), K)."""
        counts, totals, followers = self._tables
        histories = self._index.find(without_last(keys))
        return (
            counts[self._index.find(keys)].toarray(),
            totals[histories].toarray(),
            followers[histories].toarray(),
        )

    def rows(self, ids: Integers | slice) -> Floats:
        assert not isinstance(ids, slice)
        if self._config.language.kneser_ney:
            return np.log2(self._kneser_ney(ids))
        count, total, _ = self._look_up(ids)
        # With no smoothing, a history that was never seen says nothing: every token is as likely.
        smoothing = self._config.smoothing or np.where(total == 0, 1, 0)
        return log2_ratio(count + smoothing, total + smoothing * self.outcomes)

    def _kneser_ney(self, keys: Integers) -> Floats:
        """Return P(token | history), as its discounted count mixed with P for a shorter history."""
        shorter = np.full((len(keys), self.shape[1]), 1 / self.outcomes)
        has_history = ngrams.orders(keys) > 1
        if has_history.any():
            shorter[has_history] = self._kneser_ney(without_first(keys[has_history]))
        count, total, followers = self._look_up(keys)
        mixed = np.maximum(count - DISCOUNT, 0) + DISCOUNT * followers * shorter
        return np.divide(mixed, total, out=shorter, where=total > 0)
