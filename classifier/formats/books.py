"""A book, cut into its chapters."""

from collections.abc import Iterator, Mapping
from io import StringIO
from itertools import accumulate
from typing import NamedTuple

from classifier.common.messages import Message, StudyMessage
from classifier.formats.files.text_file import with_line_feeds
from classifier.formats.options import ReadOptions
from classifier.structure.headings import Heading, find_headings, heading_text, missing_numbers

CHAPTER_COLUMN = "chapter"  # a kept column, with each chapter's number
MATTER = 0  # the number of a preface, a table of contents, an afterword and the like
_MAX_TITLE_LENGTH = 30
_MAX_LISTED_NUMBERS = 20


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
    """Return chapters that cover the whole text, and notices of what the user should check."""
    lines = StringIO(text, newline="").readlines()
    headings = find_headings(
        lines, outline, add=_filled_lines(options.add_headings), drop=_filled_lines(options.drop_headings)
    )
    if all(heading.is_matter for heading in headings):
        whole = Chapter(number=1, heading="", text=_tidy(text), line=1, start=0, end=len(text))
        return [whole], [Message(StudyMessage.NO_HEADINGS)]
    notices = []
    missing = missing_numbers(headings)[:_MAX_LISTED_NUMBERS]
    if missing:
        notices.append(Message(StudyMessage.MISSING_CHAPTERS, numbers=", ".join(map(str, missing))))
    return list(_cut(text, lines, headings)), notices


def _filled_lines(text: str) -> list[str]:
    return [line for line in text.splitlines() if line.strip()]


def _cut(text: str, lines: list[str], headings: list[Heading]) -> Iterator[Chapter]:
    line_starts = [0, *accumulate(map(len, lines))]
    front = text[: line_starts[headings[0].line]]
    if front.strip():
        yield _front_matter(front)
    stop_lines = [*(heading.line for heading in headings[1:]), len(lines)]
    chapter_count = 0
    opening = None  # A heading with no text of its own goes with the next, as its first line.
    for heading, stop_line in zip(headings, stop_lines, strict=True):
        if opening is None:
            opening = heading
        end = line_starts[stop_line]
        has_text = bool(text[line_starts[heading.line + 1] : end].strip())
        if not has_text and stop_line != len(lines):
            continue
        if not heading.is_matter:
            chapter_count += 1
        number = MATTER if heading.is_matter else chapter_count
        title = heading if heading.number is not None or heading.is_matter else opening
        start = line_starts[opening.line]
        body = _tidy(text[start : line_starts[title.line]] + text[line_starts[title.line + 1] : end])
        yield Chapter(number, title.text, body or title.text, title.line + 1, start, end)
        opening = None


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
