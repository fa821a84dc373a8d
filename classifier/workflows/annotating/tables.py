"""Gives files back with a verdict added to each row, or with only one class's rows."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from classifier.common.errors import InputError
from classifier.common.limits import Limits
from classifier.common.messages import FileMessage
from classifier.engine.study.profile import LONG_TEXT
from classifier.engine.text.positions import titled
from classifier.formats import NO_COLUMN, ReadOptions, problems
from classifier.formats.base import Cells, Line, Sheet
from classifier.formats.grids import Grid
from classifier.formats.plan import Plan
from classifier.formats.tables.cells import cell_text, text_of
from classifier.formats.tables.rows import EXTRA_CELLS
from classifier.workflows.annotating.annotations import (
    FIRST_CELL,
    Annotation,
    AnnotationParams,
    VerdictCounts,
    column_prefix,
    cut_down,
)


def without_guessed_title(options: ReadOptions) -> ReadOptions:
    """Return the options for a model that never saw a title. It is given one only if the user names it."""
    return replace(options, title_column=options.title_column or NO_COLUMN)


class TextColumn:
    """Where a table's texts are."""

    def __init__(self, grid: Grid, options: ReadOptions, limits: Limits) -> None:
        assert grid.columns
        roles = (
            {"text": 0}
            if grid.layout.format == "lines"
            else grid.columns.assign(grid.table.plan_from(Plan(options)).options)
        )
        self._grid, self._limits, self._width = grid, limits, len(grid.columns.names)
        self.place, self.title_place = roles["text"], roles.get("title")

    def texts(self, rows: Iterable[Line]) -> Iterator[str]:
        place, width, title, limit = self.place, self._width, self.title_place, self._limits.text_characters
        for line, cells in rows:
            is_usual = len(cells) == width and type(cells[place]) is str
            text = cells[place] if is_usual else self.whole_text(line, cells)
            if len(text) > limit:
                raise problems.too_long(self._grid.layout.file, line, self._limits)
            yield (
                text
                if title is None or title >= len(cells)
                else titled(cell_text(cells[title]).strip(), text.strip())
            )

    def whole_text(self, line: int, cells: Cells) -> str:
        separator = self._grid.layout.separator
        if separator and len(cells) > self._width and any(cells[self._width :]):
            if self.place < self._width - 1:
                where = FileMessage.ABOUT_LINE
                raise InputError(where, file=self._grid.layout.file, line=line, problem=EXTRA_CELLS)
            return separator.join(cells[self.place :])
        return text_of(cells[self.place]) if self.place < len(cells) else ""


def measure(grid: Grid, text_place: int) -> tuple[int, int, bool]:
    """Its number of rows, the width of the widest, and whether any text is long."""
    kinds = Counter(
        (len(cells), len(cells) > text_place and len(str(cells[text_place])) >= LONG_TEXT)
        for _, cells in grid.rows()
    )
    return (
        kinds.total(),
        max([*(width for width, _ in kinds), len(grid.header)]),
        any(long for _, long in kinds),
    )


Pairs = Iterable[tuple[Line, Annotation]]


def is_row(cells: Cells, label: str | None) -> bool:
    return bool(label) or any(cell_text(cell).strip() for cell in cells)


def annotated(
    grid: Grid, width: int, pairs: Pairs, params: AnnotationParams, counts: VerdictCounts, column: TextColumn
) -> Sheet:
    """The rows that are kept."""
    nothing = [None] * len(params.kept_columns)

    def rows() -> Iterator[Cells]:
        decided = counts.decided
        for (line, cells), annotation in pairs:
            reason, spans, label, _, is_decided = annotation[:5]
            is_filled = bool(label) or is_row(cells, label)
            if is_decided and label:
                decided[label] += 1
            else:
                counts.undecided += is_filled
            if reason:
                continue
            counts.written += is_filled
            if spans:
                text, end = cut_down(column.whole_text(line, cells), spans), len(grid.layout.columns) or 1
                cells = [*cells[: column.place], text, *cells[column.place + 1 : end]]
            cells = cells if len(cells) == width else _padded(cells, width)
            yield [*cells, *(annotation[FIRST_CELL:] if is_filled else nothing)] if nothing else cells

    return _sheet(grid, width, params.kept_columns, rows())


def rejected(grid: Grid, width: int, pairs: Pairs, params: AnnotationParams) -> Sheet:
    added = params.rejected_columns
    rows = (
        [*_padded(cells, width), *(reason, label, probability)[: len(added)]]
        for (_, cells), (reason, _, label, probability, *_) in pairs
        if reason and is_row(cells, label)
    )
    return _sheet(grid, width, added, rows)


def _sheet(grid: Grid, width: int, added: list[str], rows: Iterator[Cells]) -> Sheet:
    unnamed = ["text"] if width == 1 else [*map(str, range(1, width + 1))]
    names = _padded(grid.header, width) if grid.header else unnamed
    header = names + [column_prefix(names) + name for name in added]
    return Sheet(grid.table, grid.above, header, bool(grid.header or added), rows)


def _padded(cells: Cells, width: int) -> Cells:
    return [*cells, *[""] * (width - len(cells))]
