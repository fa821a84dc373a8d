"""Takes whole files through `annotating`, for the `classify` command and for the worker."""

from collections.abc import Callable, Iterator, Sequence
from itertools import tee
from pathlib import PurePosixPath
from typing import BinaryIO

from msgspec import structs

from classifier.common.limits import Limits
from classifier.common.messages import ExportMessage, FileMessage, Message, TableMessage
from classifier.formats import ReadOptions
from classifier.formats.base import Sheet
from classifier.formats.grids import Grid, GridFile
from classifier.formats.types.workbook_writer import sheet_names
from classifier.workflows.annotating.annotations import Annotation, AnnotationParams, VerdictCounts
from classifier.workflows.annotating.tables import Pairs, TextColumn, annotated, measure, rejected

Annotate = Callable[[Iterator[str], AnnotationParams], Iterator[Annotation]]
Watch = Callable[[Pairs, TextColumn, Sequence[str]], Pairs]  # It is given the columns' names too.


def reading_of(file: GridFile, options: ReadOptions, limits: Limits) -> tuple[list[Message], list[Message]]:
    """Which columns are scored; and what is left out, changed or doubtful."""
    columns, remarks = [], list(filter(None, [file.format.caveat]))
    names = sheet_names(grid.table.sheet for grid in file.grids if not grid.table.is_hidden)
    for grid in file.grids:
        sheet = grid.table.sheet
        if not grid.columns:
            remarks.append(
                Message(
                    TableMessage.HIDDEN_SHEET if grid.table.is_hidden else TableMessage.SHEET_WITHOUT_TEXT,
                    sheet=sheet,
                )
            )
        elif grid.layout.format != "lines":
            found, table = TextColumn(grid, options, limits), file.name
            table += f" [{sheet}]" * (len(file.grids) > 1)
            used = {"table": table, "text": grid.columns.names[found.place]}
            if found.title_place is None:
                columns.append(Message(TableMessage.TEXT_COLUMN, **used))
            else:
                columns.append(
                    Message(
                        TableMessage.TEXT_AND_TITLE_COLUMNS,
                        title=grid.columns.names[found.title_place],
                        **used,
                    )
                )
        if names.get(sheet, sheet) != sheet:
            remarks.append(Message(ExportMessage.SHEET_RENAMED, sheet=sheet, name=names[sheet]))
        remarks += grid.notices
    return columns, [Message(FileMessage.ABOUT_FILE, file=file.name, notice=each) for each in remarks]


class FileToAnnotate:
    def __init__(
        self, file: GridFile, options: ReadOptions, params: AnnotationParams, limits: Limits
    ) -> None:
        self._file, self._params, self._options, self._limits = file, params, options, limits
        self.columns, self.remarks = reading_of(file, options, limits)
        self._sizes = [
            measure(grid, TextColumn(grid, options, limits).place) if grid.columns else (0, 0, False)
            for grid in file.grids
        ]
        self.rows = sum(rows for rows, *_ in self._sizes)
        self.suffix = self._suffix(adds_columns=params.add_columns)
        self.name, self.rejected_name = self._name(self.suffix), self._name(self._suffix(adds_columns=True))

    def write(
        self,
        annotate: Annotate,
        out: BinaryIO,
        counts: VerdictCounts,
        suffix: str = "",
        watch: Watch = lambda pairs, column, names: pairs,
    ) -> None:
        sheets = []
        for grid, (_, width, has_long) in zip(self._file.grids, self._sizes, strict=True):
            if grid.columns:
                rows, rows_ahead = tee(grid.rows())
                column = TextColumn(grid, self._options, self._limits)
                params = structs.replace(self._params, shares=self._params.shares and has_long)
                pairs = zip(rows, annotate(column.texts(rows_ahead), params), strict=True)
                watched = watch(pairs, column, grid.columns.names)
                sheets.append(annotated(grid, width, watched, params, counts, column))
            elif not (grid.table.is_hidden or self._params.keep):
                sheets.append(_copied(grid))
        self._file.write(sheets, suffix or self.suffix, out)

    def write_rejected(self, annotations: Iterator[Annotation], out: BinaryIO, suffix: str) -> None:
        """`annotations` are those that `write` was given."""
        sheets = [
            rejected(grid, width, zip(grid.rows(), annotations, strict=False), self._params)
            for grid, (_, width, _) in zip(self._file.grids, self._sizes, strict=True)
            if grid.columns
        ]
        self._file.write(sheets, suffix, out)

    def _suffix(self, *, adds_columns: bool) -> str:
        return self._file.format.result_suffix(
            self._file.name, self._file.grids[0].table, adds_columns=adds_columns
        )

    def _name(self, suffix: str) -> str:
        name = self._file.name
        return name if PurePosixPath(name).suffix.lower() == suffix else name + suffix


def _copied(grid: Grid) -> Sheet:
    return Sheet(grid.table, [], [], False, (cells for _, cells in grid.rows()))
