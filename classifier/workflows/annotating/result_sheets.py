"""Builds the sheets of a result: the kept rows with their verdicts, and the rejected rows with reasons."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from operator import attrgetter
from typing import Any, NamedTuple

from classifier.engine.documents.pieces import LONG_TEXT
from classifier.formats.base import Cells, Line, Sheet
from classifier.formats.grids import Grid
from classifier.formats.tables.cells import cell_text
from classifier.formats.types.objects.list_cells import with_passages
from classifier.workflows.annotating.annotations import (
    Annotation,
    AnnotationParams,
    column_prefix,
    cut_down,
)
from classifier.workflows.annotating.text_column import TextColumn

AnnotatedRows = Iterable[tuple[Line, Annotation]]


class TableSize(NamedTuple):
    rows: int = 0
    width: int = 0  # of the widest row
    has_long_text: bool = False


def measure(grid: Grid, text_place: int) -> TableSize:
    rows_by_shape = Counter(
        (len(cells), len(cells) > text_place and len(str(cells[text_place])) >= LONG_TEXT)
        for _, cells in grid.rows()
    )
    return TableSize(
        rows=rows_by_shape.total(),
        width=max([len(grid.header), *(width for width, _ in rows_by_shape)]),
        has_long_text=any(is_long for _, is_long in rows_by_shape),
    )


def is_filled(cells: Cells) -> bool:
    """Return whether a row holds anything. A blank one is neither counted nor given a verdict."""
    return any(cell_text(cell).strip() for cell in cells)


def kept_sheet(
    grid: Grid,
    width: int,
    rows: AnnotatedRows,
    params: AnnotationParams,
    column: TextColumn,
) -> Sheet:
    added_names = params.kept_columns + params.class_columns

    def kept_rows() -> Iterator[Cells]:
        added_cells = _added_cells(params) if added_names else None
        empty_cells = [None] * len(added_names)
        for (line, cells), annotation in rows:
            if annotation.reason:
                continue
            if annotation.passages:
                text = cut_down(column.whole_text(line, cells), annotation.passages)
                end = len(grid.layout.columns) or 1
                cells = with_passages(cells[:end], column.place, text, annotation.passages)
            if len(cells) != width:
                cells = _padded(cells, width)
            if added_cells:
                has_content = annotation.label or is_filled(cells)  # The label saves most rows a call.
                cells = [*cells, *(added_cells(annotation) if has_content else empty_cells)]
            yield cells

    return _sheet(grid, width, added_names, kept_rows())


def _added_cells(params: AnnotationParams) -> Callable[[Annotation], Iterable[Any]]:
    """Return the function that gives a kept row's new cells."""
    fields = attrgetter(*params.kept_columns)
    if not params.class_columns:
        return fields
    empty_cells = [None] * len(params.class_columns)
    return lambda annotation: [*fields(annotation), *(annotation.class_cells or empty_cells)]


def rejected_sheet(grid: Grid, width: int, rows: AnnotatedRows, params: AnnotationParams) -> Sheet:
    added_names = params.rejected_columns
    rejected_rows = (
        _padded(cells, width) + [getattr(annotation, name) for name in added_names]
        for (_, cells), annotation in rows
        if annotation.reason and (annotation.label or is_filled(cells))
    )
    return _sheet(grid, width, added_names, rejected_rows)


def copied_sheet(grid: Grid) -> Sheet:
    """Return a sheet that has no texts, unchanged."""
    return Sheet(
        grid.table, above=[], header=[], shows_header=False, rows=(cells for _, cells in grid.rows())
    )


def _sheet(grid: Grid, width: int, added_names: list[str], rows: Iterator[Cells]) -> Sheet:
    if grid.header:
        names = _padded(grid.header, width)
    elif width == 1:
        names = ["text"]
    else:
        names = [str(number) for number in range(1, width + 1)]
    prefix = column_prefix(names)
    header = names + [prefix + name for name in added_names]
    return Sheet(grid.table, grid.above, header, shows_header=bool(grid.header or added_names), rows=rows)


def _padded(cells: Cells, width: int) -> Cells:
    return [*cells, *[""] * (width - len(cells))]
