"""Folds width, case and script by table. The length is kept, so spans point into the original."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from classifier.engine.arrays import Integers

TABLE_PATH = Path(__file__).with_name("characters.npz")

# Keeps a batch's working arrays inside the processor's cache.
BATCH_CHARACTERS = 32_768


class Kind(IntEnum):
    SPACE = 0
    PUNCTUATION = 1
    DIGIT = 2
    LETTER = 3
    HAN = 4


@cache
def character_tables() -> tuple[NDArray[np.uint32], NDArray[np.uint8]]:
    """For every code point: what it folds to, and its Kind."""
    with np.load(TABLE_PATH) as stored:
        kinds, (sources, targets) = stored["kinds"], stored["folds"]
    folds = np.arange(len(kinds), dtype=np.uint32)
    folds[sources] = targets
    return folds, kinds


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def as_text(points: NDArray[np.uint32]) -> str:
    return points.astype("<u4", copy=False).tobytes().decode("utf-32-le", "surrogatepass")


def normalise(text: str) -> str:
    return as_text(character_tables()[0].take(code_points(text)))


class Batch:
    """Texts laid end to end as code points, each after a line break, with one more at the end.

    Text i owns positions bounds[i] to bounds[i + 1], its leading line break included.
    """

    def __init__(self, texts: Sequence[str]) -> None:
        self.size = len(texts)
        self.points = code_points("\n".join(["", *texts, ""])).astype(np.int64)
        self.bounds = np.zeros(self.size + 1, np.int64)
        np.cumsum(np.fromiter(map(len, texts), np.int64, self.size) + 1, out=self.bounds[1:])

    @cached_property
    def kinds(self) -> NDArray[np.uint8]:
        return character_tables()[1].take(self.points)

    @cached_property
    def folded(self) -> str:
        return as_text(character_tables()[0].take(self.points))

    def owners(self, positions: Integers) -> Integers:
        """The text that each position lies in."""
        return np.repeat(np.arange(self.size), np.diff(self.bounds)).take(positions)


def batches(texts: Sequence[str], characters: int = BATCH_CHARACTERS) -> Iterator[Batch]:
    ends = np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts)) + 1)
    start = 0
    while start < len(texts):
        stop = int(np.searchsorted(ends, ends[start] + characters))
        yield Batch(texts[start:stop])
        start = stop
