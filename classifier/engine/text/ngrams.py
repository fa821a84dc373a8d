"""Character n-grams as integers: up to three 21-bit code points, packed from the left."""

from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray

from classifier.engine.arrays import Flags, Integers, gather
from classifier.engine.text.normalise import Kind, character_tables

MAX_ORDER = 3
BITS = 21
SHIFTS = (2 * BITS, BITS, 0)

# Whatever separates runs of text becomes this one symbol, so the choice of punctuation is never evidence.
BOUNDARY = 1
BOUNDARY_SIGN = "│"


@cache
def _symbol_table(kept: frozenset[Kind]) -> Integers:
    folds, kinds = character_tables()
    is_kept = np.isin(np.arange(len(Kind)), list(kept)).take(kinds)
    is_kept[ord(BOUNDARY_SIGN)] = False
    return np.where(is_kept, folds, BOUNDARY).astype(np.int64)


def windows(points: Integers, kept: frozenset[Kind]) -> Integers:
    """At each position but the last, the key of the three symbols that start there."""
    line = np.append(gather(_symbol_table(kept), points), BOUNDARY)
    return pack((line[:-2], line[1:-1], line[2:]))


def prefixes(keys: Integers, order: int) -> Integers:
    """Each n-gram cut to its first `order` characters. Sorted keys stay sorted."""
    return keys & (-1 << SHIFTS[order - 1])


def orders(keys: Integers) -> NDArray[np.int8]:
    return np.int8(1) + (prefixes(keys, 1) != keys) + (prefixes(keys, 2) != keys)


def first_symbols(keys: Integers) -> Integers:
    return keys >> SHIFTS[0]


def are_features(keys: Integers, *, edges: bool) -> Flags:
    """No n-gram crosses a boundary. With `edges`, one may begin or end on it, as 也│ does."""
    first, second, third = (symbol == BOUNDARY for symbol in symbols(keys))
    if not edges:
        return ~(first | second | third)
    is_single = prefixes(keys, 1) == keys
    is_triple = prefixes(keys, 2) != keys
    return ~((first & (second | is_single)) | (second & is_triple))


def symbols(keys: Integers) -> Iterator[Integers]:
    return ((keys >> shift) & (2**BITS - 1) for shift in SHIFTS)


def unpack(keys: Integers) -> NDArray[np.uint32]:
    """Code points, shape (3, n), with 0 after the end of a short n-gram."""
    return np.stack(list(symbols(keys)), dtype=np.uint32, casting="unsafe")


def pack(points: Iterable[NDArray]) -> Integers:
    """The inverse of `unpack`."""
    first, second, third = points
    keys = first.astype(np.int64)
    for following in (second, third):
        keys <<= BITS
        keys |= following
    return keys


def ngram_text(key: int) -> str:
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
