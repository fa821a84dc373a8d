"""A report as one HTML file, as a workbook, or as JSON."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from classifier.formats.types.workbook_writer import write_report_workbook
from classifier.models import Report
from classifier.presenters.reports import multi_label_workbook
from classifier.presenters.reports.report_page import page_of
from classifier.presenters.reports.workbook_lines import Line, breakdown_lines, opening_lines
from classifier.services.reports import report_figures, reports

_STYLES = "tokens", "layout", "controls", "data", "evidence", "projects", "charts", "reports"
_LISTED_IN_HTML = 100


def _write_html(report: Report, out: BinaryIO) -> None:
    styles = "".join(Path(str(finders.find(f"css/{name}.css"))).read_text("utf-8") for name in _STYLES)
    context = page_of(report).context(_LISTED_IN_HTML)
    context |= {"is_file": True, "styles": styles, "thresholds": None, "language": get_language()}
    out.write(render_to_string("reports/file.html", context).encode())


def _write_json(report: Report, out: BinaryIO) -> None:
    """Write the figures, and then the rows one at a time, so that the report's size does not matter."""
    head = json.dumps(report_figures.figures(report, _), ensure_ascii=False)
    out.write(f'{head.removesuffix("}")}, "tested_rows": ['.encode())
    for number, row in enumerate(report_figures.all_rows(report)):
        out.write(f"{',' if number else ''}\n{json.dumps(row, ensure_ascii=False)}".encode())
    out.write(b"\n]}\n")


def _write_xlsx(report: Report, out: BinaryIO) -> None:
    write_report_workbook(
        multi_label_workbook.sheets(report) if report.is_multi_label else _sheets(report), out
    )


def _sheets(report: Report) -> dict[str, Iterable[Line]]:
    figures = report_figures.figures(report, _)
    breakdowns = reports.findings(report).by_column
    columns = (
        _("Class"),
        _("Total"),
        _("Right"),
        _("Wrong"),
        _("Undecided"),
        _("Precision"),
        _("Recall"),
        "F1",
    )
    by_column = breakdown_lines(breakdowns, _("Accuracy on all rows"))
    return {
        _("Result"): _summary_lines(figures, page_of(report).which_rows),
        _("Each class"): [columns, *(list(of_class.values()) for of_class in figures["classes"])],
        _("Confusion matrix"): _matrix_lines(figures),
        **({_("Accuracy by column"): by_column} if breakdowns else {}),
        _("All rows"): _row_lines(report, [breakdown.column for breakdown in breakdowns]),
    }


def _summary_lines(figures: dict[str, Any], which_rows: str) -> Iterator[Line]:
    yield from opening_lines(figures, which_rows)
    for title, name in (
        (_("Accuracy on all rows"), "accuracy"),
        (_("Accuracy on decided rows"), "accuracy_decided"),
    ):
        yield title, figures[name], _("Interval (95%)"), *(figures[f"{name}_interval"] or ())
    yield _("Share decided"), figures["coverage"]
    yield _("Macro-F1"), figures["macro_f1"]
    yield _("Majority-class baseline"), figures["baseline"]
    yield _("Left out"), figures["left_out"]
    yield _("Picked rows that were left out"), figures["picked_left_out"]
    if figures["picked_tested"]:
        yield _("Picked rows that were tested, which distort every figure"), figures["picked_tested"]
    yield _("Also in the training set"), figures["leaked"]
    unseen = figures["without_leaked"]
    if unseen:
        yield _("Accuracy without them"), unseen["accuracy"]
    comparison = figures["comparison"]
    if comparison:
        yield _("Compare with"), figures["rival"], comparison["rival"]["accuracy"]
        yield _("Difference"), comparison["difference"], "McNemar p", comparison["p_value"]


def _matrix_lines(figures: dict[str, Any]) -> Iterator[Line]:
    labels = [of_class["label"] for of_class in figures["classes"]]
    counts = {(cell["label"], cell["verdict"]): cell["rows"] for cell in figures["confusion"]}
    yield _("Label"), *labels, _("Undecided")
    for label in labels:
        yield label, *(counts.get((label, verdict), 0) for verdict in chain(labels, [None]))


def _row_lines(report: Report, kept: list[str]) -> Iterator[Line]:
    yield (
        _("Result"),
        _("Label"),
        _("Verdict"),
        _("Probability"),
        _("Text"),
        _("Title"),
        _("Source"),
        _("Strongest phrases"),
        _("Also in the training set"),
        _("Fold"),
        _("The other's verdict, if different"),
        *kept,
    )
    results = {"right": _("Right"), "wrong": _("Wrong"), "undecided": _("Undecided")}
    for row in report_figures.all_rows(report):
        phrases = "; ".join("{text} ({for} +{bits})".format_map(phrase) for phrase in row["evidence"])
        columns = row.pop("columns")
        yield [
            *(row | {"result": results[row["result"]], "evidence": phrases}).values(),
            *map(columns.get, kept),
        ]


WRITERS = {"html": _write_html, "xlsx": _write_xlsx, "json": _write_json}
