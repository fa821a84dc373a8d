"""The n-gram language model's probabilities, from the same counts as naive Bayes.

A token and its history are packed into one key, as character n-grams are. That key is the "feature" whose
weight is log₂ P(token | history, class), so scores are summed and explained like any other.
"""

from functools import cached_property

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
    return (keys & (2 ** ngrams.SHIFTS[0] - 1)) << ngrams.BITS


def without_last(keys: Integers) -> Integers:
    orders = ngrams.orders(keys)
    return np.where(orders == 3, ngrams.prefixes(keys, 2), np.where(orders == 2, ngrams.prefixes(keys, 1), 0))


class LanguageWeights(Weights):
    def __init__(self, counts: Counts, config: Hyperparameters) -> None:
        self.shape = counts.table.shape
        self.bias = np.zeros(len(counts.labels))
        self._counts, self._config = counts, config
        self.order = config.language.order

    @cached_property
    def words(self) -> dict[str, int]:
        """Each word's symbol. Empty for a model of characters, whose symbols are code points."""
        singles = [term[1:] for term in self._counts.vocabulary.terms if " " not in term]
        if len(singles) + UNKNOWN >= 2**ngrams.BITS:
            raise InputError(TrainingMessage.TOO_MANY_WORDS)
        return {word: symbol for symbol, word in enumerate(singles, UNKNOWN + 1)}

    @cached_property
    def _grams(self) -> tuple[Integers, sparse.csr_array]:
        """Sorted keys and their counts, with the empty history and the boundary, and a last row of zeros."""
        vocabulary, table = self._counts.vocabulary, self._counts.table
        symbols = {**self.words, BOUNDARY_SIGN: BOUNDARY}
        by_word = [
            [*(symbols.get(word, UNKNOWN) for word in term[1:].split(" ")), 0, 0][:3]
            for term in vocabulary.terms
        ]
        keys = np.concatenate(
            [vocabulary.ngram_keys, ngrams.pack(np.array(by_word, np.int64).reshape(-1, 3).T)]
        )
        ends = table[(ngrams.orders(keys) == 2) & (without_first(keys) == _BOUNDARY_KEY)].sum(axis=0)
        zeros = sparse.csr_array((1, table.shape[1]))
        table = sparse.vstack([table, zeros, sparse.csr_array(ends[None]), zeros], format="csr")
        keys = np.append(keys, [0, _BOUNDARY_KEY])
        order = np.argsort(keys)
        return keys[order], table[np.append(order, len(keys))]

    @cached_property
    def _index(self) -> KeyIndex:
        return KeyIndex(self._grams[0], absent=len(self._grams[0]))

    def _gather(self, targets: Integers, chosen: NDArray, table: sparse.csr_array) -> sparse.csr_array:
        """Adds each chosen n-gram's row to the row of its target key."""
        rows, sources = self._index.find(targets[chosen]), np.flatnonzero(chosen)
        is_known = rows < len(targets)
        places = rows[is_known], sources[is_known]
        return sparse.csr_array((np.ones(is_known.sum()), places), shape=(table.shape[0],) * 2) @ table

    @cached_property
    def _tables(self) -> tuple[sparse.csr_array, sparse.csr_array, sparse.csr_array]:
        """By n-gram, the count that is smoothed. By history, the sum of those and how many are above zero."""
        keys, counts = self._grams
        orders = ngrams.orders(keys)
        if self._config.language.kneser_ney:
            # A shorter n-gram counts the different tokens before it, unless it opens a sentence and has none.
            keeps_count = (orders == self.order) | ((orders > 1) & (ngrams.first_symbols(keys) == BOUNDARY))
            continued = self._gather(
                without_first(keys), (orders > 1) & (orders <= self.order), counts.sign()
            )
            counts = (continued + counts * np.append(keeps_count, False)[:, None]).tocsr()
        histories, is_gram = without_last(keys), keys != 0
        return (
            counts,
            self._gather(histories, is_gram, counts),
            self._gather(histories, is_gram, counts.sign()),
        )

    @cached_property
    def outcomes(self) -> int:
        """The known tokens, the boundary, and the unknown token, which the empty history's key stands for."""
        return int((ngrams.orders(self._grams[0]) == 1).sum())

    def knows(self, symbols: Integers) -> NDArray[np.bool_]:
        return self._index.find(symbols << ngrams.SHIFTS[0]) < len(self._grams[0])

    def counts_of(self, keys: Integers) -> sparse.csr_array:
        return self._grams[1][self._index.find(keys)]

    def _look_up(self, keys: Integers) -> tuple[Floats, Floats, Floats]:
        counts, totals, kinds = self._tables
        histories = self._index.find(without_last(keys))
        return (
            counts[self._index.find(keys)].toarray(),
            totals[histories].toarray(),
            kinds[histories].toarray(),
        )

    def rows(self, ids: Integers | slice) -> Floats:
        assert not isinstance(ids, slice)
        if self._config.language.kneser_ney:
            return np.log2(self._kneser_ney(ids))
        count, total, _ = self._look_up(ids)
        # With no smoothing, a history that was never seen says nothing: every token is as likely.
        smoothing = self._config.smoothing or (total == 0)
        return log2_ratio(count + smoothing, total + smoothing * self.outcomes)

    def _kneser_ney(self, keys: Integers) -> Floats:
        shorter = np.full((len(keys), self.shape[1]), 1 / self.outcomes)
        if (has_history := ngrams.orders(keys) > 1).any():
            shorter[has_history] = self._kneser_ney(without_first(keys[has_history]))
        count, total, kinds = self._look_up(keys)
        mixed = np.maximum(count - DISCOUNT, 0) + DISCOUNT * kinds * shorter
        return np.divide(mixed, total, out=shorter, where=total > 0)
