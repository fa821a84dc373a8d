"""Weighs a file's own headings against the series in its text."""

from collections.abc import Mapping

from classifier.structure.headings.heading import Heading, Rank
from classifier.structure.headings.lines import BookLines
from classifier.structure.headings.outline import stated_headings
from classifier.structure.headings.series import find_series
from classifier.structure.headings.shapes import is_back_matter, possible_headings


def find_headings(book: BookLines, outline: Mapping[int, int]) -> list[Heading]:
    """Return the headings in order. `outline` has the level of each line that the file itself marks."""
    found = _reconciled(find_series(possible_headings(book), book), stated_headings(book, outline))
    if not found:
        return []
    by_line = {heading.line: heading for heading in found}
    last_numbered = next((heading for heading in reversed(found) if heading.shape != "extra"), found[-1])
    for line in range(last_numbered.line + 1, len(book.texts)):
        if is_back_matter(book.texts[line]):
            by_line[line] = Heading(line, book.texts[line], Rank.MATTER)
    return [by_line[line] for line in sorted(by_line)]


def _reconciled(series: list[Heading], stated: list[Heading]) -> list[Heading]:
    chapters = [heading for heading in series if heading.is_chapter]
    if not stated:
        return series
    if len(chapters) < 2 or len(stated) > 2 * len(series) or chapters[0].rank in (Rank.SECTION, Rank.ITEM):
        return stated
    stated_lines = {heading.line for heading in stated}
    shared = [heading for heading in chapters if heading.line in stated_lines]
    if not shared:
        return series
    if all(heading.rank is Rank.PART for heading in shared) and chapters[0].rank is Rank.PART:
        return stated
    # Each may have a chapter that the other lacks. What is stated before chapter 1 is front matter.
    start = series[0].line if chapters[0].number == 1 else 0
    by_line = {heading.line: heading for heading in [*stated, *series] if heading.line >= start}
    return [by_line[line] for line in sorted(by_line)]
