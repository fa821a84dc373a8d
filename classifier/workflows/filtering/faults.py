"""The policy for rows that cannot be judged: the user is told of them, and too many make the file fail."""

from collections.abc import Iterator
from math import ceil

from classifier.common.errors import InputError
from classifier.common.limits import Limits
from classifier.common.messages import FilterMessage, Message
from classifier.workflows.filtering.summary import BAD_LINE, NO_TEXT, TOO_LONG, FilterSummary

_MAX_UNREADABLE_IN_A_FILTER = 0.01


def check_losses(file: str, summary: FilterSummary, max_share: float | None, *, is_filter: bool) -> None:
    """Raise if faults have dropped more than `max_share` of the rows. Only a filter may usually drop any."""
    if max_share is None:
        max_share = _MAX_UNREADABLE_IN_A_FILTER if is_filter else 0
    # A row with a fault may still have been written, and then its outcome is KEPT.
    lost = {fault: summary.outcomes[fault] for fault in sorted(summary.faults) if fault in summary.outcomes}
    count = sum(lost.values())
    if count and count / summary.rows > max_share:
        raise InputError(
            FilterMessage.TOO_MANY_UNREADABLE,
            file=file,
            count=f"{count:,}",
            rows=f"{summary.rows:,}",
            causes=", ".join(f"{fault} {rows:,}" for fault, rows in lost.items()),
            line=min(summary.fault_lines[fault][0] for fault in lost),
            share=f"{ceil(100 * count / summary.rows) / 100:g}",
        )


def fault_remarks(file: str, summary: FilterSummary, limits: Limits) -> Iterator[Message]:
    """Yield the messages that count one file's faults, and say where the first of them are."""
    bad_lines = summary.fault_lines.get(BAD_LINE, [])
    for line in bad_lines:
        yield Message(FilterMessage.BAD_LINE, file=file, line=line)
    if unlisted := summary.faults.get(BAD_LINE, 0) - len(bad_lines):
        yield Message(FilterMessage.MORE_BAD_LINES, file=file, count=f"{unlisted:,}")
    if NO_TEXT in summary.faults:
        yield Message(FilterMessage.NO_TEXT, file=file, **_count_and_lines(summary, NO_TEXT))
    if TOO_LONG in summary.faults:
        limit = f"{limits.text_characters:,}"
        yield Message(FilterMessage.TOO_LONG, file=file, limit=limit, **_count_and_lines(summary, TOO_LONG))


def _count_and_lines(summary: FilterSummary, fault: str) -> dict[str, str]:
    count = summary.faults[fault]
    lines = summary.fault_lines[fault]
    more = " …" if count > len(lines) else ""
    return {"count": f"{count:,}", "lines": ", ".join(map(str, lines)) + more}
