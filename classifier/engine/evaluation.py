"""Scores verdicts against known labels."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from classifier.engine.model import Verdict


@dataclass(frozen=True)
class ClassResult:
    label: str
    total: int
    right: int
    wrong: int
    undecided: int


class Evaluation:
    """Gathers (true label, verdict) pairs in constant memory."""

    def __init__(self, cells: Iterable[tuple[str, str | None, bool, int]] = ()) -> None:
        self._cells = Counter({(truth, label, decided): rows for truth, label, decided, rows in cells})

    def cells(self) -> list[tuple[str, str | None, bool, int]]:
        """The true label, the favoured one, whether it was decided, and how many rows were so."""
        return [(*cell, rows) for cell, rows in self._cells.items()]

    def add(self, labels: Iterable[str], verdicts: Iterable[Verdict]) -> None:
        self._cells.update(
            (label, verdict.label, verdict.decided) for label, verdict in zip(labels, verdicts, strict=True)
        )

    @property
    def rows(self) -> int:
        return self._cells.total()

    @property
    def classes(self) -> list[ClassResult]:
        outcomes: Counter[tuple[str, bool | None]] = Counter()
        for (truth, label, decided), rows in self._cells.items():
            outcomes[truth, label == truth if decided else None] += rows
        results = []
        for truth in sorted({truth for truth, _ in outcomes}):
            right, wrong, undecided = (outcomes[truth, outcome] for outcome in (True, False, None))
            results.append(ClassResult(truth, right + wrong + undecided, right, wrong, undecided))
        return results

    @property
    def accuracy(self) -> float:
        """By the favoured label on every row, decided or not. A row with no evidence is wrong."""
        return sum(rows for (truth, label, _), rows in self._cells.items() if truth == label) / self.rows

    @property
    def decided(self) -> int:
        return sum(rows for (_, _, decided), rows in self._cells.items() if decided)

    @property
    def coverage(self) -> float:
        return self.decided / self.rows

    @property
    def accuracy_decided(self) -> float | None:
        return sum(result.right for result in self.classes) / self.decided if self.decided else None

    @property
    def macro_f1(self) -> float:
        """By the favoured label, over the classes that are true or favoured somewhere."""
        hits: Counter[str] = Counter()
        mentions: Counter[str] = Counter()
        for (truth, label, _), rows in self._cells.items():
            mentions[truth] += rows
            if label is not None:
                mentions[label] += rows
            if label == truth:
                hits[truth] += rows
        return sum(2 * hits[label] / count for label, count in mentions.items()) / len(mentions)
