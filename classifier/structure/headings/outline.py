"""Chooses the chapters among the headings that a file itself marks."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import pairwise

from classifier.structure.headings.heading import Heading, Rank
from classifier.structure.headings.lines import MARKDOWN_MARK, MAX_HEADING_LENGTH, BookLines
from classifier.structure.headings.numerals import NUMBER
from classifier.structure.headings.series import MIN_PART_TEXT
from classifier.structure.headings.shapes import CHAPTER_UNITS, is_back_matter, is_matter, read_shape

_MAX_STATED_LENGTH = 10 * MAX_HEADING_LENGTH  # A longer line is a paragraph in a heading's style.
_PART_NAME = re.compile(r"[上中下内內外前后後][编編部卷篇册冊](?:\W.*)?")
# Matches what numbers a chapter's verses or points: 其一, （二）, 3, 1.1 背景.
_POINT = re.compile(rf"\W?[其之]?{NUMBER}\W?|又|其\w\W.*|\d+\.\d.*")


def stated_headings(book: BookLines, outline: Mapping[int, int]) -> list[Heading]:
    """Return the headings of the chapters' level, with the parts and the matter above it."""
    levels = {
        line: level
        for line, level in sorted({**outline, **dict(_markdown_levels(book))}.items())
        if 0 <= line < len(book.texts) and 0 < len(book.texts[line]) < _MAX_STATED_LENGTH
    }
    headings = [_stated(line, book.texts[line]) for line in levels]
    counts = Counter(levels[heading.line] for heading in headings if not heading.is_matter)
    repeated = sorted(level for level, count in counts.items() if count > 1)
    if not repeated:
        return []
    top = chosen = repeated[0]
    for lower in repeated[1:]:
        if not _are_parts(chosen, lower, headings, levels, book):
            break
        chosen = lower
    headings = [heading for heading in headings if levels[heading.line] <= chosen]
    found: list[Heading] = []
    in_back_matter = False
    for heading, following in zip(headings, [*headings[1:], None], strict=True):
        level = levels[heading.line]
        if level < chosen:
            in_back_matter = bool(found) and is_back_matter(heading.text)
        is_book_title = level < top and not found and not heading.is_matter
        if is_book_title or (level == chosen and in_back_matter):
            continue
        holds_next = following is not None and levels[following.line] > level and not heading.is_matter
        has_little_text = book.size_under(heading, following) < MIN_PART_TEXT
        found.append(heading._replace(joins_next=holds_next and has_little_text))
    return _with_flat_parts(found, book)


def _with_flat_parts(headings: list[Heading], book: BookLines) -> list[Heading]:
    """Return the headings with those marked as parts that have no text, though their level is a chapter's.

    Where every other heading has no text, each is the first line of a title instead.
    """
    is_empty = [size == 0 for size in book.sizes_under(headings)]
    are_few = 2 * sum(is_empty) < len(headings)
    marked = list(headings)
    for place, heading in enumerate(headings[:-1]):
        if is_empty[place] and (_names_part(heading) or (are_few and heading.rank is Rank.UNNUMBERED)):
            marked[place] = heading._replace(joins_next=True)
    return marked


def _names_part(heading: Heading) -> bool:
    return heading.rank is Rank.PART or bool(_PART_NAME.fullmatch(heading.text))


def _stated(line: int, text: str) -> Heading:
    heading = read_shape(line, text)
    if heading and heading.rank is not Rank.ITEM:
        return heading
    return Heading(line, text, Rank.MATTER) if is_matter(text) else heading or Heading(line, text)


def _are_parts(
    level: int, lower: int, headings: list[Heading], levels: Mapping[int, int], book: BookLines
) -> bool:
    """Say whether a level's headings only gather those of the lower level."""
    uppers = [heading for heading in headings if levels[heading.line] == level and not heading.is_matter]
    lowers = [heading for heading in headings if levels[heading.line] == lower]
    if _most([bool(_POINT.fullmatch(heading.text)) for heading in lowers]):
        return False
    if _most([heading.shape in CHAPTER_UNITS for heading in uppers]):
        return False
    if _most([heading.rank is Rank.CHAPTER for heading in lowers]):
        return True
    own_sizes = {
        heading.line: book.size_under(heading, following)
        for heading, following in pairwise(headings)
        if levels[following.line] > levels[heading.line]
    }
    if _most([_names_part(heading) for heading in uppers]):
        return _most([heading.line in own_sizes for heading in uppers])
    are_sections = _most([heading.rank is Rank.SECTION for heading in lowers])
    return not are_sections and _most([own_sizes.get(heading.line) == 0 for heading in uppers])


def _most(flags: list[bool]) -> bool:
    return 2 * sum(flags) > len(flags)


def _markdown_levels(book: BookLines) -> Iterator[tuple[int, int]]:
    is_code = False
    for line, text in enumerate(book.raw):
        if text.startswith("```"):
            is_code = not is_code
        elif not is_code and (mark := MARKDOWN_MARK.match(text)):
            yield line, len(mark[1])
