"""Detects scrambled text, by the pointwise mutual information (PMI) of neighbouring characters."""

import sys
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from classifier.engine.arrays import Flags, Floats, Integers, gather
from classifier.engine.scoring.counts import Counts
from classifier.engine.text import ngrams
from classifier.engine.text.batch import Batch

# The share of real held-out rows that are flagged. Books new to a model raise several times as many.
FALSE_ALARMS = 0.0015
# Fewer pairs than this say too little: seven characters and their two edges.
_MIN_PAIRS = 8
_PSEUDOCOUNT = 0.5
# Text about names and things that the model has never met scores about 0.
_HIGHEST_THRESHOLD = -1.8

# For each class, one threshold for unpunctuated texts and one for punctuated texts. 文言 is far less
# predictable than 白话, above all when nothing marks its clauses.
Thresholds = tuple[tuple[float, float], ...]


class FluencyScores(NamedTuple):
    values: Floats  # infinite where a text is too short to judge
    is_punctuated: Flags


class _Margins(NamedTuple):
    """Arrays by character, whose product is the count that a bigram would have by chance."""

    as_first: NDArray[np.float32]
    as_second: NDArray[np.float32]

    def pmi(self, first: Integers, second: Integers, counts: NDArray) -> NDArray[np.float32]:
        expected = self.as_first.take(first) * self.as_second.take(second)
        return np.log2((counts.astype(np.float32) + _PSEUDOCOUNT) / (expected + _PSEUDOCOUNT))


@dataclass(frozen=True)
class Fluency:
    counts: Counts  # with character bigrams and their edges
    thresholds: Thresholds = ()  # Scoring texts needs none, which is how they are fitted.

    @cached_property
    def _tables(self) -> tuple[NDArray, _Margins]:
        """Return the PMI of each n-gram's first bigram, or 0 if that is unknown, and the margins."""
        vocabulary = self.counts.vocabulary
        pairs = np.flatnonzero(vocabulary.tree.orders == 2)
        counts = self.counts.feature_totals[pairs]
        first, second, _ = ngrams.symbols(vocabulary.ngram_keys[pairs])
        margins = _Margins(
            np.bincount(first, counts, sys.maxunicode + 1).astype(np.float32),
            np.bincount(second, counts / max(counts.sum(), 1), sys.maxunicode + 1).astype(np.float32),
        )
        pmi = margins.pmi(first, second, counts)
        by_gram = np.zeros(len(vocabulary) + 1, np.float32)
        by_gram[pairs] = np.where(pmi == 0, np.finfo(np.float32).tiny, pmi)  # 0 is kept for unknown bigrams.
        return vocabulary.tree.with_prefixes(by_gram), margins

    def scores(self, batch: Batch) -> FluencyScores:
        """Return each text's summed PMI over the square root of its number of pairs."""
        by_gram, margins = self._tables
        pmi = gather(by_gram, self.counts.vocabulary.tree.longest(batch))
        unknown = np.flatnonzero(pmi == 0)
        first, second, _ = ngrams.symbols(batch.windows.take(unknown))
        # Two boundaries in a row are no pair: they score 0, and are not counted.
        is_gap = (first == ngrams.BOUNDARY) & (second == ngrams.BOUNDARY)
        pmi[unknown] = margins.pmi(first, second, np.zeros(1)) * ~is_gap
        pairs = np.diff(batch.bounds - np.searchsorted(unknown[is_gap], batch.bounds))
        sums = batch.totals(pmi, np.float32)
        values = np.where(pairs >= _MIN_PAIRS, sums / np.sqrt(np.maximum(pairs, 1)), np.inf)
        # A run of n characters has n + 1 pairs.
        characters = batch.totals(ngrams.first_symbols(batch.windows) != ngrams.BOUNDARY)
        return FluencyScores(values, pairs - characters > 1)

    def scrambled(self, batch: Batch, likeliest: Integers) -> Flags:
        """Say which texts score below the threshold of their likeliest class."""
        values, is_punctuated = self.scores(batch)
        return values < np.array(self.thresholds)[likeliest, is_punctuated.astype(int)]


def thresholds_for(real: FluencyScores, likeliest: Integers, classes: int) -> Thresholds:
    """Return low quantiles of real, held-out texts' scores. A small group takes that of all the texts."""

    def threshold(group: Flags) -> float:
        values = real.values[group] if group.sum() >= 1 / FALSE_ALARMS else real.values
        return min(float(np.quantile(values, FALSE_ALARMS, method="lower")), _HIGHEST_THRESHOLD)

    thresholds = []
    for column in range(classes):
        in_class = likeliest == column
        thresholds.append(
            (threshold(in_class & ~real.is_punctuated), threshold(in_class & real.is_punctuated))
        )
    return tuple(thresholds)
