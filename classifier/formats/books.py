"""A book, cut into its chapters."""

from collections.abc import Iterator, Mapping
from io import StringIO
from itertools import accumulate
from typing import NamedTuple

from classifier.common.messages import Message, StudyMessage
from classifier.formats.options import ReadOptions
from classifier.structure.headings import Heading, find_headings, heading_text, missing_numbers

CHAPTER_COLUMN = "chapter"  # a kept column, with each chapter's number
MATTER = 0  # the number of a preface, a table of contents, an afterword and the like
_MAX_TITLE_LENGTH = 30


class Chapter(NamedTuple):
    number: int  # from 1, or MATTER
    heading: str
    text: str  # without the heading
    line: int  # of the heading, from 1
    start: int  # of the heading's line, in the book's text
    end: int


def chapters_of(
    text: str, outline: Mapping[int, int], options: ReadOptions
) -> tuple[list[Chapter], list[Message]]:
    """They cover the whole text. Also gives what the user should check."""
    lines = StringIO(text, newline="").readlines()
    add, drop = (
        list(filter(str.strip, each.splitlines())) for each in (options.add_headings, options.drop_headings)
    )
    headings = find_headings(lines, outline, add=add, drop=drop)
    if all(each.is_matter for each in headings):
        return [Chapter(1, "", _tidy(text), 1, 0, len(text))], [Message(StudyMessage.NO_HEADINGS)]
    missing = missing_numbers(headings)[:20]
    notices = (
        [Message(StudyMessage.MISSING_CHAPTERS, numbers=", ".join(map(str, missing)))] if missing else []
    )
    return list(_cut(text, lines, headings)), notices


def _cut(text: str, lines: list[str], headings: list[Heading]) -> Iterator[Chapter]:
    starts, number = [0, *accumulate(map(len, lines))], 0
    if front := text[: starts[headings[0].line]].strip():
        first, *rest = front.splitlines()
        title = heading_text(first) if rest and len(first) <= _MAX_TITLE_LENGTH else ""
        yield Chapter(MATTER, title, _tidy(front[len(first) * bool(title) :]), 1, 0, starts[headings[0].line])
    opening: list[Heading] = []  # A heading with no text of its own goes with the next, as its first line.
    for each, stop in zip(headings, [*(each.line for each in headings[1:]), len(lines)], strict=True):
        opening.append(each)
        if text[starts[each.line + 1] : starts[stop]].strip() or stop == len(lines):
            number += not each.is_matter
            head = each if each.number is not None or each.is_matter else opening[0]
            start, end = starts[opening[0].line], starts[stop]
            body = _tidy(text[start : starts[head.line]] + text[starts[head.line + 1] : end]) or head.text
            yield Chapter(MATTER if each.is_matter else number, head.text, body, head.line + 1, start, end)
            opening = []


def _tidy(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n").strip()
