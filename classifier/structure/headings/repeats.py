"""Sets aside the lines that only repeat a heading: tables of contents, running heads and closing titles."""

import re
from collections import Counter
from itertools import pairwise

from classifier.structure.headings.heading import Heading, Rank
from classifier.structure.headings.lines import BookLines, closed_up

_PAGE_NUMBER = re.compile(r"(?:[.…·．]{3}|\t)\s*[(（]?\d+[)）]?$")
_MAX_SUMMARY = 60  # characters under an entry in a table of contents
_BODY_TO_SUMMARY = 5  # A chapter is at least so many times as long as its summary.


def without_echoes(headings: list[Heading]) -> list[Heading]:
    """Return the headings without those that say the last one again, such as the title that closes a 卷."""
    kept = []
    last_by_shape: dict[str, Heading] = {}
    for heading in headings:
        last = last_by_shape.get(heading.shape)
        if last and _is_echo(heading, last):
            continue
        if heading.rank is Rank.PART and not heading.is_doubtful:
            last_by_shape.clear()  # 第一章 of this part is not 第一章 of the last.
        if not heading.is_doubtful:
            last_by_shape[heading.shape] = heading
        kept.append(heading)
    return kept


def _is_echo(heading: Heading, last: Heading) -> bool:
    if heading.number != last.number or heading.rank is Rank.UNNUMBERED:
        return False
    if heading.rank is not Rank.PART:
        return closed_up(heading.text) == closed_up(last.text)
    is_bare = heading.number is not None and not heading.title
    return is_bare or closed_up(heading.text) in closed_up(last.text)


def without_contents(headings: list[Heading], book: BookLines) -> list[Heading]:
    """Return the headings that are in no table of contents or list, which has no text between its entries."""
    seen = Counter((heading.shape, heading.number) for heading in headings)
    kept = []
    for run in _runs_without_text(headings, book):
        most = max(Counter(heading.shape for heading in run).values())
        is_repeated = all(seen[heading.shape, heading.number] > 1 for heading in run)
        if most > 2 or (most == 2 and (is_repeated or run[0].rank is Rank.ITEM)):
            # A chapter's heading may stand right under a list.
            kept.append(run[-1]._replace(is_doubtful=True))
        else:
            kept += run
    return [heading for heading in kept if not _PAGE_NUMBER.search(heading.text)]


def _runs_without_text(headings: list[Heading], book: BookLines) -> list[list[Heading]]:
    runs: list[list[Heading]] = []
    for heading in headings:
        if runs and _continues(runs[-1], heading) and not book.size_under(runs[-1][-1], heading):
            runs[-1].append(heading)
        else:
            runs.append([heading])
    return runs


def _continues(run: list[Heading], heading: Heading) -> bool:
    """Say whether the heading may be the next entry. A table of contents ends where it starts again."""
    if heading.rank is Rank.ITEM:
        return heading.follows(run[-1])
    first = run[0]
    if heading.shape != first.shape:
        return True
    return heading.text != first.text if heading.number is None else heading.number != first.number


def without_summaries(series: list[Heading], book: BookLines) -> list[Heading]:
    """Return the series without an opening table of contents that has a few words under each entry."""
    restarts = (place for place, heading in enumerate(series) if place and heading.number == series[0].number)
    count = next(restarts, 0)
    entries, chapters = series[:count], series[count:]
    is_repeated = all(
        closed_up(entry.text).startswith(closed_up(chapter.text))
        or closed_up(chapter.text).startswith(closed_up(entry.text))
        for entry, chapter in zip(entries, chapters, strict=False)
    )
    if count < 2 or not is_repeated:
        return series
    longest = max(book.size_under(entry, following) for entry, following in pairwise(entries))
    mean_chapter = book.size(chapters[0].line) / len(chapters)
    return chapters if longest <= min(_MAX_SUMMARY, mean_chapter / _BODY_TO_SUMMARY) else series
