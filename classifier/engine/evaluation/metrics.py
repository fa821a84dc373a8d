"""Scores verdicts against known labels."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from statistics import fmean
from typing import Any, NamedTuple

from classifier.engine.evaluation.significance import MIN_MEASURED_ROWS, interval


class VerdictCount(NamedTuple):
    """How many rows had one true label and one verdict. Reports store it as a JSON array, in this order."""

    truth: str
    favoured: str | None
    decided: bool
    rows: int


@dataclass(frozen=True)
class ClassResult:
    """One class's figures. Precision is None if it was never favoured, and recall if it has no rows."""

    label: str
    total: int
    right: int
    wrong: int
    undecided: int
    precision: float | None
    recall: float | None
    f1: float


class Evaluation:
    """Metrics from counts of rows by true label and verdict.

    Accuracy, precision, recall and F1 go by the favoured label on every row, decided or not.
    A row with no evidence favours none, so it is a miss.
    """

    def __init__(self, cells: Iterable[tuple[str, str | None, bool, int]] = ()) -> None:
        """Take cells that have the fields of `VerdictCount`."""
        self._cells = Counter({(truth, label, decided): rows for truth, label, decided, rows in cells})

    def cells(self) -> list[VerdictCount]:
        return [VerdictCount(*cell, rows) for cell, rows in self._cells.items()]

    def __add__(self, other: "Evaluation") -> "Evaluation":
        return Evaluation((*cell, rows) for cell, rows in (self._cells + other._cells).items())

    def strict(self) -> "Evaluation":
        """Return the evaluation of the same rows, with every undecided one as a miss."""
        return Evaluation(
            VerdictCount(truth, label, decided=label is not None, rows=rows)
            for (truth, label), rows in self.confusion.items()
        )

    @property
    def confusion(self) -> Counter[tuple[str, str | None]]:
        """Count the rows by true label and verdict, where None is undecided."""
        confusion: Counter[tuple[str, str | None]] = Counter()
        for (truth, label, decided), rows in self._cells.items():
            confusion[truth, label if decided else None] += rows
        return confusion

    @property
    def rows(self) -> int:
        return self._cells.total()

    @property
    def classes(self) -> list[ClassResult]:
        """Return the figures of each class that is true or favoured in some row."""
        totals: Counter[str] = Counter()
        predicted: Counter[str] = Counter()
        hits: Counter[str] = Counter()
        for (truth, label, _), rows in self._cells.items():
            totals[truth] += rows
            if label == truth:
                hits[truth] += rows
            if label is not None:
                predicted[label] += rows
        confusion = self.confusion
        return [
            ClassResult(
                label=name,
                total=totals[name],
                right=confusion[name, name],
                wrong=totals[name] - confusion[name, name] - confusion[name, None],
                undecided=confusion[name, None],
                precision=hits[name] / predicted[name] if predicted[name] else None,
                recall=hits[name] / totals[name] if totals[name] else None,
                f1=2 * hits[name] / (predicted[name] + totals[name]),
            )
            for name in sorted(totals | predicted)
        ]

    @property
    def largest_class(self) -> ClassResult:
        return max(self.classes, key=lambda result: result.total)

    @property
    def majority_baseline(self) -> float:
        """Return the accuracy of always guessing the largest class."""
        return self.largest_class.total / self.rows

    @property
    def hits(self) -> int:
        """Count the rows that favour their true label, decided or not."""
        return sum(rows for (truth, label, _), rows in self._cells.items() if truth == label)

    @property
    def decided(self) -> int:
        return sum(rows for (_, _, decided), rows in self._cells.items() if decided)

    @property
    def undecided(self) -> int:
        return self.rows - self.decided

    @property
    def right(self) -> int:
        """Count the rows that were decided for their true label."""
        return sum(
            rows for (truth, label, decided), rows in self._cells.items() if decided and truth == label
        )

    @property
    def wrong(self) -> int:
        return self.decided - self.right

    @property
    def accuracy(self) -> float:
        return self.hits / self.rows

    @property
    def has_enough_rows(self) -> bool:
        """Say whether the accuracy may stand in a list or a headline."""
        return self.rows >= MIN_MEASURED_ROWS

    @property
    def has_enough_decided(self) -> bool:
        return self.decided >= MIN_MEASURED_ROWS

    @property
    def accuracy_interval(self) -> tuple[float, float] | None:
        return interval(self.hits, self.rows)

    @property
    def coverage(self) -> float:
        return self.decided / self.rows

    @property
    def accuracy_decided(self) -> float | None:
        return self.right / self.decided if self.decided else None

    @property
    def accuracy_decided_interval(self) -> tuple[float, float] | None:
        return interval(self.right, self.decided)

    @property
    def macro_f1(self) -> float:
        return fmean(result.f1 for result in self.classes)


def scores(evaluation: Evaluation) -> dict[str, Any]:
    """Return the figures under the names that the command, the API and a report's JSON file use."""
    names = (
        *("rows", "right", "wrong", "undecided", "accuracy", "accuracy_interval", "coverage"),
        *("accuracy_decided", "accuracy_decided_interval", "macro_f1"),
    )
    return {name: getattr(evaluation, name) for name in names} | {
        "baseline": evaluation.majority_baseline,
        "classes": [asdict(result) for result in evaluation.classes],
    }
