"""A figure for each group of a column, drawn along its times or numbers, or else with a row for each."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from classifier.engine.study.group_by import GroupBy
from classifier.engine.study.grouping import Scale, ValueGroup
from classifier.engine.study.intervals import Interval
from classifier.presenters.charts.axes import Axis, number_axis, time_axis
from classifier.presenters.charts.canvas import WIDE, ChartLink
from classifier.presenters.charts.chart import Chart
from classifier.presenters.charts.dots import Dot, Dots
from classifier.presenters.charts.lines import Lines, Series
from classifier.presenters.tones import tone

_MAX_SERIES = 6
_MAX_ROWS = 60
_MAX_NAMED = 5


@dataclass(frozen=True)
class GroupPoint:
    group: ValueGroup
    value: float
    interval: Interval | None  # None if it rests on one unit
    documents: int
    figure: str  # the value, as it is written
    address: str = ""


def group_name(group: ValueGroup) -> str:
    return group.name or _("(empty)")


def some_names(names: Sequence[str]) -> str:
    return ", ".join(names[:_MAX_NAMED]) + ("…" if len(names) > _MAX_NAMED else "")


def unit_sentence(by: GroupBy) -> str:
    if not by.interval_unit:
        return _("The intervals treat each document as one unit.")
    text = _("The intervals treat documents with the same “%(column)s” as one unit.")
    return text % {"column": by.interval_unit}


def without_unit_notices(by: GroupBy, count: int) -> list[str]:
    text = _("Documents with no “%(column)s” count as one unit in each group. There are %(count)s.")
    return [text % {"column": by.interval_unit, "count": f"{count:,}"}] if count else []


def group_chart(
    name: str,
    title: str,
    *,
    column: str,
    scale: Scale,
    series: Mapping[str, Sequence[GroupPoint]],
    value_axis: Callable[[list[float]], Axis],
    click_hint: str,
) -> Chart:
    """Return a chart of each series' points, which are in order. Its note says what is not drawn.

    `value_axis` makes the axis for the values and the ends of their intervals.
    """
    points = [point for members in series.values() for point in members]
    axis = value_axis([value for point in points for value in (point.value, *(point.interval or ()))])
    plot: Lines | Dots
    if scale == "name" or all(point.group.start is None for point in points):
        plot, notes = _in_rows(column, series, axis)
    else:
        plot, notes = _along_axis(column, scale, series, axis)
    hints = [_("The stroke through a point is its 95 percent interval.")]
    if any(point.interval is None for point in points):
        hints.append(_("A hollow point rests on one unit, so it has no interval."))
    has_links = any(point.address for point in points)
    return Chart(
        name, title, " ".join(hints), plot, note=" ".join(notes), click_hint=click_hint if has_links else ""
    )


def _link(point: GroupPoint, label: str) -> ChartLink:
    documents = ngettext("%(count)s document", "%(count)s documents", point.documents)
    parts = label, point.figure, documents % {"count": f"{point.documents:,}"}
    return ChartLink(" · ".join(parts), point.address)


def _in_rows(column: str, series: Mapping[str, Sequence[GroupPoint]], axis: Axis) -> tuple[Dots, list[str]]:
    rows = [
        (group_name(point.group) if len(series) == 1 else f"{group_name(point.group)} · {label}", point)
        for label, points in series.items()
        for point in points
    ]
    largest = sorted(range(len(rows)), key=lambda place: -rows[place][1].documents)[:_MAX_ROWS]
    dots = []
    for place in sorted(largest):
        label, point = rows[place]
        figure = f"{point.figure} ({point.documents:,})"
        dots.append(Dot(label, point.value, point.interval, figure, _link(point, label)))
    notes = []
    if len(rows) > _MAX_ROWS:
        text = _("Only the %(count)s groups with the most documents are drawn. The table has them all.")
        notes.append(text % {"count": _MAX_ROWS})
    return Dots(axis, dots, column[:12], _("(documents)")), notes


def _along_axis(
    column: str, scale: Scale, series: Mapping[str, Sequence[GroupPoint]], axis: Axis
) -> tuple[Lines, list[str]]:
    on_axis = {
        label: [point for point in points if point.group.start is not None]
        for label, points in series.items()
    }
    sizes = {label: sum(point.documents for point in points) for label, points in on_axis.items() if points}
    by_size = sorted(sizes, key=lambda label: -sizes[label])
    drawn = [label for label in sizes if label in by_size[:_MAX_SERIES]]
    lines = [
        Series(
            label,
            [(_place(point.group, (number + 1) / (len(drawn) + 1)), point.value) for point in on_axis[label]],
            tone(number),
            dots=[3.2] * len(on_axis[label]),
            links=[_link(point, f"{point.group.name} · {label}") for point in on_axis[label]],
            whiskers=[point.interval for point in on_axis[label]],
        )
        for number, label in enumerate(drawn)
    ]
    groups = [point.group for label in drawn for point in on_axis[label]]
    ends = [end for group in groups for end in (group.start, group.end) if end is not None]
    x = time_axis(column, ends) if scale == "time" else number_axis(column, ends)

    left_out = [point.group for points in series.values() for point in points if point.group.start is None]
    names = [*dict.fromkeys(map(group_name, left_out)), *by_size[_MAX_SERIES:]]
    notes = [_("In the table, but not drawn: %(groups)s.") % {"groups": some_names(names)}] if names else []
    return Lines(x, axis, lines, width=WIDE), notes


def _place(group: ValueGroup, fraction: float) -> float:
    """Return a place in the middle half of the group's stretch. Series stand apart, so none is hidden."""
    assert group.start is not None
    assert group.end is not None
    return group.start + (group.end - group.start) * (0.25 + fraction / 2)
