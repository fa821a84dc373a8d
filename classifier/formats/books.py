"""A book, cut into its chapters."""

from collections.abc import Iterator, Mapping
from itertools import accumulate
from typing import NamedTuple

from classifier.common.messages import Message, StudyMessage
from classifier.formats.files.text_file import with_line_feeds
from classifier.formats.options import ReadOptions
from classifier.structure.headings import BookLines, Heading, find_headings, heading_text
from classifier.structure.headings.corrections import Corrections
from classifier.structure.headings.gaps import gap_notices

CHAPTER_COLUMN = "chapter"  # a kept column, with each chapter's number
MATTER = 0  # the number of a preface, a table of contents, an afterword and the like
_MAX_TITLE_LENGTH = 30


class Chapter(NamedTuple):
    number: int  # its position from 1, whatever its heading says, or MATTER
    heading: str
    text: str  # without the heading
    line: int  # of the heading, from 1
    start: int  # of the heading's line, in the book's text
    end: int


def chapters_of(
    text: str, outline: Mapping[int, int], options: ReadOptions
) -> tuple[list[Chapter], list[Message]]:
    """Return chapters that cover the whole text, and notices of what the user should check."""
    book = BookLines(text)
    corrections = Corrections(book, find_headings(book, outline))
    corrections.add(_filled_lines(options.add_headings))
    corrections.drop(_filled_lines(options.drop_headings))
    headings = corrections.headings()
    if not any(heading.is_chapter for heading in headings):
        whole = Chapter(number=1, heading="", text=_tidy(text), line=1, start=0, end=len(text))
        return [whole], [*corrections.notices, Message(StudyMessage.NO_HEADINGS)]
    notices = [*corrections.notices, *gap_notices(book, headings, corrections.dropped_lines)]
    return list(_cut(text, book.raw, headings)), notices


def _filled_lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


class _PlacedHeading(NamedTuple):
    heading: Heading
    start: int  # in the book's text
    end: int


def _placed(lines: list[str], headings: list[Heading]) -> Iterator[_PlacedHeading]:
    line_starts = [0, *accumulate(map(len, lines))]
    for heading in headings:
        start, end = heading.span or (0, len(lines[heading.line]))
        yield _PlacedHeading(heading, line_starts[heading.line] + start, line_starts[heading.line] + end)


def _cut(text: str, lines: list[str], headings: list[Heading]) -> Iterator[Chapter]:
    placed = list(_placed(lines, headings))
    front = text[: placed[0].start]
    if front.strip():
        yield _front_matter(front)
    ends = [*(following.start for following in placed[1:]), len(text)]
    chapter_count = 0
    waiting = []  # A part's heading, or one with no text of its own, goes with the next as its first line.
    for current, end in zip(placed, ends, strict=True):
        waiting.append(current)
        has_text = bool(text[current.end : end].strip())
        if (current.heading.joins_next or not has_text) and current is not placed[-1]:
            continue
        title = current
        if current.heading.number is None and not current.heading.is_matter:
            title = next((earlier for earlier in waiting if earlier.heading.is_chapter), current)
        if not current.heading.is_matter:
            chapter_count += 1
        number = MATTER if current.heading.is_matter else chapter_count
        start = waiting[0].start
        body = _tidy(text[start : title.start] + text[title.end : end])
        heading = title.heading
        yield Chapter(number, heading.text, body or heading.text, heading.line + 1, start, end)
        waiting = []


def _front_matter(text: str) -> Chapter:
    """Return what stands before the first heading, with its first line as the title if that is short."""
    body = text.strip()
    first_line, *other_lines = body.splitlines()
    title = heading_text(first_line) if other_lines and len(first_line) <= _MAX_TITLE_LENGTH else ""
    if title:
        body = body.removeprefix(first_line)
    return Chapter(MATTER, title, _tidy(body), line=1, start=0, end=len(text))


def _tidy(text: str) -> str:
    return with_line_feeds(text).strip()
