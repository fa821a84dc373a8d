"""The degree of 文言: the share of a text's function words that are best explained as 文言.

docs/methods.md gives the mixture model and its interval.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from msgspec import Struct

from classifier.common.chunking import chunks
from classifier.engine.arrays import Floats, Integers
from classifier.engine.degree.function_words import FunctionWords
from classifier.engine.degree.mixture import Mixture
from classifier.engine.frozen import Frozen
from classifier.engine.scoring.junk import junk_outcomes
from classifier.engine.text.batch import BATCH_CHARACTERS, batches

# With fewer function words, an interval in the middle of the scale spans over half of it.
MIN_WORDS = 15
# The words of a sentence are alike, so a degree varies this many times as much as independent words would.
# That does not cover an author's habits: mixes of 50 sentences from two unrelated training sources are about
# 10 points from their true share of characters, and only two intervals in three hold that share.
DISPERSION = 2
_MAX_DEVIANCE = DISPERSION * 1.96**2  # for a 95% interval
_TEXTS_AT_ONCE = 2_000


class WordCounts(Frozen, frozen=True):
    """How often the training texts have a function word, outside the compounds that hide it."""

    classical: int
    translated: int  # in modern translations of 文言
    modern: int  # in texts that were written in modern Chinese
    compounds: tuple[str, ...]


class Degree(Struct, frozen=True):
    value: float  # from 0 for 白话 to 1 for 文言
    interval: tuple[float, float]  # of 95%
    words: int  # how many function words it rests on


class DegreeScale:
    def __init__(self, table: Mapping[str, WordCounts]) -> None:
        self._function_words = FunctionWords({word: row.compounds for word, row in table.items()})
        self.words = self._function_words.words
        counts = np.array([(row.classical, row.translated, row.modern) for row in table.values()]) + 1
        classical, translated, modern = (counts / counts.sum(axis=0)).T
        # Translations far outnumber the other modern texts, so each kind gets half the say.
        self._mixture = Mixture(classical, (translated + modern) / 2)
        self.is_classical = self._mixture.first > self._mixture.second  # for each word

    def count(self, texts: Sequence[str]) -> Integers:
        """Return how often each text has each function word, of shape (texts, words)."""
        return self._function_words.count(texts)

    def count_without_junk(self, texts: Sequence[str], min_words: int = 1) -> Integers:
        """Return the counts, with none for a text that is junk or has fewer than `min_words`."""
        counts = self.count(texts)
        is_counted = counts.sum(axis=1) >= min_words
        rows = np.flatnonzero(is_counted).tolist()
        is_counted[rows] = np.logical_not(junk_among([texts[row] for row in rows]))
        counts[~is_counted] = 0
        return counts

    def estimate(self, counts: Integers) -> float | None:
        """Return the degree alone for one row of counts, or None if they are too few."""
        if counts.sum() < MIN_WORDS:
            return None
        return float(self._mixture.likeliest_weights(counts[None, :])[0])

    def measure(self, counts: Integers) -> Degree | None:
        """Return the degree of one text's row of counts, with its interval, or None if they are too few."""
        return self.measure_rows(counts[None, :])[0]

    def measure_rows(self, counts: Integers) -> list[Degree | None]:
        """Return the degree of each row of counts, or None where they are too few."""
        degrees: list[Degree | None] = [None] * len(counts)
        rows = np.flatnonzero(counts.sum(axis=1) >= MIN_WORDS).tolist()
        for row, degree in zip(rows, self._degrees(counts[rows]), strict=True):
            degrees[row] = degree
        return degrees

    def influences(self, unit_counts: Integers) -> Floats:
        """Return how far each unit, such as a chapter, pulls the degree of them all. They sum to 0.

        For k units, k / (k - 1) times the sum of their squares is the degree's cluster-robust variance.
        """
        return self._mixture.influences(unit_counts)

    def measure_texts(self, texts: Sequence[str]) -> list[Degree | None]:
        """Return each text's own degree, or None for one that is junk or has too few function words."""
        degrees: list[Degree | None] = [None] * len(texts)
        candidates = (place for place, text in enumerate(texts) if len(text) >= MIN_WORDS)
        for places in chunks(candidates, texts.__getitem__, characters=BATCH_CHARACTERS, rows=_TEXTS_AT_ONCE):
            counts = self.count_without_junk([texts[place] for place in places], MIN_WORDS)
            for place, degree in zip(places, self.measure_rows(counts), strict=True):
                degrees[place] = degree
        return degrees

    def _degrees(self, counts: Integers) -> list[Degree]:
        values = self._mixture.likeliest_weights(counts)
        lows, highs = self._mixture.intervals(counts, values, _MAX_DEVIANCE)
        intervals = zip(lows.tolist(), highs.tolist(), strict=True)
        return list(map(Degree, values.tolist(), intervals, counts.sum(axis=1).tolist()))


def junk_among(texts: Sequence[str]) -> list[bool]:
    """Say which texts are in another language, garbled or repetitive, and so have no degree."""
    return [bool(outcome) for batch in batches(texts) for outcome in junk_outcomes(batch.without_layout())]
