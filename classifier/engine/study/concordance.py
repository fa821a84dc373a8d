"""Finds a word, phrase or pattern in its contexts, and counts where it is and what stands beside it."""

import re
import time
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from heapq import nsmallest
from itertools import accumulate, islice
from typing import Any, Literal, NamedTuple

import numpy as np
from msgspec import Struct
from scipy.special import xlogy

from classifier.common.errors import InputError
from classifier.common.messages import StudyMessage
from classifier.common.surrogates import without_surrogates
from classifier.engine.arrays import as_spans, covered
from classifier.engine.study.keyness import PER
from classifier.engine.study.passages import (
    ChapterPlace,
    Contents,
    Passage,
    character_counts,
    in_chunks,
    ordered_works,
)
from classifier.engine.study.phrases import Phrase
from classifier.engine.study.tokens import word_spans
from classifier.engine.study.variant_forms import fold_for_search, search_folds
from classifier.engine.text import patterns
from classifier.engine.text.batch import Batch
from classifier.engine.text.normalise import Kind, code_points, normalise
from classifier.engine.text.pattern_syntax import to_re2
from classifier.engine.text.sentences import Span

Order = Literal["text", "left", "right"]
Mode = Literal["either", "exact", "word", "pattern"]
CONTEXT = 20  # characters that are shown on each side of a hit
WINDOW = 4  # characters on each side that count as near it
MAX_LENGTH = 200  # of a query
COLLOCATES = 100
MIN_COLLOCATIONS = 3
BIN = 250  # characters, for the dispersion plot
# A search takes time in proportion to the text, but at worst to the size of RE2's program as well. This
# size allows a gap such as .{0,500}, and a search that comes near the worst is stopped.
_MAX_PROGRAM_SIZE = 5_000
_SECONDS_TO_START = 1
_SECONDS_A_CHARACTER = 3e-6
_SECONDS_A_SEARCH = 5e-5
_SPELLED_CHARACTERS = 4
_SORTED_CHARACTERS = 6
_CODE_POINTS = 0x40000  # Every Han character is below this.
# Up to 2,000 characters of a line, ending with the line or a sentence if possible.
_LINE_PART = re.compile(r"[^\n]{1,2000}(?:$|(?<=[。.!?]))|[^\n]{1,2000}", re.MULTILINE)


class Hit(NamedTuple):
    place: int
    key: int
    start: int  # in its passage
    end: int
    left: str
    text: str
    right: str


@dataclass(frozen=True)
class Query:
    text: str
    mode: Mode = "either"  # All but "exact" match both scripts and both cases. A "word" is one of jieba's.

    def __post_init__(self) -> None:
        if not self.text.strip() or len(self.text) > MAX_LENGTH or "\n" in self.text:
            raise InputError(StudyMessage.QUERY_TOO_LONG, limit=MAX_LENGTH)
        self._expression  # noqa: B018  # A bad pattern is refused now.

    @cached_property
    def _expression(self) -> Any:
        if self.mode == "pattern":
            return patterns.compiled(to_re2(self.text), _MAX_PROGRAM_SIZE)
        return re.compile(re.escape(self.text))

    @cached_property
    def _phrase(self) -> Phrase:
        return Phrase(self.text)

    def spellings(self) -> list[list[str]]:
        """Return lists of strings. A hit holds one from each, so a database can pass over other rows."""
        if self.mode == "pattern":
            return []
        if self.mode == "exact":
            return [[self.text]]
        folds = search_folds()
        points = code_points(self._phrase.bare[:_SPELLED_CHARACTERS])
        return sorted((list(map(chr, np.flatnonzero(folds == point))) for point in points), key=len)

    def spans(self, texts: Sequence[str]) -> Iterable[Span]:
        """Return the hits' spans in the texts joined by line breaks.

        They do not overlap, and none crosses a line break.
        """
        if self.mode == "word":
            return word_spans(fold_for_search(self.text), texts)
        joined = "\n".join(texts)
        if self.mode == "pattern":
            return self._pattern_spans(normalise(joined))
        if self.mode == "exact":
            return (match.span() for match in self._expression.finditer(joined))
        return self._phrase.spans(joined)

    def _pattern_spans(self, text: str) -> list[Span]:
        """Search a long line in parts, because each search may read to the end of what it is given."""
        spans = []
        deadline = time.thread_time() + _SECONDS_TO_START
        for part in _LINE_PART.finditer(text):
            for match in self._expression.finditer(without_surrogates(part[0], "?")):
                deadline += _SECONDS_A_SEARCH
                if match.end() > match.start():
                    spans.append((part.start() + match.start(), part.start() + match.end()))
            deadline += _SECONDS_A_CHARACTER * len(part[0]) + _SECONDS_A_SEARCH
            if time.thread_time() > deadline:
                raise InputError(StudyMessage.PATTERN_TOO_SLOW)
        return spans


