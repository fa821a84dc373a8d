"""The lines that the workbooks of both kinds of report have."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.utils.translation import gettext as _

from classifier.engine.evaluation.breakdowns import Breakdown

Line = Sequence[object]


def opening_lines(figures: dict[str, Any], which_rows: str) -> Iterator[Line]:
    yield _("Model"), figures["subject"]
    yield _("Corpora"), ", ".join(figures["corpora"]), which_rows
    yield _("Date"), figures["created"][:10], f"Wenbai {figures['wenbai']}"
    config = figures["cross_validation"]
    if config:
        yield _("Folds"), config["folds"], _("Seed"), config["seed"], _("By source"), config["by_source"]
    yield _("Rows"), figures["rows"]


def breakdown_lines(breakdowns: list[Breakdown], measure: str) -> Iterator[Line]:
    yield _("Column"), _("Value"), _("Rows"), measure, _("Interval (95%)")
    for breakdown in breakdowns:
        named = [(group.value or _("(empty)"), group) for group in breakdown.groups]
        if breakdown.others:
            named.append((_("All other values"), breakdown.others))
        for value, group in named:
            yield breakdown.column, value, group.rows, group.accuracy, *group.accuracy_interval_95
