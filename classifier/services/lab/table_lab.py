"""From a user's table to naive Bayes on it: which column is what, and their cells as numbers."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from heapq import merge
from operator import itemgetter

import numpy as np

from classifier.common.errors import InputError
from classifier.common.messages import LabMessage
from classifier.engine.examples import require_class_limit, require_two_classes
from classifier.engine.lab.tables import DataColumn, TableModel
from classifier.formats.data_table import DataTable
from classifier.formats.tables.column_names import BOOKKEEPING, fold, role_of
from classifier.formats.tables.numbers import looks_numeric

MAX_CLASSES = 50
_MAX_COUNTS = 2_000_000
_FEW_CODES = 3
_NO_VERDICT = "", ""


class Kind(StrEnum):
    CATEGORICAL = "categorical"
    NUMERIC = "numeric"
    IGNORED = "ignored"


def guess_kind(table: DataTable, column: int) -> Kind:
    cells = [cell for cell in table.cells(column) if cell]
    distinct, numbers = set(cells), sum(map(looks_numeric, cells))
    is_numeric = numbers >= 0.7 * len(cells)
    if len(distinct) == len(cells):
        counts_rows = all(map(str.isdecimal, cells)) and _are_consecutive(cells)
        if (
            counts_rows
            or BOOKKEEPING.fullmatch(fold(table.names[column]))
            or (not is_numeric and len(cells) > 4)
        ):
            return Kind.IGNORED
    are_codes = len(distinct) <= _FEW_CODES and all(len(cell) == 1 for cell in distinct)
    return Kind.NUMERIC if is_numeric and not are_codes else Kind.CATEGORICAL


def _are_consecutive(cells: list[str]) -> bool:
    numbers = [int(cell[-18:]) for cell in cells]
    return not numbers or (len(numbers) > 2 and max(numbers) - min(numbers) == len(numbers) - 1)


def guess_target(table: DataTable) -> int:
    """A column that is named like a class, or else the last categorical one."""
    columns = range(len(table.names))
    categorical = [
        column
        for column in columns
        if guess_kind(table, column) == Kind.CATEGORICAL and len({*table.cells(column)} - {""}) > 1
    ]
    named = [
        (found[1], column)
        for column in columns
        if (found := role_of(table.names[column])) and found[0] == "label"
    ]
    return min(named)[1] if named and min(named)[1] in categorical else (categorical or columns)[-1]


def fit(
    table: DataTable, target: int, kinds: Sequence[Kind], smoothing: float, *, smooth_prior: bool
) -> TableModel:
    """Rows with no class are left out."""
    classes = _categorical(table, target)
    labelled = ~np.isnan(classes.cells)
    require_class_limit(len(classes.values or ()), MAX_CLASSES)
    require_two_classes(classes.values or ())
    columns = [
        DataColumn(table.names[n], np.array(table.numbers(n)))
        if kind == Kind.NUMERIC
        else _categorical(table, n)
        for n, kind in enumerate(kinds)
        if n != target and kind != Kind.IGNORED
    ]
    if not columns:
        raise InputError(LabMessage.ALL_COLUMNS_IGNORED)
    if sum(len(column.values or ()) for column in columns) * len(classes.values or ()) > _MAX_COUNTS:
        raise InputError(LabMessage.TOO_MANY_VALUES)
    return TableModel(
        classes.of(labelled),
        [column.of(labelled) for column in columns],
        smoothing,
        smooth_prior=smooth_prior,
    )


def _categorical(table: DataTable, column: int) -> DataColumn:
    """`Sunny` and `sunny` are one value, shown as it was first written."""
    spellings: dict[str, str] = {}
    for cell in filter(None, dict.fromkeys(table.cells(column))):
        spellings.setdefault(fold(cell), cell)
    return as_values(table.names[column], table.cells(column), list(spellings.values()))


def as_values(name: str, cells: Sequence[str], values: Sequence[str]) -> DataColumn:
    places = {fold(value): place for place, value in enumerate(values)}
    found = {cell: places.get(fold(cell), np.nan) for cell in set(cells)}
    return DataColumn(name, np.array([found[cell] for cell in cells], float), values)


def classified(model: TableModel, table: DataTable) -> Iterator[list[object]]:
    """Another table's lines, with a verdict added. Its columns are found by their names."""
    places = {fold(name): place for place, name in enumerate(table.names)}
    if missing := [column.name for column in model.columns if fold(column.name) not in places]:
        raise InputError(LabMessage.MISSING_COLUMNS, file=table.file, columns=", ".join(missing))
    columns = [
        DataColumn(each.name, np.array(table.numbers(places[fold(each.name)])))
        if each.values is None
        else as_values(each.name, table.cells(places[fold(each.name)]), each.values)
        for each in model.columns
    ]
    probabilities, favoured = model.classify(columns)
    yield [*table.names, "wenbai_label", "wenbai_probability"]
    verdicts = (
        (model.labels[best], round(shares[best], 6)) if best >= 0 else _NO_VERDICT
        for shares, best in zip(probabilities.tolist(), favoured.tolist(), strict=True)
    )
    cases = zip(table.lines, table.rows, verdicts, strict=True)
    others = ((line, row, _NO_VERDICT) for line, row in table.side_rows.items())
    for _, row, verdict in merge(cases, others, key=itemgetter(0)):
        yield [*row, *verdict]
