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
    """Return the symbol for each code point: its normalised form if its kind is kept, or else BOUNDARY."""
    folds, kinds = character_tables()
    is_kept = np.isin(np.arange(len(Kind)), list(kept)).take(kinds)
    is_kept[ord(BOUNDARY_SIGN)] = False
    return np.where(is_kept, folds, BOUNDARY).astype(np.int64)


def windows(points: Integers, kept: frozenset[Kind]) -> Integers:
    """Return, for each position but the last, the key of the three symbols that start there."""
    line = np.append(gather(_symbol_table(kept), points), BOUNDARY)
    return pack((line[:-2], line[1:-1], line[2:]))


def prefixes(keys: Integers, order: int) -> Integers:
    """Return each n-gram cut to its first `order` characters. Sorted keys stay sorted."""
    return keys & (-1 << SHIFTS[order - 1])


def orders(keys: Integers) -> NDArray[np.int8]:
    """Return each n-gram's length: 1, plus 1 for each cut that would shorten it."""
    return np.int8(1) + (prefixes(keys, 1) != keys) + (prefixes(keys, 2) != keys)


def first_symbols(keys: Integers) -> Integers:
    return keys >> SHIFTS[0]


def are_features(keys: Integers, *, edges: bool) -> Flags:
    """Say which n-grams can be features. None crosses a boundary, but with `edges` one may touch it: 也│."""
    first_is_edge, second_is_edge, third_is_edge = (symbol == BOUNDARY for symbol in symbols(keys))
    if not edges:
        return ~(first_is_edge | second_is_edge | third_is_edge)
    is_single = prefixes(keys, 1) == keys
    is_triple = prefixes(keys, 2) != keys
    has_no_text = first_is_edge & (second_is_edge | is_single)
    crosses = second_is_edge & is_triple
    return ~(has_no_text | crosses)


def symbols(keys: Integers) -> Iterator[Integers]:
    """Yield the first, second and third symbols of the n-grams."""
    return ((keys >> shift) & (2**BITS - 1) for shift in SHIFTS)


def unpack(keys: Integers) -> NDArray[np.uint32]:
    """Return code points of shape (3, n), with 0 after the end of a short n-gram."""
    return np.stack(list(symbols(keys)), dtype=np.uint32, casting="unsafe")


def pack(points: Iterable[NDArray]) -> Integers:
    """Return the keys for three rows of code points. This undoes `unpack`."""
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
    """Say which n-grams hold `text`, which is written as `ngram_text` writes it."""
    wanted = 0
    for character in text[:MAX_ORDER]:
        wanted = (wanted << BITS) | (BOUNDARY if character == BOUNDARY_SIGN else ord(character))
    holds_text = np.zeros(len(keys), bool)
    for symbols_after in range(MAX_ORDER - len(text) + 1):
        mask = 2 ** (BITS * len(text)) - 1
        holds_text |= ((keys >> (symbols_after * BITS)) & mask) == wanted
    return holds_text
