"""Character n-grams as integers: up to three 21-bit code points, packed from the left."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from classifier.engine.arrays import Flags, Integers
from classifier.engine.normalise import Batch, Kind, character_tables

MAX_ORDER = 3
BITS = 21
SHIFTS = (2 * BITS, BITS, 0)

# Whatever separates runs of text becomes this one symbol, so the choice of punctuation is never evidence.
BOUNDARY = 1
BOUNDARY_SIGN = "│"


@cache
def _symbol_table(lowest: Kind) -> NDArray[np.uint32]:
    folds, kinds = character_tables()
    return np.where(kinds >= lowest, folds, BOUNDARY).astype(np.uint32)


def symbols(batch: Batch, lowest: Kind) -> Integers:
    """The batch's folded code points, with BOUNDARY for every character of a kind below `lowest`."""
    return _symbol_table(lowest).take(batch.points).astype(np.int64)


def find_grams(
    sequence: Integers, orders: Sequence[int], *, edges: bool
) -> Iterator[tuple[int, Integers, Integers]]:
    """For each order: the order, its n-grams' keys, and their ascending positions.

    No n-gram crosses a boundary. With `edges`, one may begin or end on it, as in 也│.
    """
    inside = sequence != BOUNDARY
    keys = sequence << SHIFTS[0]
    whole = inside
    for order in range(1, max(orders, default=0) + 1):
        if order > 1:
            keys = keys[:-1] | (sequence[order - 1 :] << SHIFTS[order - 1])
            if not edges:
                whole = whole[:-1] & inside[order - 1 :]
            else:
                whole = inside[:-1] | inside[1:] if order == 2 else inside[1:-1]
        if order in orders:
            positions = np.flatnonzero(whole)
            yield order, keys.take(positions), positions


def unpack(keys: Integers) -> Integers:
    """Code points, shape (3, n), with 0 after the end of a short n-gram."""
    return np.stack([(keys >> shift) & (2**BITS - 1) for shift in SHIFTS])


def pack(points: NDArray) -> Integers:
    first, second, third = points.astype(np.int64)
    return first << SHIFTS[0] | second << SHIFTS[1] | third


def gram_text(key: int) -> str:
    points = ((key >> shift) & (2**BITS - 1) for shift in SHIFTS)
    return "".join(BOUNDARY_SIGN if point == BOUNDARY else chr(point) for point in points if point)


def contain(keys: Integers, text: str) -> Flags:
    """Which n-grams hold `text`, written as `gram_text` writes it."""
    wanted = 0
    for character in text[:MAX_ORDER]:
        wanted = wanted << BITS | (BOUNDARY if character == BOUNDARY_SIGN else ord(character))
    found = np.zeros(len(keys), bool)
    for shift in range(MAX_ORDER - len(text) + 1):
        found |= (keys >> shift * BITS) & (2 ** (BITS * len(text)) - 1) == wanted
    return found
