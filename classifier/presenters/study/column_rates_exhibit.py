"""A concordance's rates by one or two columns, as a chart and a table."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from django.utils.translation import gettext as _

from classifier.engine.study.column_rates import ColumnRates, GroupRate
from classifier.engine.study.group_by import axis_column
from classifier.presenters.charts.axes import number_axis
from classifier.presenters.charts.chart import Chart
from classifier.presenters.study.concordance_exhibit import scope_sentence
from classifier.presenters.study.exhibit import Column, Exhibit, ExhibitTable
from classifier.presenters.study.group_chart import (
    GroupPoint,
    group_chart,
    group_name,
    unit_sentence,
    without_unit_notices,
)
from classifier.services.study.concordances import Concordance


def add_column_rates(
    exhibit: Exhibit, concordance: Concordance, rates: ColumnRates, search: Callable[..., str]
) -> None:
    """Put the rates first in the exhibit. `search` gives the search's address with some fields changed."""
    by = rates.by
    title = _("“%(query)s” by %(columns)s") % {
        "query": concordance.query.text,
        "columns": ", ".join(by.columns),
    }
    # A search has room for one condition on a column, and cannot name a bin of numbers.
    can_link = len(by.columns) == 1 and not concordance.scope.group.column
    if rates.scales == ["number"] and by.bin:
        can_link = False
    addresses = [search(column=by.columns[0], value=_typed(rate)) if can_link else "" for rate in rates.rates]
    unit = unit_sentence(by)
    chart = _chart(title, rates, addresses)
    note = " ".join(filter(None, [scope_sentence(concordance.scope), unit, chart.note]))
    exhibit.parts[:0] = [replace(chart, note=note), _table(rates, addresses)]
    exhibit.notices += without_unit_notices(by, rates.without_unit)
    exhibit.method += " " + _("The 95 percent intervals follow Korn and Graubard (1998).") + " " + unit


def _typed(rate: GroupRate) -> str:
    """Return what to type for the first column's group. Quotation marks keep a name from being a list."""
    group = rate.values[0]
    is_quotable = group.start is None and group.name and not set(group.name) & set('"“”')
    return f'"{group.name}"' if is_quotable else group.name


def _chart(title: str, rates: ColumnRates, addresses: list[str]) -> Chart:
    axis_title = _("Hits per 10,000 characters")
    along = axis_column(rates.scales)
    series: dict[str, list[GroupPoint]] = defaultdict(list)
    for rate, address in zip(rates.rates, addresses, strict=True):
        label = group_name(rate.values[1 - along]) if len(rate.values) == 2 else axis_title
        series[label].append(
            GroupPoint(
                rate.values[along], rate.rate, rate.interval, rate.documents, f"{rate.rate:,.1f}", address
            )
        )
    return group_chart(
        "by-column",
        title,
        column=rates.by.columns[along],
        scale=rates.scales[along],
        series=series,
        value_axis=lambda values: number_axis(axis_title, [0, *values]),
        click_hint=_("A point opens its hits."),
    )


def _table(rates: ColumnRates, addresses: list[str]) -> ExhibitTable:
    def rows() -> Iterator[list[Any]]:
        for rate in rates.rates:
            counts = rate.documents, rate.units, rate.characters, rate.hits
            yield [*map(group_name, rate.values), *counts, rate.rate, *(rate.interval or (None, None))]

    columns = [
        *map(Column, rates.by.columns),
        Column(_("Documents"), ","),
        Column(_("Units"), ",", is_shown=bool(rates.by.interval_unit)),
        Column(_("Characters written"), ","),
        Column(_("Hits"), ","),
        Column(_("Per 10,000"), ",.2f"),
        Column(_("Interval from"), ",.2f"),
        Column(_("Interval to"), ",.2f"),
    ]
    return ExhibitTable("groups", _("Rates by column"), "", columns, rows, addresses)
