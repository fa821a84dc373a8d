"""Tells real text from scrambled characters, by how well each character suits the next."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from classifier.engine import grams
from classifier.engine.arrays import Flags, Floats, Integers
from classifier.engine.counts import Counts
from classifier.engine.key_index import KeyIndex
from classifier.engine.normalise import Batch, Kind, batches, character_tables
from classifier.engine.recipe import Features

PAIRS = Features(character_orders=(2,), edges=True, alphabetic_words=False)
FALSE_ALARMS = 0.0125
# Fewer pairs than this say too little: seven characters and their two edges.
_MIN_PAIRS = 8
_PSEUDOCOUNT = 0.5


@dataclass(frozen=True)
class Fluency:
    pair_keys: Integers
    pair_counts: Integers
    threshold: float = 0.0

    @classmethod
    def from_counts(cls, pairs: Counts) -> "Fluency":
        repeated = pairs.at_least(2)
        return cls(repeated.vocabulary.gram_keys, repeated.feature_totals)

    @cached_property
    def _index(self) -> KeyIndex:
        return KeyIndex(self.pair_keys)

    @cached_property
    def _chance(self) -> tuple[np.ndarray, np.ndarray]:
        """Two tables by code point, whose product is how often a pair would occur by chance."""
        first, second, _ = grams.unpack(self.pair_keys)
        size = len(character_tables()[0])
        shares = self.pair_counts / max(self.pair_counts.sum(), 1)
        return np.bincount(first, self.pair_counts, size), np.bincount(second, shares, size)

    def scores(self, batch: Batch) -> Floats:
        """Σ pointwise mutual information / √pairs. Infinite where a text is too short to judge."""
        sequence = grams.symbols(batch, Kind.HAN)
        ((_, keys, starts),) = grams.find_grams(sequence, (2,), edges=True)
        present, ids = self._index.find(keys)
        observed = np.full(len(keys), _PSEUDOCOUNT)
        observed[present] = self.pair_counts.take(ids) + _PSEUDOCOUNT
        as_first, as_second = self._chance
        expected = as_first.take(sequence.take(starts)) * as_second.take(sequence.take(starts + 1))
        information = np.zeros(len(sequence))
        information[starts] = np.log2(observed / (expected + _PSEUDOCOUNT))
        pairs = np.diff(np.searchsorted(starts, batch.bounds))
        sums = np.add.reduceat(information, batch.bounds[:-1])
        return np.where(pairs >= _MIN_PAIRS, sums / np.sqrt(np.maximum(pairs, 1)), np.inf)

    def scrambled(self, batch: Batch) -> Flags:
        return self.scores(batch) < self.threshold

    def threshold_for(self, unseen_texts: Sequence[str]) -> float:
        """The score that all but a few of these real texts reach. Better than chance is never scrambled."""
        scores = np.concatenate([self.scores(batch) for batch in batches(unseen_texts)])
        return min(float(np.quantile(scores, FALSE_ALARMS, method="lower")), 0.0)
