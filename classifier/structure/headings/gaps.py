"""Notices the chapters that seem to be missing, and offers the places where they may begin."""

import re
from collections.abc import Container, Iterator
from itertools import islice, pairwise
from statistics import median, mode
from typing import NamedTuple

from classifier.common.messages import Message, StudyMessage
from classifier.structure.headings.heading import Heading, Rank
from classifier.structure.headings.lines import SENTENCE_MARK, BookLines
from classifier.structure.headings.numerals import NUMBER, number_of
from classifier.structure.headings.places import MAX_OFFERED, heading_at, is_above_its_like, offer
from classifier.structure.headings.shapes import numbered_heading, possible_heading

_MAX_LISTED_NUMBERS = 20
_MAX_SEARCHED_GAPS = 10
_MAX_TITLE_LENGTH = 40
_MAX_BEFORE_NUMBER = 3  # characters, such as a mistyped 第
_MIN_CHAPTERS_TO_COMPARE = 5
_LONG_LAST_CHAPTER = 1.8  # times the median
_MARKED_NUMBER = re.compile(rf"[第弟卷]?[ \u3000]?{NUMBER}[ \u3000]?(?P<unit>[回囘章节節卷篇则則出折话話])?")
_TO_BE_CONTINUED = re.compile(r"下回分解\W{0,5}$")


class _Gap(NamedTuple):
    numbers: range
    lines: range  # where their headings would stand


def gap_notices(book: BookLines, headings: list[Heading], dropped_lines: Container[int]) -> list[Message]:
    chapters = [heading for heading in headings if heading.is_chapter and heading.shape != "extra"]
    shape = mode([heading.shape for heading in chapters if heading.number is not None] or [""])
    numbered = [
        (place, heading.number, heading)
        for place, heading in enumerate(chapters)
        if heading.number is not None and heading.shape == shape
    ]
    if 2 * len(numbered) <= len(chapters):
        return []
    taken = {heading.line for heading in headings}

    def offers(gap: _Gap, *, or_any_title: bool = True) -> list[Message]:
        lines = [line for line in gap.lines if line not in taken and line not in dropped_lines]
        marked = _numbered_places(book, gap.numbers, lines)
        places = list(islice((place for place in marked if not is_above_its_like(place, book)), MAX_OFFERED))
        if not places and or_any_title:
            places = list(islice(_titles(book, lines), MAX_OFFERED))
        return [offer(place, book) for place in places]

    notices = []
    # A chapter with no number of this shape, such as one that the user added, stands for a missing number.
    count_before, first_number, first = numbered[0]
    if first_number - count_before > 1:
        notices.append(Message(StudyMessage.MISSING_FIRST_CHAPTER, heading=first.text))
        notices += offers(_Gap(range(1, first_number), range(first.line)), or_any_title=first_number == 2)

    gaps = []
    for (place, number, heading), (next_place, next_number, following) in pairwise(numbered):
        start = number + 1 if next_number >= number else 1  # A new part may count from 1 again.
        if next_number - start >= next_place - place:
            gaps.append(_Gap(range(start, next_number), range(heading.line + 1, following.line)))
    if gaps:
        missing = islice((number for gap in gaps for number in gap.numbers), _MAX_LISTED_NUMBERS)
        notices.append(Message(StudyMessage.MISSING_CHAPTERS, numbers=", ".join(map(str, missing))))
        notices += [notice for gap in gaps[:_MAX_SEARCHED_GAPS] for notice in offers(gap)]

    _, last_number, last = numbered[-1]
    if last is chapters[-1]:
        stop = next((heading.line for heading in headings if heading.line > last.line), len(book.raw))
        gap = _Gap(range(last_number + 1, last_number + 2), range(last.line + 1, stop))
        was_dropped = any(line in dropped_lines for line in gap.lines)
        seems_missing = not was_dropped and _seems_unfinished(book, chapters, gap)
        places = offers(gap, or_any_title=seems_missing)
        if places or seems_missing:
            notices += [Message(StudyMessage.MISSING_LAST_CHAPTER, heading=last.text), *places]
    return notices


def _seems_unfinished(book: BookLines, chapters: list[Heading], gap: _Gap) -> bool:
    """Say whether the last chapter promises another, or the contents do, or it is long enough for two."""
    if any(_TO_BE_CONTINUED.search(book.texts[line][-10:]) for line in gap.lines):
        return True
    counts_again = any((b.number or 0) < (a.number or 0) for a, b in pairwise(chapters))
    entries = (possible_heading(line, book.texts[line]) for line in range(chapters[0].line))
    if not counts_again and any(
        entry and entry.shape == chapters[-1].shape and entry.number == gap.numbers.start for entry in entries
    ):
        return True
    if len(chapters) < _MIN_CHAPTERS_TO_COMPARE:
        return False
    others = book.sizes_under(chapters)[:-1]
    return book.size(gap.lines.start, gap.lines.stop) > max(_LONG_LAST_CHAPTER * median(others), *others)


def _numbered_places(book: BookLines, numbers: range, lines: list[int]) -> Iterator[Heading]:
    """Yield the places that have one of the numbers: as 第七回 between sentences, or in a short title."""
    for line in lines:
        raw = book.raw[line]
        indent = len(raw) - len(raw.lstrip())
        for found in _MARKED_NUMBER.finditer(raw):
            number = number_of(found["number"])
            if number is None or number not in numbers:
                continue
            opens_line = found.start() - indent <= _MAX_BEFORE_NUMBER
            is_marked = found[0].startswith("卷") or (found[0].startswith(("第", "弟")) and found["unit"])
            if opens_line and _is_title(book.texts[line]) and _may_open_title(raw, found):
                yield heading_at(book, line, 0, found.end())
            elif is_marked and not raw[max(0, found.start() - 1) : found.start()].isalnum():
                yield heading_at(book, line, found.start(), found.start() + len(found[0].rstrip()))
            else:
                continue
            break


def _may_open_title(raw: str, number: re.Match[str]) -> bool:
    """Say whether the number is a heading's, and not part of a word or a verse's 其二."""
    if raw[: number.start()].strip().endswith("其"):
        return False
    heading = possible_heading(0, raw.strip())
    if heading and heading.rank is Rank.ITEM:
        return False
    return bool(number["unit"]) or number[0].startswith(("第", "弟", "卷"))


def _titles(book: BookLines, lines: list[int]) -> Iterator[Heading]:
    """Yield the short lines that stand above a paragraph."""
    filled = [line for line in lines if book.texts[line]]
    for line, below in pairwise(filled):
        text = book.texts[line]
        is_above_paragraph = _is_title(text) and text[-1] not in "：:”」" and not _is_title(book.texts[below])
        if is_above_paragraph and not numbered_heading(line, text):
            yield Heading(line, text)


def _is_title(text: str) -> bool:
    return len(text) <= _MAX_TITLE_LENGTH and not SENTENCE_MARK.search(text)
