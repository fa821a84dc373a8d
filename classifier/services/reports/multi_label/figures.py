"""A multi-label report as plain values, for its JSON and xlsx files and for the API."""

from collections.abc import Callable
from typing import Any

import msgspec

from classifier.engine.evaluation.multi_label.metrics import PairedResult, multi_label_scores
from classifier.engine.text.positions import TITLE_END
from classifier.models import Report, ReportRow
from classifier.services.reports.multi_label.findings import Comparison, stored_findings
from classifier.services.reports.multi_label.stored_rows import StoredMistake, labels_in, mistakes_in
from classifier.services.reports.report_params import params_of, what_was_tested


def figures(report: Report, translate: Callable[[str], str] = str) -> dict[str, Any]:
    """Return everything in the report but its rows, under the names that the API documents."""
    findings = stored_findings(report)
    values = {
        **what_was_tested(report, translate),
        "wenbai": findings.wenbai,
        **multi_label_scores(findings.evaluation),
        "fold_micro_f1": findings.fold_micro_f1,
        "mapping": {label: target or None for label, target in params_of(report).mapping.items()},
        "picked_left_out": findings.picked_left_out,
        "unlabelled_left_out": findings.unlabelled_left_out,
        "unknown_labels": findings.unknown_labels,
        "leaked": findings.leaked,
        "without_leaked": multi_label_scores(findings.unseen) if findings.unseen else None,
        "comparison": _comparison(findings.comparison) if findings.comparison else None,
        "by_column": findings.by_column,
        "recipes": report.recipes,
    }
    return msgspec.to_builtins(values)


def _comparison(comparison: Comparison) -> dict[str, Any]:
    rival = {"leaked": comparison.leaked, "unknown_labels": comparison.unknown_labels}
    return {
        **_paired(comparison.paired),
        "disagreements": comparison.disagreements,
        "on_unseen_rows": _paired(comparison.unseen) if comparison.unseen else None,
        "rival": multi_label_scores(comparison.paired.second) | rival,
    }


def _paired(paired: PairedResult) -> dict[str, Any]:
    return {"rows": paired.rows, "difference": paired.difference, "p_value": paired.p_value}


def row_values(row: ReportRow, labels: list[str]) -> dict[str, Any]:
    """Return a tested row as plain values. `labels` are those of the report's findings."""
    title, _, text = row.text.rpartition(TITLE_END)
    truth, given, rival_given = labels_in(row, labels)
    return {
        "result": row.result,
        "labels": truth,
        "given": given,
        "mistakes": [_mistake(mistake, row.text, labels) for mistake in mistakes_in(row)],
        "text": text,
        "title": title,
        "source": row.source,
        "leaked": row.leaked,
        "fold": row.fold,
        "rival_given": rival_given,
        "columns": row.columns,
    }


def _mistake(mistake: StoredMistake, text: str, labels: list[str]) -> dict[str, Any]:
    return {
        "label": labels[mistake.place],
        "kind": "missed" if mistake.is_missed else "wrongly_given",
        "probability": mistake.probability,
        "evidence": [{"text": text[start:end], "bits": bits} for start, end, bits in mistake.phrases],
    }
