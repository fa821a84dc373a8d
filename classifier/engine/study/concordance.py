"""Finds a word, phrase or pattern in its contexts, and counts where it is and what stands beside it."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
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
from classifier.engine.arrays import as_spans, covered
from classifier.engine.study.keyness import PER
from classifier.engine.study.passages import Contents, Passage, character_counts, in_chunks
from classifier.engine.text import patterns
from classifier.engine.text.batch import Batch
from classifier.engine.text.normalise import Kind, character_tables, code_points, normalise
from classifier.engine.text.pattern_syntax import to_re2
from classifier.engine.text.sentences import Span

Order = Literal["text", "left", "right"]
Mode = Literal["either", "exact", "pattern"]
CONTEXT, WINDOW, MAX_LENGTH = 20, 4, 200
COLLOCATES, MIN_COLLOCATIONS = 100, 3
BIN = 250  # characters, for the dispersion plot
_SPELLED_CHARACTERS = 4
_PATTERN_WINDOW = 2_000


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
    mode: Mode = "either"  # script, and either case

    def __post_init__(self) -> None:
        if not self.text.strip() or len(self.text) > MAX_LENGTH or "\n" in self.text:
            raise InputError(StudyMessage.QUERY_TOO_LONG, limit=MAX_LENGTH)
        self._expression  # noqa: B018  # A bad pattern is refused now.

    @cached_property
    def _expression(self) -> Any:
        if self.mode == "pattern":
            return patterns.compiled(to_re2(self.text))
        return re.compile(re.escape(self.text if self.mode == "exact" else normalise(self.text)))

    def spellings(self) -> list[list[str]]:
        """A hit holds one of each list, so that a database can pass over other rows."""
        if self.mode != "either":
            return [[self.text]] if self.mode == "exact" else []
        folds, points = character_tables()[0], code_points(normalise(self.text[:_SPELLED_CHARACTERS]))
        return sorted((list(map(chr, np.flatnonzero(folds == point))) for point in points), key=len)

    def spans(self, text: str, folded: str) -> Iterator[Span]:
        """They do not overlap, and none crosses a line break."""
        if self.mode != "pattern":
            return (
                each.span() for each in self._expression.finditer(text if self.mode == "exact" else folded)
            )
        return self._pattern_spans(folded)

    def _pattern_spans(self, text: str) -> Iterator[Span]:
        """A search may read to the end before the next begins, so a long line is searched in parts."""
        for part in re.finditer(
            rf"[^\n]{{1,{_PATTERN_WINDOW}}}(?:$|(?<=[。.!?]))|[^\n]{{1,{_PATTERN_WINDOW}}}", text, re.M
        ):
            for each in self._expression.finditer(part[0].encode(errors="replace").decode()):
                if each.end() > each.start():
                    yield part.start() + each.start(), part.start() + each.end()


def hits(query: Query, passages: Iterable[Passage], context: int = CONTEXT) -> Iterator[Hit]:
    for chunk in in_chunks(passages, 50_000):
        text = "\n".join(each.text for each in chunk)
        bases = [0, *accumulate(len(each.text) + 1 for each in chunk)]
        for first, last in query.spans(text, normalise(text)):
            number = bisect_right(bases, first) - 1
            (place, own, key), start, end = chunk[number], first - bases[number], last - bases[number]
            yield Hit(
                place,
                key,
                start,
                end,
                own[max(start - context, 0) : start],
                own[start:end],
                own[end : end + context],
            )


def first_hits(found: Iterable[Hit], order: Order, count: int) -> list[Hit]:
    """Neighbours are sorted outwards from the hit.

    GB 18030 has the common characters in the order of pinyin.
    """
    if order == "text":
        return list(islice(found, count))
    return nsmallest(
        count,
        found,
        key=lambda hit: normalise(hit.left[:-7:-1] if order == "left" else hit.right[:6]).encode(
            "gb18030", "replace"
        ),
    )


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
    dispersion: dict[str, list[float]]  # how far through each work its hits are, from 0 to 1
    collocates: list[Collocate]


class _Neighbours:
    def __init__(self) -> None:
        self.everywhere, self.left, self.right, self.near = np.zeros((4, 0x40000), np.int64)

    def add(self, batch: Batch, starts: np.ndarray, ends: np.ndarray) -> None:
        """A character counts once however many hits it is near, and not across a line break."""
        points, size = code_points(batch.folded), len(batch.points)
        is_free = (batch.kinds == Kind.HAN) & (points < len(self.near)) & ~covered(starts, ends, size)
        breaks = np.flatnonzero(points == ord("\n"))
        following = np.searchsorted(breaks, starts)
        left = covered(np.maximum(starts - WINDOW, breaks[following - 1]), starts, size)
        right = covered(ends, np.minimum(ends + WINDOW, breaks[following]), size)
        for counts, where in (
            (self.everywhere, True),
            (self.left, left),
            (self.right, right),
            (self.near, left | right),
        ):
            counts += np.bincount(points[is_free & where], minlength=len(counts))

    def collocates(self) -> list[Collocate]:
        """Dunning's log-likelihood, for the 2 × 2 table of near or not, and this character or another."""
        found = np.flatnonzero(self.near >= MIN_COLLOCATIONS)
        near, anywhere, size, total = (
            self.near[found],
            self.everywhere[found],
            self.near.sum(),
            self.everywhere.sum(),
        )
        observed = np.array([near, size - near, anywhere - near, total - size - anywhere + near], float)
        expected = np.array(
            [rows * columns for rows in (size, total - size) for columns in (anywhere, total - anywhere)]
        ) / max(total, 1)
        scores = 2 * (xlogy(observed, observed) - xlogy(observed, expected)).sum(axis=0)
        best = [n for n in np.argsort(-scores, kind="stable").tolist() if near[n] > expected[0, n]][
            :COLLOCATES
        ]
        return [
            Collocate(
                chr(found[n]),
                int(self.left[found[n]]),
                int(self.right[found[n]]),
                round(float(expected[0, n]), 2),
                round(float(scores[n]), 2),
            )
            for n in best
        ]


