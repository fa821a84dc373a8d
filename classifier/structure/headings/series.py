"""Finds the series that divides plain text: lines of one shape whose numbers run on."""

from collections import defaultdict
from itertools import pairwise

from classifier.structure.headings.heading import Heading, Rank
from classifier.structure.headings.items import item_series
from classifier.structure.headings.lines import SENTENCE_MARK, BookLines
from classifier.structure.headings.repeats import without_contents, without_echoes, without_summaries
from classifier.structure.headings.shapes import CHAPTER_UNITS, PLAIN_UNITS, goes_on

MIN_PART_TEXT = 200  # characters of its own, for a part to be a chapter beside those that it holds
_PLAY_UNITS = "出", "折"  # In a play, 尾声 is the name of a tune.


def find_series(possible: list[Heading], book: BookLines) -> list[Heading]:
    """Return the headings of the chapters, and of the parts that hold them."""
    named = [heading for heading in possible if heading.rank is not Rank.ITEM]
    by_shape = defaultdict(list)
    for heading in without_contents(without_echoes(named), book):
        by_shape[heading.shape].append(heading)
    extras = [heading for heading in by_shape.pop("extra", []) if not heading.is_doubtful]
    all_series = list(filter(None, (_series_of(headings, book) for headings in by_shape.values())))
    all_series = _without_inner(all_series)
    chapters = _main_series(all_series, book)
    if len(chapters) < 2:
        items = item_series([heading for heading in possible if heading.rank is Rank.ITEM], book)
        if items and not _holds(chapters, items):
            chapters = items
    if not chapters:
        return []
    extras = [
        extra
        for extra in extras
        if extra.line > chapters[0].line and (chapters[0].shape not in _PLAY_UNITS or "尾" not in extra.text)
    ]
    parts = [
        part
        for series in all_series
        if series[0].rank is Rank.PART and len(series) > 1 and series is not chapters
        for part in series
    ]
    found = sorted([*chapters, *extras, *parts], key=lambda heading: heading.line)
    part_lines = {part.line for part in parts}
    return [
        heading._replace(joins_next=heading.line in part_lines and size < MIN_PART_TEXT)
        for heading, size in zip(found, book.sizes_under(found), strict=True)
    ]


def _without_inner(all_series: list[list[Heading]]) -> list[list[Heading]]:
    """Return the series without those of everyday words, such as 第一课, that begin inside a 回 or a 章."""
    starts = [series[0].line for series in all_series if series[0].shape in CHAPTER_UNITS and len(series) > 1]
    if not starts:
        return all_series
    return [series for series in all_series if series[0].shape in PLAIN_UNITS or series[0].line < max(starts)]


def _main_series(all_series: list[list[Heading]], book: BookLines) -> list[Heading]:
    """Return the longest series, but for sections, which divide the book only where no chapters do."""
    sections = max((series for series in all_series if series[0].rank is Rank.SECTION), key=len, default=[])
    main = max(
        (series for series in all_series if series[0].rank is not Rank.SECTION),
        key=lambda series: (len(series), series[0].rank is Rank.CHAPTER),
        default=[],
    )
    if len(sections) <= len(main) or _holds(main, sections):
        return main
    if len(main) < 2:
        return sections
    if main[0].rank is Rank.PART and book.size_under(main[0], sections[0]) < MIN_PART_TEXT:
        return sections
    return main


def _holds(chapters: list[Heading], lesser: list[Heading]) -> bool:
    return bool(chapters) and chapters[0].rank is Rank.CHAPTER and chapters[0].line < lesser[0].line


def _series_of(headings: list[Heading], book: BookLines) -> list[Heading]:
    """Return those headings of one shape that make a series."""
    sure = _without_strays([heading for heading in headings if not heading.is_doubtful])
    if len(sure) < 2:
        running_on = [pair for pair in pairwise(headings) if _runs_on(*pair)]
        sure = sorted({heading for pair in running_on for heading in pair}, key=lambda h: h.line) or sure
    series = without_summaries(_with_doubtful(sure, headings), book)
    if not series:
        return []
    if series[0].shape not in PLAIN_UNITS and not any(b.follows(a) for a, b in pairwise(series)):
        return []
    is_unnumbered = series[0].shape == "篇" and all(heading.number is None for heading in series)
    return [] if is_unnumbered and len(series) < 3 else series


def _runs_on(first: Heading, second: Heading) -> bool:
    return second.follows(first) and _is_set_alike(first, second)


def _is_set_alike(first: Heading, second: Heading) -> bool:
    """Say whether both titles are joined to their numbers, or both are set apart."""
    return first.title[:1].isalpha() == second.title[:1].isalpha()


def _is_fit_to_follow(doubtful: Heading, sure: Heading) -> bool:
    """Say whether the line is set like its neighbour, or else does not read like a paragraph."""
    is_run_in = doubtful.title[:1].isalpha() and bool(SENTENCE_MARK.search(doubtful.title))
    return _is_set_alike(sure, doubtful) or not (goes_on(doubtful) or is_run_in)


def _without_strays(headings: list[Heading]) -> list[Heading]:
    """Return the headings without any whose number breaks an otherwise unbroken order."""
    strays = {
        heading.line
        for before, heading, after in zip(headings, headings[1:], headings[2:], strict=False)
        if after.follows(before) and heading.number not in (before.number, after.number)
    }
    return [heading for heading in headings if heading.line not in strays]


def _with_doubtful(sure: list[Heading], headings: list[Heading]) -> list[Heading]:
    """Return the sure headings, and each doubtful one that has the very number that they lack there."""
    lines = {heading.line for heading in sure}
    possible = [heading for heading in headings if heading.is_doubtful or heading.line in lines]
    lines |= _continuing(possible, lines, step=1)
    lines |= _continuing(possible[::-1], lines, step=-1)
    return [heading for heading in possible if heading.line in lines]


def _continuing(headings: list[Heading], taken: set[int], step: int) -> set[int]:
    """Return the lines of the headings that carry on the count from one that is taken."""
    numbers_ahead = [heading.number for heading in reversed(headings) if heading.line in taken]
    found = set()
    last = None
    for heading in headings:
        if heading.line in taken:
            numbers_ahead.pop()
            last = heading
        elif last and last.number is not None and heading.number == last.number + step:
            is_lacking = numbers_ahead[-1:] != [heading.number]
            if is_lacking and _is_fit_to_follow(heading, last):
                found.add(heading.line)
                last = heading
    return found
