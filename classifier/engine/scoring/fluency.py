"""Detects scrambled text, by the pointwise mutual information (PMI) of neighbouring characters."""

import sys
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from classifier.engine.arrays import Flags, Floats, Integers, sums_between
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


@dataclass(frozen=True)
class Fluency:
    counts: Counts  # with character bigrams and their edges
    # For each class, as (unpunctuated, punctuated): 文言 is far less predictable than 白话, above all when
    # nothing marks its clauses. A model of format 1 has one for all texts.
    thresholds: Thresholds | float = 0.0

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

    def scores(self, batch: Batch) -> FluencyScores:
        """Σ pointwise mutual information / √pairs."""
        symbols = np.append(ngrams.first_symbols(batch.windows), ngrams.BOUNDARY)
        by_gram, as_first, as_second = self._tables
        observed = by_gram.take(self.counts.vocabulary.tree.longest(batch)) + _PSEUDOCOUNT
        expected = as_first.take(symbols[:-1]) * as_second.take(symbols[1:]) + _PSEUDOCOUNT
        is_text = symbols != ngrams.BOUNDARY
        is_pair = is_text[:-1] | is_text[1:]
        pairs = sums_between(is_pair, batch.bounds, np.int32)
        sums = sums_between(np.log2(observed / expected) * is_pair, batch.bounds, np.float32)
        values = np.where(pairs >= _MIN_PAIRS, sums / np.sqrt(np.maximum(pairs, 1)), np.inf)
        # A run of n characters has n + 1 pairs.
        return FluencyScores(values, pairs - sums_between(is_text[:-1], batch.bounds, np.int32) > 1)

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