def distribution(query: Query, passages: Iterable[Passage], contents: Contents) -> Distribution:
    sizes, counts, neighbours = Counter[int](), Counter[int](), _Neighbours()
    bins = defaultdict[int, set[int]](set)
    for chunk in in_chunks(passages):
        batch = Batch([each.text for each in chunk])
        starts, ends = as_spans(
            list(query.spans("\n".join(["", *(each.text for each in chunk), ""]), batch.folded))
        )
        neighbours.add(batch, starts, ends)
        own_sizes, before = character_counts(batch), []
        for passage, size in zip(chunk, own_sizes.tolist(), strict=True):
            before.append(sizes[passage.place])
            sizes[passage.place] += size
        owners = np.searchsorted(batch.bounds, starts) - 1
        offsets = np.take(before, owners) + np.minimum(starts - batch.bounds[owners], own_sizes[owners] - 1)
        places = np.take([each.place for each in chunk], owners).tolist()
        counts.update(places)
        for place, number in zip(places, (offsets // BIN).tolist(), strict=True):
            bins[place].add(number)
    return _summed(contents, sizes, counts, bins, neighbours.collocates())


def _summed(
    contents: Contents,
    sizes: Counter[int],
    counts: Counter[int],
    bins: dict[int, set[int]],
    collocates: list[Collocate],
) -> Distribution:
    def rate(work: str, heading: str | None, number: int | None, members: list[int]) -> Rate:
        size, count = (sum(each[member] for member in members) for each in (sizes, counts))
        return Rate(
            work,
            heading,
            number,
            contents.places[members[0]].key,
            size,
            count,
            round(PER * count / max(size, 1), 4),
        )

    works, places = defaultdict[str, list[int]](list), contents.places
    for member, place in enumerate(places):
        works[place.work].append(member)
    dispersion = {}
    for work, members in works.items():
        *starts, total = accumulate((sizes[member] for member in members), initial=0)
        found = (
            start + BIN * each
            for member, start in zip(members, starts, strict=True)
            for each in bins.get(member, ())
        )
        dispersion[work] = sorted({round(each / max(total, 1), 3) for each in found})
    chapters = [
        rate(work, places[n].heading, places[n].number, [n])
        for work, members in works.items()
        for n in members
    ]
    whole = [rate(work, None, None, members) for work, members in works.items()]
    return Distribution(counts.total(), sizes.total(), whole, chapters, dispersion, collocates)
