"""A report as plain values, for its JSON and xlsx files and for the API."""

from collections.abc import Callable, Iterator
from typing import Any

import msgspec

from classifier.common.messages import Message
from classifier.engine.evaluation.metrics import scores
from classifier.engine.evaluation.shortcuts import Shortcut
from classifier.engine.evaluation.significance import McNemarResult
from classifier.engine.text.positions import TITLE_END
from classifier.models import Report, ReportRow
from classifier.services.reports import reports
from classifier.services.reports.findings import Comparison

_PAGE_ROWS = 500


def figures(report: Report, translate: Callable[[str], str] = str) -> dict[str, Any]:
    found, params = reports.findings(report), reports.params_of(report)
    confusion = found.evaluation.confusion
    values = {
        "subject": Message.from_json(report.subject).render(translate),
        "rival": report.rival and Message.from_json(report.rival).render(translate),
        "corpora": report.corpus_names,
        "split": params.split or "all",
        "cross_validation": params.cross_validation,
        "created": report.created,
        "wenbai": found.wenbai,
        **scores(found.evaluation),
        "confusion": [{"label": a, "verdict": b, "rows": rows} for (a, b), rows in confusion.items()],
        "fold_accuracies": found.fold_accuracies,
        "mapping": {label: target or None for label, target in params.mapping.items()},
        "left_out": found.left_out,
        "picked_left_out": found.picked_left_out,
        "picked_tested": found.picked_tested,
        "unknown_labels": found.unknown_labels,
        "leaked": found.leaked,
        "without_leaked": found.unseen and scores(found.unseen),
        "shortcuts": [_shortcut(shortcut) for shortcut in found.shortcuts],
        "comparison": found.comparison and _comparison(found.comparison),
        "by_column": found.by_column,
        "curves": found.curves,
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
        "on_unseen_rows": comparison.unseen and _mcnemar(comparison.unseen),
        "rival": scores(comparison.evaluation) | {"leaked": comparison.leaked},
    }


def _mcnemar(mcnemar: McNemarResult) -> dict[str, Any]:
    return msgspec.structs.asdict(mcnemar) | {"difference": mcnemar.difference, "p_value": mcnemar.p_value}


def row_values(row: ReportRow, labels: list[str]) -> dict[str, Any]:
    def name(column: int) -> str | None:
        return labels[column] if column >= 0 else None

    title, _, text = row.text.rpartition(TITLE_END)
    return {
        "result": row.result,
        "label": name(row.truth),
        "favoured": name(row.favoured),
        "probability": row.probability,
        "text": text,
        "title": title,
        "source": row.source,
        "evidence": [
            {
                "text": row.text[start:end],
                "for": name(row.favoured if bits >= 0 else row.runner_up or 0),
                "bits": abs(bits),
            }
            for start, end, bits in row.phrases or ()
        ],
        "leaked": row.leaked,
        "fold": row.fold,
        "rival_favoured": None if row.rival_favoured is None else name(row.rival_favoured) or "",
        "columns": row.columns,
    }


def all_rows(report: Report) -> Iterator[dict[str, Any]]:
    labels = report.findings["labels"]
    return (row_values(row, labels) for row in report.rows.order_by("pk").iterator(_PAGE_ROWS))
