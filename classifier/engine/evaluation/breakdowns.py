"""Accuracy for each value of a kept column."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from classifier.common.checkpoints import checkpoint
from classifier.engine.evaluation.curves import RowGroup
from classifier.engine.evaluation.significance import MIN_MEASURED_ROWS, interval
from classifier.engine.frozen import Frozen

NAMED_VALUES = 100
MAX_VALUE_LENGTH = 200


class ValueGroup(RowGroup, frozen=True):
    value: str  # empty for the rows that have none

    @property
    def accuracy(self) -> float:
        return self.right_rows / self.rows

    @property
    def has_enough_rows(self) -> bool:
        return self.rows >= MIN_MEASURED_ROWS


class Breakdown(Frozen, frozen=True):
    column: str
    values: int  # how many different ones there are
    groups: tuple[ValueGroup, ...]  # the commonest first
    others: ValueGroup | None  # all the rarer or longer values together


def breakdowns(rows: Iterable[tuple[Mapping[str, str], bool]]) -> list[Breakdown]:
    """Return each column's breakdown. A row is given as its columns, and whether it was judged rightly."""
    sizes: dict[str, Counter[str]] = defaultdict(Counter)
    wrong: dict[str, Counter[str]] = defaultdict(Counter)
    total = total_wrong = 0
    for columns, is_right in rows:
        total += 1
        if not is_right:
            total_wrong += 1
        for name, value in columns.items():
            sizes[name][value] += 1
            if not is_right:
                wrong[name][value] += 1
        if total % 10_000 == 0:
            checkpoint()
    for name in sizes:
        rows_without_value = total - sizes[name].total()
        if rows_without_value:
            sizes[name][""] = rows_without_value
            wrong[name][""] = total_wrong - wrong[name].total()
    return [_breakdown(name, sizes[name], wrong[name]) for name in sizes]


def _breakdown(column: str, sizes: Counter[str], wrong: Counter[str]) -> Breakdown:
    named = [value for value, _ in sizes.most_common(NAMED_VALUES) if len(value) <= MAX_VALUE_LENGTH]
    rest = sizes.total() - sum(sizes[value] for value in named)
    others = _group("", rest, wrong.total() - sum(wrong[value] for value in named)) if rest else None
    groups = tuple(_group(value, sizes[value], wrong[value]) for value in named)
    return Breakdown(column, len(sizes), groups, others)


def _group(value: str, rows: int, wrong: int) -> ValueGroup:
    return ValueGroup(rows, rows - wrong, interval(rows - wrong, rows) or (0, 1), value)
