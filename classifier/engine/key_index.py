"""Exact, vectorised look-up of 64-bit keys without the cache misses of binary search."""

import numpy as np

from classifier.engine.arrays import Integers

# Odd, so multiplying permutes the 64-bit integers: equal hashes mean equal keys.
_SCRAMBLER = np.uint64(0x9E3779B97F4A7C15)
_LINEAR_STEPS = 3


def _scramble(keys: Integers) -> np.ndarray:
    return keys.view(np.uint64) * _SCRAMBLER


class KeyIndex:
    """Keeps the hashes sorted, with a table from their top bits to the first hash that has them."""

    def __init__(self, keys: Integers) -> None:
        # The last hash is a sentinel that stops every walk. No n-gram's key hashes to it.
        hashes = np.append(_scramble(keys), np.iinfo(np.uint64).max)
        self._rows = np.argsort(hashes).astype(np.int32)
        self._hashes = hashes = hashes[self._rows]
        bits = len(keys).bit_length() + 1
        self._shift = np.uint64(64 - bits)
        self._first = np.zeros(2**bits + 1, np.int32)
        np.add.at(self._first[1:], (hashes >> self._shift).view(np.int64), np.int32(1))
        np.cumsum(self._first, out=self._first)

    def find(self, keys: Integers) -> tuple[Integers, Integers]:
        """Which of `keys` are present, in ascending order, and the row that each was given at."""
        hashes = _scramble(keys)
        slots = self._first.take((hashes >> self._shift).view(np.int64)).astype(np.int64)
        seen = self._hashes.take(slots)
        behind = np.flatnonzero(seen < hashes)
        for step in range(_LINEAR_STEPS + 1):
            wanted = hashes.take(behind)
            # Binary search ends the rare long walk, so crowded keys cannot make a look-up slow.
            moved = slots.take(behind) + 1 if step < _LINEAR_STEPS else np.searchsorted(self._hashes, wanted)
            slots[behind] = moved
            seen[behind] = arrived = self._hashes.take(moved)
            behind = behind[arrived < wanted]
        present = np.flatnonzero(seen == hashes)
        return present, self._rows.take(slots.take(present))
