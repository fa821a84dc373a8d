"""Scores the label sets that a model gave against those that the rows have."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

import msgspec
import numpy as np

from classifier.common.checkpoints import checkpoint
from classifier.common.label_sets import LabelSet
from classifier.engine.arrays import Floats
from classifier.engine.evaluation.multi_label.resampling import (
    MAX_GROUPS,
    f1,
    paired_p_value,
    percentile_interval,
    resamples,
)
from classifier.engine.evaluation.significance import MIN_MEASURED_ROWS, SIGNIFICANCE, interval
from classifier.engine.frozen import Frozen

Interval = tuple[float, float]


class Answer(NamedTuple):
    """The labels that a row has, and those that a model gave it."""

    truth: LabelSet
    given: LabelSet
    has_evidence: bool = True

    @property
    def is_right(self) -> bool:
        return self.truth == self.given


class LabelResult(Frozen, frozen=True):
    """One label's figures. Precision is None if it was never given, and recall if no row has it."""

    label: str
    total: int  # the rows that have it, which the next three divide
    right: int
    wrong: int
    undecided: int  # missed because the model knew nothing in the text
    missed: int  # wrong or undecided
    wrongly_given: int
    precision: float | None
    recall: float | None
    f1: float
    f1_interval: Interval


class MultiLabelEvaluation(Frozen, frozen=True):
    """A model's figures. There is no F1 if no row has a label and none was given one."""

    rows: int
    exactly_right: int
    undecided: int  # rows in which the model knew nothing
    rows_with_no_label: int
    no_label_right: int  # those of them that were given none
    micro_f1: float | None
    micro_f1_interval: Interval | None
    macro_f1: float | None  # the mean over `classes`
    macro_f1_interval: Interval | None
    micro_precision: float | None
    micro_recall: float | None
    classes: tuple[LabelResult, ...]  # each label that some row has or was given

    @property
    def has_enough_rows(self) -> bool:
        """Say whether the F1 may stand in a list or a headline."""
        return self.rows >= MIN_MEASURED_ROWS and self.micro_f1 is not None

    @property
    def wrong(self) -> int:
        """Count the rows with at least one label missed or wrongly given."""
        return self.rows - self.exactly_right

    @property
    def exact_match(self) -> float:
        return self.exactly_right / self.rows

    @property
    def exact_match_interval(self) -> Interval | None:
        return interval(self.exactly_right, self.rows)


class PairedResult(Frozen, frozen=True):
    """Two models on the same rows."""

    first: MultiLabelEvaluation
    second: MultiLabelEvaluation
    p_value: float

    @property
    def rows(self) -> int:
        return self.first.rows

    @property
    def difference(self) -> float:
        return (self.first.micro_f1 or 0) - (self.second.micro_f1 or 0)

    @property
    def is_significant(self) -> bool:
        return self.p_value < SIGNIFICANCE


