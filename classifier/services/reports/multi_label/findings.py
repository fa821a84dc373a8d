"""All that a multi-label report's page shows, worked out once. Its size does not grow with the rows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import msgspec
import numpy as np
from msgspec import Struct

import classifier
from classifier.common.label_sets import LabelSet
from classifier.engine.arrays import Flags, Integers
from classifier.engine.evaluation.breakdowns import Breakdown, breakdowns
from classifier.engine.evaluation.multi_label.metrics import MultiLabelEvaluation, PairedResult, Tally
from classifier.engine.evaluation.multi_label.results import RowResult
from classifier.models import Report
from classifier.models.cells import unpacked


class TestRow(NamedTuple):
    labels: LabelSet
    text: str
    source: str
    corpus_id: int
    row_id: int
    cells: str | None  # its kept columns, as they are stored
    was_picked: bool


@dataclass(frozen=True)
class Performance:
    results: list[RowResult]
    class_names: Sequence[str]  # what the rows call the model's labels; empty in a cross-validation
    leaked: Flags | None  # the rows that the model was trained on, if those are known

    @property
    def leaks(self) -> int | None:
        return None if self.leaked is None else int(self.leaked.sum())

    @property
    def unseen(self) -> Flags:
        return np.ones(len(self.results), bool) if self.leaked is None else ~self.leaked

    def tally(self, rows: Flags | None = None) -> Tally:
        """Count the answers of these rows, or of all."""
        results: Iterable[RowResult] = self.results if rows is None else compress(self.results, rows)
        return Tally(result.answer for result in results)

    def unknown_labels(self, evaluation: MultiLabelEvaluation) -> list[str]:
        known = set(self.class_names)
        return [result.label for result in evaluation.classes if known and result.label not in known]


@dataclass(frozen=True)
class Trial:
    """The rows that a report tested, and how its subject and its rival did on each."""

    rows: list[TestRow]
    subject: Performance
    rival: Performance | None
    folds: Integers | None  # each row's fold, in a cross-validation


class Comparison(Struct, frozen=True):
    """How the rival did, beside the subject."""

    paired: PairedResult
    # On the rows that neither model was trained on, if that leaves out some but not all.
    unseen: PairedResult | None
    class_names: list[str]
    leaked: int | None
    disagreements: int
    unknown_labels: list[str]


class MultiLabelFindings(Struct, frozen=True):
    labels: list[str]  # Stored rows give each label by its place here.
    class_names: list[str]  # what the report calls each of the model's labels, in the model's order
    evaluation: MultiLabelEvaluation
    leaked: int | None  # how many rows the model was trained on; None if its training rows are unknown
    unseen: MultiLabelEvaluation | None  # without the leaked rows, if those are some but not all
    fold_micro_f1: list[float | None]
    unknown_labels: list[str]
    comparison: Comparison | None
    by_column: list[Breakdown]  # of the rows that are exactly right
    picked_left_out: int
    unlabelled_left_out: int
    wenbai: str  # the release that made the report


def stored_findings(report: Report) -> MultiLabelFindings:
    return msgspec.convert(report.findings, MultiLabelFindings)


def findings_of(trial: Trial, *, picked_left_out: int, unlabelled_left_out: int) -> MultiLabelFindings:
    subject = trial.subject
    tally = subject.tally()
    evaluation = tally.evaluation()
    comparison = _comparison(subject, tally, trial.rival) if trial.rival else None
    labels = {*tally.labels, *subject.class_names}
    if comparison:
        labels.update(result.label for result in comparison.paired.second.classes)
    columns = (unpacked(row.cells) for row in trial.rows)
    are_right = (result.answer.is_right for result in subject.results)
    return MultiLabelFindings(
        labels=sorted(labels),
        class_names=list(subject.class_names),
        evaluation=evaluation,
        leaked=subject.leaks,
        unseen=subject.tally(subject.unseen).evaluation() if _is_part(subject.unseen) else None,
        fold_micro_f1=[] if trial.folds is None else _fold_micro_f1(subject, trial.folds),
        unknown_labels=subject.unknown_labels(evaluation),
        comparison=comparison,
        by_column=breakdowns(zip(columns, are_right, strict=True)),
        picked_left_out=picked_left_out,
        unlabelled_left_out=unlabelled_left_out,
        wenbai=classifier.__version__,
    )


def _is_part(rows: Flags) -> bool:
    return bool(rows.any() and not rows.all())


def _fold_micro_f1(subject: Performance, folds: Integers) -> list[float | None]:
    return [subject.tally(folds == fold).evaluation().micro_f1 for fold in np.unique(folds)]


def _comparison(subject: Performance, tally: Tally, rival: Performance) -> Comparison:
    paired = tally.compared_with(rival.tally())
    unseen = subject.unseen & rival.unseen
    pairs = zip(subject.results, rival.results, strict=True)
    return Comparison(
        paired=paired,
        unseen=subject.tally(unseen).compared_with(rival.tally(unseen)) if _is_part(unseen) else None,
        class_names=list(rival.class_names),
        leaked=rival.leaks,
        disagreements=sum(first.answer.given != second.answer.given for first, second in pairs),
        unknown_labels=rival.unknown_labels(paired.second),
    )
