"""The confusion matrix, arranged for its template."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from classifier.engine.evaluation.metrics import Evaluation

_MAX_CLASSES = 30
_COMMONEST = 50
# A cell's depth of colour, by its share of its row. Errors are rarer, so theirs deepens sooner.
_DEPTHS = {"right": (0, 0.5, 0.9), "wrong": (0, 0.02, 0.1), "undecided": (0, 0.05, 0.2)}


class MatrixCell(NamedTuple):
    truth: str
    verdict: str | None  # None is undecided
    rows: int
    result: str
    depth: int
    query: str  # for the list of its rows


class Confusion:
    """The whole matrix, or with too many classes for that, the commonest mistakes."""

    def __init__(self, evaluation: Evaluation, labels: Sequence[str]) -> None:
        self._counts = evaluation.confusion
        self._columns = {label: column for column, label in enumerate(labels)}
        self._totals = {figures.label: figures.total for figures in evaluation.classes}
        self.labels = list(self._totals)
        self.is_whole = len(self.labels) <= _MAX_CLASSES

    @property
    def lines(self) -> list[list[MatrixCell]]:
        truths = [label for label, total in self._totals.items() if total]
        return [[self._cell(truth, verdict) for verdict in [*self.labels, None]] for truth in truths]

    @property
    def commonest(self) -> list[MatrixCell]:
        mistakes = Counter(
            {(truth, verdict): rows for (truth, verdict), rows in self._counts.items() if truth != verdict}
        )
        return [self._cell(truth, verdict) for (truth, verdict), _rows in mistakes.most_common(_COMMONEST)]

    def _cell(self, truth: str, verdict: str | None) -> MatrixCell:
        rows = self._counts[truth, verdict]
        if verdict is None:
            result = "undecided"
        elif verdict == truth:
            result = "right"
        else:
            result = "wrong"
        depth = sum(1 for least in _DEPTHS[result] if rows > least * self._totals[truth])
        query = f"show={result}&truth={self._columns[truth]}"
        if verdict is not None:
            query += f"&favoured={self._columns[verdict]}"
        return MatrixCell(truth, verdict, rows, result, depth, query)
