"""A report's downloads: one HTML file, a workbook, JSON, and each chart."""

import json
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

from django.contrib.auth.decorators import login_required
from django.contrib.staticfiles import finders
from django.http import Http404
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from classifier import access
from classifier.access import SignedInRequest
from classifier.formats.export import fitted_cell, write_workbook
from classifier.models import Report
from classifier.services import report_figures
from classifier.views.charts import svg_file
from classifier.views.feedback import attachment, errors_on_next_page, file_name
from classifier.views.report_page import ReportPage

_STYLES = "tokens", "layout", "controls", "data", "evidence", "projects", "charts", "reports"
_LISTED_IN_HTML = 100

Line = Sequence[object]


@login_required
def download(request: SignedInRequest, pk: int, format_name: str) -> HttpResponseBase:
    report = access.load(request, Report, pk)
    if not (write := _WRITERS.get(format_name)):
        raise Http404
    with errors_on_next_page(request):
        return attachment(_name(report, format_name), lambda out: write(report, out))
    return redirect(report)


@login_required
def chart(request: SignedInRequest, pk: int, name: str) -> HttpResponseBase:
    report = access.load(request, Report, pk)
    if not (found := ReportPage(report).charts.get(name)):
        raise Http404
    return attachment(_name(report, f"{name}.svg"), lambda out: out.write(svg_file(found).encode()))


def _name(report: Report, extension: str) -> str:
    return file_name(f"{str(report)[:60]} {report.created:%Y-%m-%d}", extension)


def _write_html(report: Report, out: BinaryIO) -> None:
    styles = "".join(Path(str(finders.find(f"css/{name}.css"))).read_text("utf-8") for name in _STYLES)
    context = ReportPage(report).context(_LISTED_IN_HTML)
    context |= {"is_file": True, "styles": styles, "thresholds": None, "language": get_language()}
    out.write(render_to_string("reports/file.html", context).encode())


def _write_json(report: Report, out: BinaryIO) -> None:
    """A row at a time, so that the size of the report does not matter."""
    head = json.dumps(report_figures.figures(report, _), ensure_ascii=False)
    out.write(f'{head.removesuffix("}")}, "tested_rows": ['.encode())
    for number, row in enumerate(report_figures.all_rows(report)):
        out.write(f"{',' if number else ''}\n{json.dumps(row, ensure_ascii=False)}".encode())
    out.write(b"\n]}\n")


def _write_xlsx(report: Report, out: BinaryIO) -> None:
    figures = report_figures.figures(report, _)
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
    sheets = {
        _("Result"): _summary_lines(figures, ReportPage(report).which_rows),
        _("Each class"): [columns, *(list(each.values()) for each in figures["classes"])],
        _("Confusion matrix"): _matrix_lines(figures),
        _("All rows"): _row_lines(report),
    }
    write_workbook(
        {name: (list(map(fitted_cell, line)) for line in lines) for name, lines in sheets.items()}, out
    )


def _summary_lines(figures: dict[str, Any], which_rows: str) -> Iterator[Line]:
    yield _("Model"), figures["subject"]
    yield _("Corpora"), ", ".join(figures["corpora"]), which_rows
    yield _("Date"), figures["created"][:10], f"Wenbai {figures['wenbai']}"
    if folding := figures["cross_validation"]:
        yield _("Folds"), folding["folds"], _("Seed"), folding["seed"], _("By source"), folding["by_source"]
    yield _("Rows"), figures["rows"]
    for title, name in (
        (_("Accuracy on all rows"), "accuracy"),
        (_("Accuracy on decided rows"), "accuracy_decided"),
    ):
        yield title, figures[name], _("Interval (95%)"), *(figures[f"{name}_interval"] or ())
    yield _("Share decided"), figures["coverage"]
    yield _("Macro-F1"), figures["macro_f1"]
    yield _("Always guessing the largest class"), figures["baseline"]
    yield _("Left out"), figures["left_out"]
    yield _("Also in the training rows"), figures["leaked"]
    if unseen := figures["without_leaked"]:
        yield _("Accuracy without them"), unseen["accuracy"]
    if comparison := figures["comparison"]:
        yield _("Compare with"), figures["rival"], comparison["rival"]["accuracy"]
        yield _("Difference"), comparison["difference"], "McNemar p", comparison["p_value"]


def _matrix_lines(figures: dict[str, Any]) -> Iterator[Line]:
    labels = [each["label"] for each in figures["classes"]]
    counts = {(cell["label"], cell["verdict"]): cell["rows"] for cell in figures["confusion"]}
    yield _("Label"), *labels, _("Undecided")
    for label in labels:
        yield label, *(counts.get((label, verdict), 0) for verdict in chain(labels, [None]))


def _row_lines(report: Report) -> Iterator[Line]:
    yield (
        *(
            _("Result"),
            _("Label"),
            _("Verdict"),
            _("Probability"),
            _("Text"),
            _("Title"),
            _("Source"),
        ),
        *(
            _("Strongest phrases"),
            _("Also in the training rows"),
            _("Fold"),
            _("The other's verdict, if different"),
        ),
    )
    results = {"right": _("Right"), "wrong": _("Wrong"), "undecided": _("Undecided")}
    for row in report_figures.all_rows(report):
        phrases = "; ".join("{text} ({for} +{bits})".format_map(clue) for clue in row["evidence"])
        yield list((row | {"result": results[row["result"]], "evidence": phrases}).values())


_WRITERS = {"html": _write_html, "xlsx": _write_xlsx, "json": _write_json}
