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


class ColumnKind(StrEnum):
    CATEGORICAL = "categorical"
    NUMERIC = "numeric"
    IGNORED = "ignored"


def guess_kind(table: DataTable, column: int) -> ColumnKind:
    cells = [cell for cell in table.cells(column) if cell]
    distinct = set(cells)
    is_numeric = sum(map(looks_numeric, cells)) >= 0.7 * len(cells)
    if len(distinct) == len(cells):  # No value is repeated, so the column may only identify the rows.
        numbers_the_rows = all(map(str.isdecimal, cells)) and _are_consecutive(cells)
        is_named_like_an_id = BOOKKEEPING.fullmatch(fold(table.names[column]))
        holds_names = not is_numeric and len(cells) > 4
        if numbers_the_rows or is_named_like_an_id or holds_names:
            return ColumnKind.IGNORED
    are_codes = len(distinct) <= _FEW_CODES and all(len(cell) == 1 for cell in distinct)
    return ColumnKind.NUMERIC if is_numeric and not are_codes else ColumnKind.CATEGORICAL


def _are_consecutive(cells: list[str]) -> bool:
    numbers = [int(cell[-18:]) for cell in cells]  # `int` refuses thousands of digits.
    return not numbers or (len(numbers) > 2 and max(numbers) - min(numbers) == len(numbers) - 1)


def guess_target(table: DataTable) -> int:
    """Return the column that is named like a class, or else the last categorical one."""
    columns = range(len(table.names))
    categorical = [
        column
        for column in columns
        if guess_kind(table, column) == ColumnKind.CATEGORICAL and len({*table.cells(column)} - {""}) > 1
    ]
    ranks = {}  # of the columns that are named like a class. The lowest is the likeliest.
    for column, name in enumerate(table.names):
        role, rank = role_of(name) or ("", 0)
        if role == "label":
            ranks[column] = rank
    best_named = min(ranks, key=ranks.__getitem__, default=None)
    if best_named is not None and best_named in categorical:
        return best_named
    return categorical[-1] if categorical else columns[-1]


def fit(
    table: DataTable, target: int, kinds: Sequence[ColumnKind], smoothing: float, *, smooth_prior: bool
) -> TableModel:
    """Train naive Bayes on the table. Rows with no class are left out."""
    classes = _categorical(table, target)
    labelled = ~np.isnan(classes.cells)
    require_class_limit(len(classes.values or ()), MAX_CLASSES)
    require_two_classes(classes.values or ())
    columns = [
        DataColumn(table.names[place], np.array(table.numbers(place)))
        if kind == ColumnKind.NUMERIC
        else _categorical(table, place)
        for place, kind in enumerate(kinds)
        if place != target and kind != ColumnKind.IGNORED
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
    """Return a column of categories. `Sunny` and `sunny` are one value, shown as it was first written."""
    spellings: dict[str, str] = {}
    for cell in filter(None, dict.fromkeys(table.cells(column))):
        spellings.setdefault(fold(cell), cell)
    return as_values(table.names[column], table.cells(column), list(spellings.values()))


def as_values(name: str, cells: Sequence[str], values: Sequence[str]) -> DataColumn:
    """Return a column that holds each cell's place among the values, or NaN if it is none of them."""
    places = {fold(value): place for place, value in enumerate(values)}
    codes = {cell: places.get(fold(cell), np.nan) for cell in set(cells)}
    return DataColumn(name, np.array([codes[cell] for cell in cells], float), values)


def classified(model: TableModel, table: DataTable) -> Iterator[list[object]]:
    """Yield another table's lines, with a verdict added. Its columns are found by their names."""
    places = {fold(name): place for place, name in enumerate(table.names)}
    if missing := [column.name for column in model.columns if fold(column.name) not in places]:
        raise InputError(LabMessage.MISSING_COLUMNS, file=table.file, columns=", ".join(missing))
    columns = []
    for trained in model.columns:
        place = places[fold(trained.name)]
        if trained.values is None:
            columns.append(DataColumn(trained.name, np.array(table.numbers(place))))
        else:
            columns.append(as_values(trained.name, table.cells(place), trained.values))
    probabilities, favoured = model.classify(columns)
    yield [*table.names, "wenbai_label", "wenbai_probability"]
    verdicts = (
        (model.labels[best], round(shares[best], 6)) if best >= 0 else _NO_VERDICT
        for shares, best in zip(probabilities.tolist(), favoured.tolist(), strict=True)
    )
    cases = zip(table.lines, table.rows, verdicts, strict=True)
    others = ((line, row, _NO_VERDICT) for line, row in table.side_rows.items())
    # Merging by line number puts the rows that were set aside back in their places.
    for _, row, verdict in merge(cases, others, key=itemgetter(0)):
        yield [*row, *verdict]
