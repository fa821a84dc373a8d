"""Scores verdicts against known labels."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from statistics import fmean
from typing import Any

from classifier.engine.evaluation.significance import MIN_MEASURED_ROWS, interval

# The true label, the favoured one, whether it was decided, and how many rows were so.
VerdictCount = tuple[str, str | None, bool, int]


@dataclass(frozen=True)
class ClassResult:
    """Precision is None if the class was never given, and recall if it has no rows."""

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

    def __init__(self, cells: Iterable[VerdictCount] = ()) -> None:
        self._cells = Counter({(truth, label, decided): rows for truth, label, decided, rows in cells})

    def cells(self) -> list[VerdictCount]:
        return [(*cell, rows) for cell, rows in self._cells.items()]

    def __add__(self, other: "Evaluation") -> "Evaluation":
        return Evaluation((*cell, rows) for cell, rows in (self._cells + other._cells).items())

    def strict(self) -> "Evaluation":
        """The same rows, with every undecided one as a miss."""
        return Evaluation((*cell, cell[1] is not None, rows) for cell, rows in self.confusion.items())

    @property
    def confusion(self) -> Counter[tuple[str, str | None]]:
        """Rows by true label and verdict, where None is undecided."""
        confusion: Counter[tuple[str, str | None]] = Counter()
        for (truth, label, decided), rows in self._cells.items():
            confusion[truth, label if decided else None] += rows
        return confusion

    @property
    def rows(self) -> int:
        return self._cells.total()

    @property
    def classes(self) -> list[ClassResult]:
        """Those that are true or favoured somewhere."""
        totals, predicted, hits = Counter[str](), Counter[str](), Counter[str]()
        for (truth, label, _), rows in self._cells.items():
            totals[truth] += rows
            hits[truth] += rows * (label == truth)
            if label is not None:
                predicted[label] += rows
        confusion, results = self.confusion, []
        for name in sorted(totals | predicted):
            total, right, undecided = totals[name], confusion[name, name], confusion[name, None]
            precision, recall = (hits[name] / rows if rows else None for rows in (predicted[name], total))
            f1 = 2 * hits[name] / (predicted[name] + total)
            results.append(
                ClassResult(name, total, right, total - right - undecided, undecided, precision, recall, f1)
            )
        return results

    @property
    def largest_class(self) -> ClassResult:
        return max(self.classes, key=lambda result: result.total)

    @property
    def majority_baseline(self) -> float:
        """What always guessing the largest class would score."""
        return self.largest_class.total / self.rows

    @property
    def hits(self) -> int:
        return sum(rows for (truth, label, _), rows in self._cells.items() if truth == label)

    @property
    def decided(self) -> int:
        return sum(rows for (_, _, decided), rows in self._cells.items() if decided)

    @property
    def undecided(self) -> int:
        return self.rows - self.decided

    @property
    def right(self) -> int:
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
    """By the names that the command, the API and a report's JSON file give them."""
    names = (
        *("rows", "right", "wrong", "undecided", "accuracy", "accuracy_interval", "coverage"),
        *("accuracy_decided", "accuracy_decided_interval", "macro_f1"),
    )
    return {name: getattr(evaluation, name) for name in names} | {
        "baseline": evaluation.majority_baseline,
        "classes": [asdict(each) for each in evaluation.classes],
    }
