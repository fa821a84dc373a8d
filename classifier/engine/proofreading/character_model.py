"""A character trigram model of 文言, with absolute discounting. It says how well a word fits its place."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from classifier.engine.arrays import Floats, Integers
from classifier.engine.scoring.event_models.language_weights import DISCOUNT, without_last
from classifier.engine.text import ngrams
from classifier.engine.text.key_index import KeyIndex

_CHARACTERS = 20_000  # An unseen one is taken to be one of this many.


@dataclass(frozen=True)
class CharacterModel:
    keys: Integers  # sorted
    counts: Integers

    @cached_property
    def _index(self) -> KeyIndex:
        return KeyIndex(self.keys, absent=len(self.keys))

    @cached_property
    def _tables(self) -> tuple[Floats, Floats]:
        """Each n-gram's count, and how much of it goes to the shorter history. Both end with the unseen."""
        counts, is_longer = np.append(self.counts, 0).astype(float), ngrams.orders(self.keys) > 1
        histories = self._index.find(without_last(self.keys[is_longer]))
        return counts, counts - np.bincount(histories, self.counts[is_longer] - DISCOUNT, len(counts))

    @cached_property
    def _total(self) -> int:
        return int(self.counts[ngrams.orders(self.keys) == 1].sum())

    def count(self, *symbols: Integers) -> Floats:
        padding = [np.zeros_like(symbols[0])] * (ngrams.MAX_ORDER - len(symbols))
        return self._tables[0][self._index.find(ngrams.pack([*symbols, *padding]))]

    def probability(self, *symbols: Integers) -> Floats:
        """Of the last symbol after the others."""
        if len(symbols) == 1:
            return (self.count(*symbols) + 1) / (self._total + _CHARACTERS)
        shorter = self.probability(*symbols[1:])
        padding = [np.zeros_like(symbols[0])] * (ngrams.MAX_ORDER + 1 - len(symbols))
        histories = self._index.find(ngrams.pack([*symbols[:-1], *padding]))
        total, spare = (table[histories] for table in self._tables)
        mixed = np.maximum(self.count(*symbols) - DISCOUNT, 0) + spare * shorter
        return np.divide(mixed, total, out=shorter, where=total > 0)

    def log_fit(self, before: Integers, words: Integers, after: Integers) -> Floats:
        """ln P(word and the two symbols after it | the two before). Rows of `words` end in zeros."""
        lengths, rows = (words > 0).sum(axis=1), np.arange(len(words))[:, None]
        line = np.hstack([before, words, np.zeros_like(after)])
        line[rows, lengths[:, None] + [2, 3]] = after
        total = np.zeros(len(words))
        for place in range(line.shape[1] - 2):
            used = np.flatnonzero(place < lengths + 2)
            total[used] += np.log(self.probability(*line[used, place : place + 3].T))
        return total
