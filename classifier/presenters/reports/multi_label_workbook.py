"""The sheets of a multi-label report's workbook."""

from collections.abc import Iterable, Iterator
from typing import Any

from django.utils.translation import gettext as _

from classifier.models import Report
from classifier.presenters.reports.multi_label_page import MultiLabelReportPage
from classifier.presenters.reports.workbook_lines import Line, breakdown_lines, opening_lines
from classifier.services.reports import report_figures


def sheets(report: Report) -> dict[str, Iterable[Line]]:
    figures = report_figures.figures(report, _)
    page = MultiLabelReportPage(report)
    breakdowns = page.findings.by_column
    by_column = breakdown_lines(breakdowns, _("Exactly right"))
    return {
        _("Result"): _summary_lines(figures, page.which_rows),
        _("Each label"): _label_lines(figures["classes"]),
        **({_("Accuracy by column"): by_column} if breakdowns else {}),
        _("Mistakes"): _mistake_lines(report),
        _("All rows"): _row_lines(report, [breakdown.column for breakdown in breakdowns]),
    }


def _summary_lines(figures: dict[str, Any], which_rows: str) -> Iterator[Line]:
    yield from opening_lines(figures, which_rows)
    titles = {"micro_f1": _("Micro-F1"), "macro_f1": _("Macro-F1"), "exact_match": _("Exactly right")}
    for name, title in titles.items():
        yield title, figures[name], _("Interval (95%)"), *(figures[f"{name}_interval"] or ())
    yield _("Precision"), figures["micro_precision"]
    yield _("Recall"), figures["micro_recall"]
    yield (
        _("Rows with none of the labels"),
        figures["rows_with_no_label"],
        _("Right"),
        figures["no_label_right"],
    )
    yield _("Labels that the model lacks"), *figures["unknown_labels"]
    yield _("Unlabelled rows that were left out"), figures["unlabelled_left_out"]
    yield _("Picked rows that were left out"), figures["picked_left_out"]
    yield _("Also in the training set"), figures["leaked"]
    if figures["without_leaked"]:
        yield _("Micro-F1 without them"), figures["without_leaked"]["micro_f1"]
    comparison = figures["comparison"]
    if comparison:
        yield _("Compare with"), figures["rival"], comparison["rival"]["micro_f1"]
        yield _("Difference"), comparison["difference"], "p", comparison["p_value"]


def _label_lines(classes: list[dict[str, Any]]) -> Iterator[Line]:
    titles = {
        "label": _("Label"),
        "total": _("Rows"),
        "missed": _("Missed"),
        "wrongly_given": _("Wrongly given"),
        "precision": _("Precision"),
        "recall": _("Recall"),
        "f1": "F1",
    }
    yield *titles.values(), _("Interval (95%)")
    for result in classes:
        yield *(result[name] for name in titles), *result["f1_interval"]


def _mistake_lines(report: Report) -> Iterator[Line]:
    """Yield a line for each mistake, so that a spreadsheet can filter them by label."""
    yield _("Label"), _("Result"), _("Probability"), _("Text"), _("Title"), _("Strongest phrases")
    kinds = {"missed": _("Missed"), "wrongly_given": _("Wrongly given")}
    for row in report_figures.all_rows(report):
        if not row["mistakes"]:
            break  # The rows that are right come last.
        for mistake in row["mistakes"]:
            phrases = "; ".join("{text} ({bits:+})".format_map(phrase) for phrase in mistake["evidence"])
            kind = kinds[mistake["kind"]]
            yield mistake["label"], kind, mistake["probability"], row["text"], row["title"], phrases


def _row_lines(report: Report, kept: list[str]) -> Iterator[Line]:
    yield (
        _("Result"),
        _("True labels"),
        _("Verdict"),
        _("Text"),
        _("Title"),
        _("Source"),
        _("Also in the training set"),
        _("Fold"),
        _("The other's verdict, if different"),
        *kept,
    )
    results = {"right": _("Right"), "wrong": _("Wrong")}
    for row in report_figures.all_rows(report):
        yield (
            results[row["result"]],
            _joined(row["labels"]),
            _joined(row["given"]),
            *(row[name] for name in ("text", "title", "source", "leaked", "fold")),
            None if row["rival_given"] is None else _joined(row["rival_given"]),
            *map(row["columns"].get, kept),
        )


def _joined(labels: list[str]) -> str:
    return ", ".join(labels) or _("None of these")
