"""What every study reads: texts in order, each in a chapter of a work."""

from collections.abc import Iterable, Iterator
from math import inf
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from classifier.common.chunking import chunks
from classifier.engine.arrays import Flags, Integers
from classifier.engine.text.batch import Batch
from classifier.engine.text.normalise import Kind

MAX_CHAPTERS = 2_000
MAX_WORKS = 200
OTHERS = "…"  # the name of all the works, or of all a work's chapters, past those limits
_CHUNK_CHARACTERS = 250_000


class ChapterPlace(Struct, frozen=True):
    work: str
    heading: str
    number: int  # from 1 in its work; 0 for front matter
    key: int = 0  # what opens it: its first row, or its place in an upload
    is_ordered: bool = True  # or else its number only tells it apart, as with a table's documents


class Passage(NamedTuple):
    place: int  # in `Contents.places`
    text: str
    key: int = 0


class Contents:
    """The chapters that have been met. Texts with the same work, heading and number are one chapter."""

    def __init__(self, *, is_bounded: bool = True) -> None:
        self._max_works = MAX_WORKS if is_bounded else inf
        self._max_chapters = MAX_CHAPTERS if is_bounded else inf
        self.places: list[ChapterPlace] = []
        self.is_cut = False
        self._known: dict[tuple[str, str, int | None], int] = {}
        self._last_numbers: dict[str, int] = {}

    def place_of(self, work: str, heading: str, number: int | None, key: int) -> int:
        """Return the chapter's index in `places`, adding it if it is new. Past a limit it joins OTHERS."""
        known = self._known.get((work, heading, number))
        if known is not None:
            return known
        is_ordered = number is not None
        is_extra_work = work not in self._last_numbers and len(self._last_numbers) >= self._max_works
        if is_extra_work:
            work = OTHERS
        if is_extra_work or len(self.places) >= self._max_chapters:
            heading = OTHERS
            number = None
            self.is_cut = True
        if (work, heading, number) not in self._known:
            last = self._last_numbers.get(work, 0)
            self._known[work, heading, number] = len(self.places)
            own_number = last + 1 if number is None else number
            self.places.append(ChapterPlace(work, heading, own_number, key, is_ordered and work != OTHERS))
            self._last_numbers[work] = max(last, self.places[-1].number)
        return self._known[work, heading, number]

    def works(self) -> dict[str, list[int]]:
        """Return each work's indexes in `places`, in the order of their numbers, without its front matter."""
        works: dict[str, list[int]] = {place.work: [] for place in self.places if place.number}
        for index in sorted(range(len(self.places)), key=lambda index: self.places[index].number):
            if self.places[index].number:
                works[self.places[index].work].append(index)
        return works


def ordered_works(places: Iterable[ChapterPlace]) -> set[str]:
    """Return the works that have numbered chapters. Nothing may be plotted or split along any other."""
    return {place.work for place in places if place.is_ordered}


def in_chunks(passages: Iterable[Passage], characters: int = _CHUNK_CHARACTERS) -> Iterator[list[Passage]]:
    return chunks(passages, attrgetter("text"), characters=characters)


def is_counted(kinds: np.ndarray) -> Flags:
    """Say which positions count as characters, which is all but white space."""
    return kinds != Kind.SPACE


def character_counts(batch: Batch) -> Integers:
    return batch.totals(is_counted(batch.kinds)[: batch.bounds[-1]], np.int64)
