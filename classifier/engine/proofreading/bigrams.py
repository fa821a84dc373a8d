"""How common each pair of neighbouring characters is in 文言, in 白话, and in a modern dictionary."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from classifier.engine.arrays import Integers
from classifier.engine.text.normalise import code_points

STEPS_PER_NAT = 4  # A count is kept in one byte, as this many times ln(1 + count).
COLUMNS = "文言", "白话", "dictionary"


@dataclass(frozen=True)
class Alphabet:
    """Numbers the known characters from 1. Any other is 0."""

    points: NDArray[np.uint32]  # sorted

    def __len__(self) -> int:
        return len(self.points) + 1

    def ids(self, text: str) -> Integers:
        points = code_points(text)
        places = np.searchsorted(self.points, points)
        return np.where(self.points.take(places, mode="clip") == points, places + 1, 0)

    def pair_keys(self, ids: Integers) -> Integers:
        """Return a key for each character with the next one."""
        return ids[:-1] * len(self) + ids[1:]


@dataclass(frozen=True)
class Bigrams:
    alphabet: Alphabet
    keys: Integers  # sorted
    steps: NDArray[np.uint8]  # (keys, COLUMNS)

    def log_counts(self, ids: Integers) -> NDArray[np.float32]:
        """Return ln(1 + count) of each character with the next one, of shape (len(ids) − 1, COLUMNS)."""
        keys = self.alphabet.pair_keys(ids)
        places = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        is_known = self.keys[places] == keys
        return np.divide(np.where(is_known[:, None], self.steps[places], 0), STEPS_PER_NAT, dtype=np.float32)
