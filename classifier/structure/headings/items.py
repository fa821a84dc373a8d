"""Tells chapters that have a bare number, such as 1、入山, from the items of a list."""

from collections import defaultdict
from itertools import zip_longest
from statistics import median

from classifier.structure.headings.heading import Heading
from classifier.structure.headings.lines import BookLines
from classifier.structure.headings.repeats import without_contents, without_summaries

_MAX_STEP = 3  # from one chapter's number to the next, where headings were missed
_MAX_FIRST_NUMBER = 999  # A greater one is a year.
_MAX_TITLE_PAGE = 30  # characters before a book of only two chapters
_MAX_FRONT_SHARE = 0.4
_MAX_LAST_SHARE = 0.75
_PARAGRAPH_ENDS = tuple('。！？…”」』）).!?"')


def item_series(items: list[Heading], book: BookLines) -> list[Heading]:
    """Return the outermost series that divides the whole book, if there is one."""
    by_shape = defaultdict(list)
    for item in items:
        by_shape[item.shape].append(item)
    unlisted = (without_contents(same, book) for same in by_shape.values())
    all_series = (_outer_series(without_summaries(same, book)) for same in unlisted)
    dividing = [series for series in all_series if _divides(series, book)]
    return min(dividing, key=lambda series: series[0].line, default=[])


def _outer_series(items: list[Heading]) -> list[Heading]:
    """Return the items that count on through the book, without the lists that start again between them."""
    runs: list[list[Heading]] = []
    for item, following in zip_longest(items, items[1:]):
        if item.is_doubtful and following and following.number == item.number:
            continue
        if runs and item.follows(runs[-1][-1]):
            runs[-1].append(item)
        else:
            runs.append([item])
    runs = [run for run in runs if not all(item.is_doubtful for item in run)] or runs
    if not runs:
        return []
    longest = runs.index(max(runs, key=len))
    series = max(_chained(runs), _chained(runs[longest:]), key=len)
    # Where most of them start again, they number the stanzas or points under some other heading.
    return series if 2 * len(series) >= sum(map(len, runs)) else []


def _chained(runs: list[list[Heading]]) -> list[Heading]:
    series = list(runs[0])
    for place, run in enumerate(runs[1:], 1):
        last = series[-1].number or 0
        resumes_later = place + 1 < len(runs) and runs[place + 1][0].follows(series[-1])
        ahead = [item for item in run if (item.number or 0) > last]
        if ahead and not resumes_later and (ahead[0].number or 0) - last <= _MAX_STEP:
            series += ahead
    return series


def _divides(series: list[Heading], book: BookLines) -> bool:
    if len(series) < 2 or (series[0].number or 0) > _MAX_FIRST_NUMBER or _are_page_numbers(series, book):
        return False
    if 2 * sum(item.is_doubtful for item in series) > len(series):
        return False
    front = book.size(0, series[0].line)
    sizes = book.sizes_under(series)
    if median(sizes) <= median(len(item.text) for item in series):
        return False
    if len(series) == 2:
        return series[0].number == 1 and front <= _MAX_TITLE_PAGE
    return front <= _MAX_FRONT_SHARE * book.size() and sizes[-1] <= _MAX_LAST_SHARE * book.size()


def _are_page_numbers(series: list[Heading], book: BookLines) -> bool:
    """Say whether the lines are mere numbers that often break into a sentence."""
    if not all(item.text.isdecimal() for item in series):
        return False
    breaks = 0
    for item in series[1:]:
        above = item.line - 1
        while not book.texts[above]:
            above -= 1
        breaks += not book.texts[above].endswith(_PARAGRAPH_ENDS)
    return 3 * breaks > len(series)