def hits(query: Query, passages: Iterable[Passage], context: int = CONTEXT) -> Iterator[Hit]:
    """Yield every hit in order, with `context` characters on each side."""
    for chunk in in_chunks(passages, 50_000):
        texts = [passage.text for passage in chunk]
        bases = [0, *accumulate(len(passage.text) + 1 for passage in chunk)]
        for first, last in query.spans(texts):
            number = bisect_right(bases, first) - 1
            place, text, key = chunk[number]
            start, end = first - bases[number], last - bases[number]
            left = text[max(start - context, 0) : start]
            right = text[end : end + context]
            yield Hit(place, key, start, end, left, text[start:end], right)


def first_hits(all_hits: Iterable[Hit], order: Order, count: int) -> list[Hit]:
    """Return the first hits in the text's order, or sorted by one side's characters, read outwards."""
    if order == "text":
        return list(islice(all_hits, count))

    def sort_key(hit: Hit) -> bytes:
        outwards = hit.left[::-1] if order == "left" else hit.right
        # GB 18030 has the common characters in the order of pinyin.
        return normalise(outwards[:_SORTED_CHARACTERS]).encode("gb18030", "replace")

    return nsmallest(count, all_hits, key=sort_key)


class Rate(Struct):
    work: str
    heading: str | None  # None for a whole work
    number: int | None
    key: int
    characters: int
    hits: int
    rate: float  # per 10,000 characters


class Collocate(Struct):
    character: str
    left: int
    right: int
    expected: float
    log_likelihood: float


class Distribution(Struct):
    hits: int
    characters: int
    works: list[Rate]
    chapters: list[Rate]
    dispersion: dict[str, list[float]]  # how far through each ordered work its hits are, from 0 to 1
    collocates: list[Collocate]


OnPassage = Callable[[Passage, int, int], None]  # It is given the hits and the characters.


class _Neighbours:
    """Counts, by code point, of the Han characters outside the hits: everywhere, and beside a hit."""

    def __init__(self) -> None:
        self.everywhere = np.zeros(_CODE_POINTS, np.int64)
        self.left = np.zeros(_CODE_POINTS, np.int64)
        self.right = np.zeros(_CODE_POINTS, np.int64)
        self.near = np.zeros(_CODE_POINTS, np.int64)  # on either side

    def add(self, batch: Batch, starts: np.ndarray, ends: np.ndarray) -> None:
        """Count each character once, however many hits it is near, and not across a line break."""
        points = code_points(batch.folded)
        size = len(points)
        is_counted = (batch.kinds == Kind.HAN) & (points < _CODE_POINTS) & ~covered(starts, ends, size)
        breaks = np.flatnonzero(points == ord("\n"))
        next_break = np.searchsorted(breaks, starts)
        is_left = covered(np.maximum(starts - WINDOW, breaks[next_break - 1]), starts, size)
        is_right = covered(ends, np.minimum(ends + WINDOW, breaks[next_break]), size)
        self.everywhere += np.bincount(points[is_counted], minlength=_CODE_POINTS)
        self.left += np.bincount(points[is_counted & is_left], minlength=_CODE_POINTS)
        self.right += np.bincount(points[is_counted & is_right], minlength=_CODE_POINTS)
        self.near += np.bincount(points[is_counted & (is_left | is_right)], minlength=_CODE_POINTS)

    def collocates(self) -> list[Collocate]:
        """Return the characters that are oftener near a hit than chance would have it, the strongest first.

        The strength is Dunning's log-likelihood, for the 2 × 2 table of near or far, and this character or
        another.
        """
        points = np.flatnonzero(self.near >= MIN_COLLOCATIONS)
        near, anywhere = self.near[points], self.everywhere[points]
        total = self.everywhere.sum()
        all_near = self.near.sum()
        all_far = total - all_near
        far = anywhere - near
        others = total - anywhere
        # Both have the shape (the table's four cells, characters).
        observed = np.array([near, all_near - near, far, all_far - far], float)
        expected = np.array([all_near * anywhere, all_near * others, all_far * anywhere, all_far * others])
        expected = expected / max(total, 1)
        scores = 2 * (xlogy(observed, observed) - xlogy(observed, expected)).sum(axis=0)
        expected_near = expected[0]
        ranked = np.argsort(-scores, kind="stable")
        attracted = ranked[near[ranked] > expected_near[ranked]]
        return [
            Collocate(
                character=chr(points[index]),
                left=int(self.left[points[index]]),
                right=int(self.right[points[index]]),
                expected=round(float(expected_near[index]), 2),
                log_likelihood=round(float(scores[index]), 2),
            )
            for index in attracted[:COLLOCATES].tolist()
        ]


