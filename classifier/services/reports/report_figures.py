"""A report as plain values, for its JSON and xlsx files and for the API."""

from collections.abc import Callable, Iterator
from typing import Any

import msgspec

from classifier.engine.evaluation.metrics import scores
from classifier.engine.evaluation.shortcuts import Shortcut
from classifier.engine.evaluation.significance import McNemarResult
from classifier.engine.text.positions import TITLE_END
from classifier.models import Report, ReportRow
from classifier.services.reports import reports
from classifier.services.reports.findings import Comparison
from classifier.services.reports.multi_label import figures as multi_label
from classifier.services.reports.report_params import what_was_tested

_PAGE_ROWS = 500


def figures(report: Report, translate: Callable[[str], str] = str) -> dict[str, Any]:
    """Return everything in the report but its rows, under the names that the API documents."""
    if report.is_multi_label:
        return multi_label.figures(report, translate)
    findings = reports.findings(report)
    params = reports.params_of(report)
    confusion = [
        {"label": label, "verdict": verdict, "rows": rows}
        for (label, verdict), rows in findings.evaluation.confusion.items()
    ]
    values = {
        **what_was_tested(report, translate),
        "wenbai": findings.wenbai,
        **scores(findings.evaluation),
        "confusion": confusion,
        "fold_accuracies": findings.fold_accuracies,
        "mapping": {label: target or None for label, target in params.mapping.items()},
        "left_out": findings.left_out,
        "picked_left_out": findings.picked_left_out,
        "picked_tested": findings.picked_tested,
        "unknown_labels": findings.unknown_labels,
        "leaked": findings.leaked,
        "without_leaked": scores(findings.unseen) if findings.unseen else None,
        "shortcuts": [_shortcut(shortcut) for shortcut in findings.shortcuts],
        "comparison": _comparison(findings.comparison) if findings.comparison else None,
        "by_column": findings.by_column,
        "curves": findings.curves,
        "learning_curve": report.learning_curve,
        "recipes": report.recipes,
    }
    return msgspec.to_builtins(values)


def _shortcut(shortcut: Shortcut) -> dict[str, Any]:
    return {
        "kind": shortcut.kind,
        "accuracy": shortcut.accuracy,
        "baseline": shortcut.majority_baseline,
        "rows": shortcut.rows,
        "warning": shortcut.is_warning,
    }


def _comparison(comparison: Comparison) -> dict[str, Any]:
    return {
        **_mcnemar(comparison.mcnemar),
        "disagreements": comparison.disagreements,
        "on_unseen_rows": _mcnemar(comparison.unseen) if comparison.unseen else None,
        "rival": scores(comparison.evaluation) | {"leaked": comparison.leaked},
    }


def _mcnemar(mcnemar: McNemarResult) -> dict[str, Any]:
    return msgspec.structs.asdict(mcnemar) | {"difference": mcnemar.difference, "p_value": mcnemar.p_value}


def row_values(report: Report, row: ReportRow) -> dict[str, Any]:
    """Return a tested row as plain values."""
    labels = report.findings["labels"]
    if report.is_multi_label:
        return multi_label.row_values(row, labels)
    title, _, text = row.text.rpartition(TITLE_END)
    rival_favoured = None  # The two agree.
    if row.rival_favoured is not None:
        rival_favoured = _class_name(row.rival_favoured, labels) or ""
    return {
        "result": row.result,
        "label": _class_name(row.truth, labels),
        "favoured": _class_name(row.favoured, labels),
        "probability": row.probability,
        "text": text,
        "title": title,
        "source": row.source,
        "evidence": _evidence(row, labels),
        "leaked": row.leaked,
        "fold": row.fold,
        "rival_favoured": rival_favoured,
        "columns": row.columns,
    }


def _evidence(row: ReportRow, labels: list[str]) -> list[dict[str, Any]]:
    """Return the strongest phrases. Positive bits speak for the favoured class, others for the runner-up."""
    if not row.phrases or row.runner_up is None:
        return []
    favoured, runner_up = _class_name(row.favoured, labels), _class_name(row.runner_up, labels)
    return [
        {"text": row.text[start:end], "for": favoured if bits >= 0 else runner_up, "bits": abs(bits)}
        for start, end, bits in row.phrases
    ]


def _class_name(column: int, labels: list[str]) -> str | None:
    return labels[column] if column >= 0 else None


def all_rows(report: Report) -> Iterator[dict[str, Any]]:
    return (row_values(report, row) for row in report.rows.order_by("pk").iterator(_PAGE_ROWS))
