"""Exact, vectorised look-up of 64-bit keys, nearly always in one memory access."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from classifier.engine.arrays import Integers, gather

# Odd, so multiplying permutes the 64-bit integers: equal hashes mean equal keys.
SCRAMBLERS = (0x9E3779B97F4A7C15, 0xD6E8FEB86659FD93, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB)
# Filling a step at a time keeps the working arrays small.
_FILL_STEP = 2**16


class KeyIndex:
    """Finds the row of each key, or `absent`, which is past the last row.

    A hash's top bits choose its slot. The slot's 64 bits hold the rest of the hash, a flag that says whether
    other keys wanted the slot too, and the row. Keys that lose their slot go to a smaller index, and at last
    to binary search. So crowded keys cost time, but never a wrong answer.
    """

    def __init__(self, keys: Integers, *, absent: int, level: int = 0) -> None:
        """`keys` are sorted. `level` is how many larger indexes have passed these keys on."""
        self._scrambler = np.uint64(SCRAMBLERS[level])
        self._absent = np.uint64(absent)
        self._bits = absent.bit_length() + 1
        self._contested = np.uint64(1 << (self._bits - 1))
        self._slots = np.full(2**self._bits, absent, np.uint64)

        lost = np.concatenate([self._fill(keys, start) for start in range(0, len(keys) + 1, _FILL_STEP)])
        self._lost_rows = np.append(lost, absent)
        self._find_lost: Callable[[Integers], Integers] = partial(_binary_search, keys[lost])
        if level + 1 < len(SCRAMBLERS):
            self._find_lost = KeyIndex(keys[lost], absent=len(lost), level=level + 1).find

    def _fill(self, keys: Integers, start: int) -> Integers:
        """Give free slots to the next few keys, and return the rows of those that found none."""
        slots, entries = self._split(keys[start : start + _FILL_STEP])
        entries |= np.arange(start, start + len(slots), dtype=np.uint64)
        held = self._slots.take(slots)
        self._slots[slots] = np.where(held == self._absent, entries, held)
        lost = np.flatnonzero(self._slots.take(slots) != entries)
        self._slots[slots.take(lost)] |= self._contested
        return lost + start

    def _split(self, keys: Integers) -> tuple[Integers, NDArray[np.uint64]]:
        """Return each key's slot, and the rest of its hash, moved up to leave room for a flag and a row."""
        hashes = keys.view(np.uint64) * self._scrambler
        slots = (hashes >> (64 - self._bits)).view(np.int64)
        hashes <<= self._bits
        return slots, hashes

    def find(self, keys: Integers) -> Integers:
        """Return each key's row. Scoring spends most of its time here, so arrays are reused in place."""
        slots, rests = self._split(keys)
        entries = gather(self._slots, slots)
        # The key's own entry is left with only its flag and row. Another key's keeps high bits.
        entries ^= rests
        flags = np.bitwise_and(entries, self._contested, out=rests)
        entries ^= flags
        # High bits exceed `absent`, so the minimum turns every mismatch into `absent`.
        rows = np.minimum(entries, self._absent, out=entries).view(np.int64)
        # A key that is not in a contested slot may be one of those that lost it.
        unsure = np.flatnonzero((entries == self._absent) & (flags != 0))
        if len(unsure):
            rows[unsure] = gather(self._lost_rows, self._find_lost(gather(keys, unsure)))
        return rows


def _binary_search(sorted_keys: Integers, keys: Integers) -> Integers:
    """Return each key's place among the sorted keys, or their number if it is not there."""
    places = np.searchsorted(sorted_keys, keys)
    if len(sorted_keys):
        places[sorted_keys.take(places, mode="clip") != keys] = len(sorted_keys)
    return places