class _ChapterTotals:
    """Each chapter's characters and hits, by its place in `Contents.places`."""

    def __init__(self, on_passage: OnPassage | None) -> None:
        self._on_passage = on_passage
        self.characters: Counter[int] = Counter()
        self.hits: Counter[int] = Counter()
        self._bins: dict[int, set[int]] = defaultdict(set)  # the stretches of BIN characters that have a hit

    def add(self, chunk: list[Passage], batch: Batch, starts: np.ndarray) -> None:
        """Count the passages that the batch was made of, and the hits that start at these positions."""
        sizes = character_counts(batch)
        characters_before = []  # in each passage's chapter
        for passage, size in zip(chunk, sizes.tolist(), strict=True):
            characters_before.append(self.characters[passage.place])
            self.characters[passage.place] += size
        owners = np.searchsorted(batch.bounds, starts) - 1
        in_passage = np.minimum(starts - batch.bounds[owners], sizes[owners] - 1)
        in_chapter = np.take(characters_before, owners) + in_passage
        places = np.take([passage.place for passage in chunk], owners).tolist()
        self.hits.update(places)
        for place, number in zip(places, (in_chapter // BIN).tolist(), strict=True):
            self._bins[place].add(number)
        if self._on_passage:
            counts = np.bincount(owners, minlength=len(chunk)).tolist()
            for passage, count, size in zip(chunk, counts, sizes.tolist(), strict=True):
                self._on_passage(passage, count, size)

    def rate(self, chapters: list[int], first: ChapterPlace, *, is_whole_work: bool) -> Rate:
        characters = sum(self.characters[chapter] for chapter in chapters)
        count = sum(self.hits[chapter] for chapter in chapters)
        return Rate(
            work=first.work,
            heading=None if is_whole_work else first.heading,
            number=None if is_whole_work else first.number,
            key=first.key,
            characters=characters,
            hits=count,
            rate=round(PER * count / max(characters, 1), 4),
        )

    def dispersion(self, chapters: list[int]) -> list[float]:
        """Return how far through these chapters the hits are, from 0 to 1."""
        offsets = []
        total = 0
        for chapter in chapters:
            offsets += [total + BIN * number for number in self._bins[chapter]]
            total += self.characters[chapter]
        return sorted({round(offset / max(total, 1), 3) for offset in offsets})


def distribution(
    query: Query, passages: Iterable[Passage], contents: Contents, on_passage: OnPassage | None = None
) -> Distribution:
    """Count the query's hits in each work and chapter, and the characters beside them."""
    totals = _ChapterTotals(on_passage)
    neighbours = _Neighbours()
    for chunk in in_chunks(passages):
        texts = [passage.text for passage in chunk]
        batch = Batch(texts)
        laid_out = ["", *texts, ""]  # as the batch has them
        starts, ends = as_spans(list(query.spans(laid_out)))
        neighbours.add(batch, starts, ends)
        totals.add(chunk, batch, starts)
    places = contents.places
    works: dict[str, list[int]] = defaultdict(list)
    for chapter in totals.characters:  # The contents may have chapters that were not searched.
        works[places[chapter].work].append(chapter)
    ordered = ordered_works(places)
    for work in ordered & works.keys():
        works[work].sort(key=lambda chapter: places[chapter].number)
    return Distribution(
        hits=totals.hits.total(),
        characters=totals.characters.total(),
        works=[totals.rate(chapters, places[chapters[0]], is_whole_work=True) for chapters in works.values()],
        chapters=[
            totals.rate([chapter], places[chapter], is_whole_work=False)
            for chapters in works.values()
            for chapter in chapters
        ],
        dispersion={work: totals.dispersion(chapters) for work, chapters in works.items() if work in ordered},
        collocates=neighbours.collocates(),
    )
