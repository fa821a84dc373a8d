"""A profile by one or two columns, as charts and tables."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from django.utils.translation import gettext as _

from classifier.engine.study.document_counts import DocumentProfile
from classifier.engine.study.group_by import axis_column
from classifier.engine.study.grouped_profile import GroupedProfile, GroupProfile
from classifier.engine.study.intervals import Interval
from classifier.presenters.charts.axes import Axis, share_axis
from classifier.presenters.charts.chart import Chart
from classifier.presenters.numbers import percent
from classifier.presenters.study.exhibit import Column, Exhibit, ExhibitTable
from classifier.presenters.study.group_chart import (
    GroupPoint,
    group_chart,
    group_name,
    some_names,
    unit_sentence,
    without_unit_notices,
)
from classifier.presenters.study.profile_columns import (
    FigureColumns,
    column_names,
    degree_axis,
    degree_method,
    in_percent,
    in_points,
)

Address = Callable[[int], str]
_CROWDED_AXIS = 60  # points
_DOMINANT = 0.5  # of a group's text, in one of three or more units


class GroupedExhibit:
    """`group_address` takes a group's place in the profile, and `document_address` a document's key."""

    def __init__(self, profile: GroupedProfile, *, group_address: Address, document_address: Address) -> None:
        self._profile = profile
        self._by = profile.by
        self._group_address = group_address
        self._document_address = document_address
        self._figures = FigureColumns(profile.labels, profile.groups)

    def exhibit(self, model: str, release: str) -> Exhibit:
        documents = self._documents("documents", _("All documents"), self._profile.documents)
        parts: list[Chart | ExhibitTable] = [*self._charts(), self._groups(), documents]
        return Exhibit(self._method(model, release), self._findings(), self._notices(), parts)

    def group_exhibit(self, number: int, model: str, release: str) -> Exhibit | None:
        """Return the documents of one group, or None if there is no such group."""
        if number >= len(self._profile.groups):
            return None
        group = self._profile.groups[number]
        documents = [document for document in self._profile.documents if document.group == number]
        table = self._documents(f"group-{number}", self._name(group), documents)
        notices = self._unlisted_notices(len(documents), group.documents)
        return Exhibit(self._method(model, release), notices=notices, parts=[table])

    def lines(self) -> list[str]:
        """Return the table of groups as text, with tabs between the cells."""
        table = replace(self._groups(), shown=len(self._profile.groups))
        headings = [column.title for column in table.headings]
        rows = ([cell.text for cell in row] for row in table.cells())
        return ["\t".join(cells) for cells in (headings, *rows)]

    def _name(self, group: GroupProfile) -> str:
        return " · ".join(map(group_name, group.values)) or _("All documents")

    def _method(self, model: str, release: str) -> str:
        shares = _(
            "Shares were measured with Wenbai %(release)s and the model “%(model)s”. Each document was cut "
            "into sentences, and each sentence given the class that it favours, with its neighbours "
            "informing it through a hidden Markov model. A class's share is that of a group's characters, "
            "without white space, in its sentences, so a long document weighs more. Intervals are Wilson's "
            "at 95%%, with the effective sample size and degrees of freedom of Korn and Graubard (1998). "
            "They do not allow for the model's errors."
        ) % {"release": release, "model": model}
        sentences = [shares, unit_sentence(self._by)]
        if self._figures.has_degree:
            sentences.append(degree_method())
        return " ".join(sentences)

    def _findings(self) -> list[str]:
        groups = self._profile.groups
        counts = {"documents": f"{sum(group.documents for group in groups):,}", "groups": f"{len(groups):,}"}
        size = _("Documents: %(documents)s. Groups: %(groups)s.") % counts
        return [f"{size} {unit_sentence(self._by)}"]

    def _notices(self) -> list[str]:
        profile = self._profile
        groups = profile.groups
        notices = self._column_notices()
        about_groups = {
            _("No sentence favours any class in: %(groups)s. Is this the right model?"): [
                group for group in groups if not group.judged
            ],
            _("These rest on one unit, so they have no interval: %(groups)s."): [
                group for group in groups if group.units == 1
            ],
            _("One unit has most of the text of these, so their intervals are wide: %(groups)s."): [
                group for group in groups if group.units > 2 and group.largest_unit > _DOMINANT
            ],
        }
        for text, members in about_groups.items():
            if members:
                notices.append(text % {"groups": some_names([self._name(group) for group in members])})
        notices += without_unit_notices(self._by, profile.without_unit)
        if profile.front_matter:
            text = _("Rows left out as front or back matter: %(count)s.")
            notices.append(text % {"count": f"{profile.front_matter:,}"})
        total = sum(group.documents for group in groups)
        return notices + self._unlisted_notices(len(profile.documents), total)

    def _column_notices(self) -> list[str]:
        """Say which documents have no place on a column's axis, and when an axis needs bins."""
        notices = []
        for place, (column, scale) in enumerate(zip(self._by.columns, self._profile.scales, strict=True)):
            if scale == "name":
                continue
            values = {group.values[place] for group in self._profile.groups}
            unplaced = [group for group in self._profile.groups if group.values[place].start is None]
            if unplaced:
                text = _(
                    "Documents whose “%(column)s” has no place on the axis: %(count)s. They are groups of "
                    "their own in the table: %(groups)s."
                )
                names = list(dict.fromkeys(group_name(group.values[place]) for group in unplaced))
                count = sum(group.documents for group in unplaced)
                notices.append(text % {"column": column, "count": f"{count:,}", "groups": some_names(names)})
            if len(values) > _CROWDED_AXIS and not self._by.bin:
                text = _("“%(column)s” has many values. Bins would give fewer points, and surer ones.")
                notices.append(text % {"column": column})
        return notices

    def _unlisted_notices(self, listed: int, total: int) -> list[str]:
        if listed == total:
            return []
        text = _("%(listed)s of the %(total)s documents are listed one by one. The figures count them all.")
        return [text % {"listed": f"{listed:,}", "total": f"{total:,}"}]

    def _charts(self) -> list[Chart]:
        if not self._by.columns:
            return []
        numbered = list(enumerate(self._profile.groups))
        charts = []
        degrees = {
            number: (group.degree, group.degree_interval)
            for number, group in numbered
            if group.degree is not None and group.degree_interval
        }
        if degrees:
            charts.append(self._chart("degree", _("Degree of 文言"), degrees, degree_axis(), in_points))
        axis = share_axis(_("Share of characters"), [0, 1])
        for place, label in enumerate(self._figures.charted, 1):
            shares = {
                number: (group.shares[label], group.intervals[label])
                for number, group in numbered
                if group.judged
            }
            if shares:
                what = _("Share of %(label)s") % {"label": label}
                charts.append(
                    self._chart(f"share-{place}", what, shares, axis, lambda share: percent(share, 1))
                )
        return charts

    def _chart(
        self,
        name: str,
        what: str,
        estimates: dict[int, tuple[float, Interval]],
        axis: Axis,
        written: Callable[[float], str],
    ) -> Chart:
        """Return the chart of one figure, given its value and interval by the place of each group."""
        along = axis_column(self._profile.scales)
        series = defaultdict[str, list[GroupPoint]](list)
        for number, (value, interval) in estimates.items():
            group = self._profile.groups[number]
            label = group_name(group.values[1 - along]) if len(group.values) == 2 else what
            series[label].append(
                GroupPoint(
                    group.values[along],
                    value,
                    interval if group.units > 1 else None,
                    group.documents,
                    written(value),
                    self._group_address(number),
                )
            )
        return group_chart(
            name,
            _("%(figure)s, by %(columns)s") % {"figure": what, "columns": " · ".join(self._by.columns)},
            column=self._by.columns[along],
            scale=self._profile.scales[along],
            series=series,
            value_axis=lambda _values: axis,
            click_hint=_("A point opens its documents."),
        )

    def _groups(self) -> ExhibitTable:
        groups = self._profile.groups
        return ExhibitTable(
            "groups",
            _("Groups"),
            _("Low and high are the ends of the 95 percent interval. A group opens its documents."),
            [
                *(Column(name) for name in self._by.columns or [_("Group")]),
                Column(_("Documents"), ","),
                Column(_("Units"), ",", is_shown=bool(self._by.interval_unit)),
                Column(_("Largest unit (percent)"), ".0f", is_shown=bool(self._by.interval_unit)),
                *self._figures.headings(),
            ],
            lambda: (
                [
                    *([group_name(value) for value in group.values] or [self._name(group)]),
                    group.documents,
                    group.units,
                    in_percent(group.largest_unit),
                    *self._figures.cells(group, has_intervals=group.units > 1),
                ]
                for group in groups
            ),
            [self._group_address(number) for number in range(len(groups))],
        )

    def _documents(self, name: str, title: str, documents: Sequence[DocumentProfile]) -> ExhibitTable:
        kept = column_names(document.columns for document in documents)
        return ExhibitTable(
            name,
            title,
            _("A document opens its text, coloured. The downloads have every column."),
            [
                Column(_("Title or opening")),
                Column(_("Group"), is_shown=False),
                *(Column(column, is_shown=column in self._by.needed_columns) for column in kept),
                *self._figures.headings(with_intervals=False),
            ],
            lambda: (
                [
                    document.title,
                    self._name(self._profile.groups[document.group]),
                    *map(document.columns.get, kept),
                    *self._figures.document_cells(document),
                ]
                for document in documents
            ),
            [self._document_address(document.key) for document in documents],
        )