class Tally:
    """Counts that grow with the labels and not with the rows, so that any number of rows can be added."""

    def __init__(self, answers: Iterable[Answer] = ()) -> None:
        self.rows = 0
        self._exactly_right = 0
        self._undecided = 0
        self._rows_with_no_label = 0
        self._no_label_right = 0
        self._missed: Counter[str] = Counter()
        self._missed_undecided: Counter[str] = Counter()
        # For each label, a count for each group of rows.
        self._hits: dict[str, list[int]] = defaultdict(lambda: [0] * MAX_GROUPS)
        self._mistakes: dict[str, list[int]] = defaultdict(lambda: [0] * MAX_GROUPS)
        self._random = np.random.default_rng(0)
        self._groups = list(range(MAX_GROUPS))  # of the present run of MAX_GROUPS rows
        self.add(answers)

    def add(self, answers: Iterable[Answer]) -> None:
        for answer in answers:
            place = self.rows % MAX_GROUPS
            if self.rows and not place:
                checkpoint()
                self._groups = self._random.integers(MAX_GROUPS, size=MAX_GROUPS).tolist()
            self._count_row(answer)
            self._count_labels(answer, self._groups[place])

    def _count_row(self, answer: Answer) -> None:
        self.rows += 1
        if answer.is_right:
            self._exactly_right += 1
        if not answer.has_evidence:
            self._undecided += 1
        if not answer.truth:
            self._rows_with_no_label += 1
            if not answer.given:
                self._no_label_right += 1

    def _count_labels(self, answer: Answer, group: int) -> None:
        for label in answer.truth:
            if label in answer.given:
                self._hits[label][group] += 1
                continue
            self._mistakes[label][group] += 1
            self._missed[label] += 1
            if not answer.has_evidence:
                self._missed_undecided[label] += 1
        for label in answer.given:
            if label not in answer.truth:
                self._mistakes[label][group] += 1

    @property
    def labels(self) -> list[str]:
        """Return the labels that some row has or was given."""
        return sorted(self._hits.keys() | self._mistakes.keys())

    def _tables(self) -> tuple[Floats, Floats]:
        """Return the hits and the mistakes, each in an array of shape (groups, labels)."""
        labels = self.labels
        hits, mistakes = np.zeros((2, MAX_GROUPS, len(labels)))
        for column, label in enumerate(labels):
            hits[:, column] = self._hits.get(label, 0)
            mistakes[:, column] = self._mistakes.get(label, 0)
        return hits[: self.rows], mistakes[: self.rows]

    def evaluation(self) -> MultiLabelEvaluation:
        """Return the figures of the rows so far, of which there must be at least one."""
        hits, mistakes = self._tables()
        draws = resamples(len(hits))
        drawn_hits, drawn_mistakes = draws @ hits, draws @ mistakes
        drawn_f1 = f1(drawn_hits, drawn_mistakes)
        classes = tuple(self._result(label, drawn_f1[:, column]) for column, label in enumerate(self.labels))
        micro_f1 = micro_interval = macro_f1 = macro_interval = None
        if classes:
            micro_f1 = float(f1(hits.sum(), mistakes.sum()))
            drawn_micro = f1(drawn_hits.sum(axis=1), drawn_mistakes.sum(axis=1))
            micro_interval = percentile_interval(micro_f1, drawn_micro, self.rows)
            macro_f1 = float(np.mean([result.f1 for result in classes]))
            drawn_macro = np.nanmean(drawn_f1[~np.isnan(drawn_micro)], axis=1)
            macro_interval = percentile_interval(macro_f1, drawn_macro, self.rows)
        right = sum(result.right for result in classes)
        return MultiLabelEvaluation(
            rows=self.rows,
            exactly_right=self._exactly_right,
            undecided=self._undecided,
            rows_with_no_label=self._rows_with_no_label,
            no_label_right=self._no_label_right,
            micro_f1=micro_f1,
            micro_f1_interval=micro_interval,
            macro_f1=macro_f1,
            macro_f1_interval=macro_interval,
            micro_precision=_share(right, right + sum(result.wrongly_given for result in classes)),
            micro_recall=_share(right, right + self._missed.total()),
            classes=classes,
        )

    def _result(self, label: str, drawn_f1: Floats) -> LabelResult:
        right = sum(self._hits.get(label, ()))
        mistakes = sum(self._mistakes.get(label, ()))
        missed = self._missed[label]
        label_f1 = 2 * right / (2 * right + mistakes)
        return LabelResult(
            label=label,
            total=right + missed,
            right=right,
            wrong=missed - self._missed_undecided[label],
            undecided=self._missed_undecided[label],
            missed=missed,
            wrongly_given=mistakes - missed,
            precision=_share(right, right + mistakes - missed),
            recall=_share(right, right + missed),
            f1=label_f1,
            f1_interval=percentile_interval(label_f1, drawn_f1, right + mistakes),
        )

    def compared_with(self, other: "Tally") -> PairedResult:
        """Compare this model with another, whose tally has the same rows in the same order."""
        p_value = paired_p_value(self._group_totals(), other._group_totals())
        return PairedResult(self.evaluation(), other.evaluation(), p_value)

    def _group_totals(self) -> Floats:
        return np.column_stack([table.sum(axis=1) for table in self._tables()])


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def multi_label_scores(evaluation: MultiLabelEvaluation) -> dict[str, Any]:
    """Return the figures under the names that the command, the API and a report's JSON file use."""
    figures = msgspec.to_builtins(evaluation)
    classes = figures.pop("classes")
    return figures | {
        "exact_match": evaluation.exact_match,
        "exact_match_interval": evaluation.exact_match_interval,
        "classes": classes,
    }
