"""Detects scrambled text, by the pointwise mutual information (PMI) of neighbouring characters."""

import sys
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from classifier.engine.arrays import Flags, Floats, sums_between
from classifier.engine.scoring.counts import Counts
from classifier.engine.text import ngrams
from classifier.engine.text.batch import Batch

FALSE_ALARMS = 0.015
# Fewer pairs than this say too little: seven characters and their two edges.
_MIN_PAIRS = 8
_PSEUDOCOUNT = 0.5


@dataclass(frozen=True)
class Fluency:
    counts: Counts  # with character bigrams and their edges
    threshold: float = 0.0

    @cached_property
    def _tables(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The count of each n-gram's first bigram, and two tables whose product is its expected count."""
        vocabulary = self.counts.vocabulary
        pairs = np.flatnonzero(vocabulary.tree.orders == 2)
        counts = self.counts.feature_totals[pairs]
        observed = np.zeros(len(vocabulary) + 1, np.float32)
        observed[pairs] = counts
        first, second, _ = ngrams.symbols(vocabulary.ngram_keys[pairs])
        as_first = np.bincount(first, counts, sys.maxunicode + 1)
        as_second = np.bincount(second, counts / max(counts.sum(), 1), sys.maxunicode + 1)
        return (
            vocabulary.tree.with_prefixes(observed),
            as_first.astype(np.float32),
            as_second.astype(np.float32),
        )

    def scores(self, batch: Batch) -> Floats:
        """Σ pointwise mutual information / √pairs. Infinite where a text is too short to judge."""
        symbols = np.append(ngrams.first_symbols(batch.windows), ngrams.BOUNDARY)
        by_gram, as_first, as_second = self._tables
        observed = by_gram.take(self.counts.vocabulary.tree.longest(batch)) + _PSEUDOCOUNT
        expected = as_first.take(symbols[:-1]) * as_second.take(symbols[1:]) + _PSEUDOCOUNT
        is_text = symbols != ngrams.BOUNDARY
        is_pair = is_text[:-1] | is_text[1:]
        pairs = sums_between(is_pair, batch.bounds, np.int32)
        sums = sums_between(np.log2(observed / expected) * is_pair, batch.bounds, np.float32)
        return np.where(pairs >= _MIN_PAIRS, sums / np.sqrt(np.maximum(pairs, 1)), np.inf)

    def scrambled(self, batch: Batch) -> Flags:
        return self.scores(batch) < self.threshold


def threshold_for(real_scores: Floats) -> float:
    """A low quantile of real, held-out texts' scores. It is at most 0, the score of random order."""
    return min(float(np.quantile(real_scores, FALSE_ALARMS, method="lower")), 0.0)
