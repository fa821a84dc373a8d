"""The degree of 文言: the share of a text's function words that are best explained as 文言.

docs/methods.md gives the mixture model and its interval.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from classifier.engine.arrays import Floats, Integers
from classifier.engine.text.batch import batches
from classifier.engine.text.normalise import character_tables, code_points

MIN_WORDS = 20
_HALVINGS = 20


@dataclass(frozen=True)
class DegreeScale:
    words: str
    classical: Floats  # each word's share of the function words of 文言
    vernacular: Floats

    @cached_property
    def _columns(self) -> Integers:
        folds = character_tables().folds
        columns = np.full(len(folds), -1, np.int8)
        columns[code_points(self.words)] = np.arange(len(self.words))
        return columns.take(folds)

    def count(self, texts: Sequence[str]) -> Integers:
        """Return how often each text has each function word, of shape (texts, words)."""
        width = len(self.words)
        parts = [np.zeros((0, width), np.int64)]
        for batch in batches(texts):
            columns = self._columns.take(batch.points)
            places = np.flatnonzero(columns >= 0)
            owners = np.searchsorted(batch.bounds, places, "right") - 1
            cells = np.bincount(owners * width + columns[places], minlength=batch.size * width)
            parts.append(cells.reshape(batch.size, width))
        return np.concatenate(parts)

    def estimate(self, counts: Integers) -> float | None:
        """Return the degree, from 0 to 1, for one row of counts, or None if they are too few."""
        if counts.sum() < MIN_WORDS:
            return None
        low, high = 0.0, 1.0
        for _ in range(_HALVINGS):
            middle = (low + high) / 2
            if counts @ self._slopes(middle) > 0:
                low = middle
            else:
                high = middle
        return round((low + high) / 2, 4)

    def influences(self, unit_counts: Integers) -> Floats:
        """Return how far each unit, such as a chapter, pulls the degree of them all. They sum to 0."""
        counts = unit_counts.sum(axis=0)
        slopes = self._slopes(self.estimate(counts) or 0.0)
        centred = slopes - counts @ slopes / counts.sum()
        return unit_counts @ centred / (counts @ slopes**2)

    def _slopes(self, degree: float) -> Floats:
        """Return the derivative of each word's log-likelihood at this degree."""
        difference = self.classical - self.vernacular
        return difference / (self.vernacular + degree * difference)
