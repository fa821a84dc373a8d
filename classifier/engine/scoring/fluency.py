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

# On held-out rows. Books that a model has never seen raise several times as many.
FALSE_ALARMS = 0.0015
# Fewer pairs than this say too little: seven characters and their two edges.
_MIN_PAIRS = 8
_PSEUDOCOUNT = 0.5
# Text about names and things that the model has never met scores about 0.
_HIGHEST_THRESHOLD = -1.8

Thresholds = tuple[tuple[float, float], ...]


class FluencyScores(NamedTuple):
    values: Floats  # infinite where a text is too short to judge
    is_punctuated: Flags


class _Margins(NamedTuple):
    """By character. The product of the two is a bigram's expected count."""

    as_first: NDArray[np.float32]
    as_second: NDArray[np.float32]

    def pmi(self, first: Integers, second: Integers, counts: NDArray) -> NDArray[np.float32]:
        expected = self.as_first.take(first) * self.as_second.take(second)
        return np.log2((counts.astype(np.float32) + _PSEUDOCOUNT) / (expected + _PSEUDOCOUNT))


@dataclass(frozen=True)
class Fluency:
    counts: Counts  # with character bigrams and their edges
    # For each class, as (unpunctuated, punctuated): 文言 is far less predictable than 白话, above all when
    # nothing marks its clauses. A model of format 1 has one for all texts.
    thresholds: Thresholds | float = 0.0

    @cached_property
    def _tables(self) -> tuple[NDArray, _Margins]:
        """The PMI of each n-gram's first bigram, or 0 if that is unknown."""
        vocabulary = self.counts.vocabulary
        pairs = np.flatnonzero(vocabulary.tree.orders == 2)
        counts = self.counts.feature_totals[pairs]
        first, second, _ = ngrams.symbols(vocabulary.ngram_keys[pairs])
        margins = _Margins(
            np.bincount(first, counts, sys.maxunicode + 1).astype(np.float32),
            np.bincount(second, counts / max(counts.sum(), 1), sys.maxunicode + 1).astype(np.float32),
        )
        known, by_gram = margins.pmi(first, second, counts), np.zeros(len(vocabulary) + 1, np.float32)
        by_gram[pairs] = np.where(known, known, np.finfo(np.float32).tiny)  # so that it is not 0
        return vocabulary.tree.with_prefixes(by_gram), margins

    def scores(self, batch: Batch) -> FluencyScores:
        """Σ pointwise mutual information / √pairs."""
        by_gram, margins = self._tables
        pmi = gather(by_gram, self.counts.vocabulary.tree.longest(batch))
        unknown = np.flatnonzero(pmi == 0)
        first, second, _ = ngrams.symbols(batch.windows.take(unknown))
        is_gap = (first == ngrams.BOUNDARY) & (second == ngrams.BOUNDARY)
        pmi[unknown] = margins.pmi(first, second, np.zeros(1)) * ~is_gap
        pairs = np.diff(batch.bounds - np.searchsorted(unknown[is_gap], batch.bounds))
        sums = batch.totals(pmi, np.float32)
        values = np.where(pairs >= _MIN_PAIRS, sums / np.sqrt(np.maximum(pairs, 1)), np.inf)
        # A run of n characters has n + 1 pairs.
        characters = batch.totals(ngrams.first_symbols(batch.windows) != ngrams.BOUNDARY)
        return FluencyScores(values, pairs - characters > 1)

    def scrambled(self, batch: Batch, likeliest: Integers) -> Flags:
        values, is_punctuated = self.scores(batch)
        if isinstance(self.thresholds, tuple):
            return values < np.array(self.thresholds)[likeliest, is_punctuated.astype(int)]
        return values < self.thresholds


def thresholds_for(real: FluencyScores, likeliest: Integers, classes: int) -> Thresholds:
    """Low quantiles of real, held-out texts' scores. A group too small for its own takes all the texts'."""

    def threshold(chosen: Flags) -> float:
        values = real.values[chosen] if chosen.sum() >= 1 / FALSE_ALARMS else real.values
        return min(float(np.quantile(values, FALSE_ALARMS, method="lower")), _HIGHEST_THRESHOLD)

    groups = (likeliest == column for column in range(classes))
    return tuple(
        (threshold(rows & ~real.is_punctuated), threshold(rows & real.is_punctuated)) for rows in groups
    )
