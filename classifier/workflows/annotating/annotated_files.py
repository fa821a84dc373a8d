"""Writes whole files back with their verdicts, for the `classify` command and for the worker."""

from collections.abc import Callable, Iterator, Sequence
from itertools import tee
from pathlib import PurePosixPath
from typing import BinaryIO, NamedTuple

from classifier.common.limits import Limits
from classifier.common.messages import ExportMessage, FileMessage, Message, TableMessage
from classifier.formats import ReadOptions
from classifier.formats.grids import GridFile
from classifier.formats.types.workbook_writer import sheet_names
from classifier.workflows.annotating.annotations import Annotation, AnnotationParams, VerdictCounts
from classifier.workflows.annotating.result_sheets import (
    AnnotatedRows,
    TableSize,
    copied_sheet,
    kept_sheet,
    measure,
    rejected_sheet,
)
from classifier.workflows.annotating.text_column import TextColumn

Annotate = Callable[[Iterator[str], AnnotationParams], Iterator[Annotation]]
# A watcher sees a table's rows on their way to the result, and the names of its columns.
Watcher = Callable[[AnnotatedRows, TextColumn, Sequence[str]], AnnotatedRows]


class Reading(NamedTuple):
    """What the user is told about how a file is read."""

    columns: list[Message]  # which columns are scored
    remarks: list[Message]  # what is left out, changed or doubtful


def reading_of(file: GridFile, options: ReadOptions, limits: Limits) -> Reading:
    columns = []
    remarks = [file.format.caveat] if file.format.caveat else []
    new_names = sheet_names(grid.table.sheet for grid in file.grids if not grid.table.is_hidden)
    for grid in file.grids:
        sheet = grid.table.sheet
        if grid.table.left_out:
            remarks.append(grid.table.left_out)
        elif grid.columns and grid.layout.format != "lines":
            table = f"{file.name} [{sheet}]" if len(file.grids) > 1 else file.name
            columns.append(_scored_columns(table, grid.columns.names, TextColumn(grid, options, limits)))
        if new_names.get(sheet, sheet) != sheet:
            remarks.append(Message(ExportMessage.SHEET_RENAMED, sheet=sheet, name=new_names[sheet]))
        remarks += grid.notices
    if any(not (grid.columns or grid.table.is_hidden) for grid in file.grids):
        remarks.append(Message(TableMessage.UNREAD_SHEETS))
    return Reading(
        columns, [Message(FileMessage.ABOUT_FILE, file=file.name, notice=remark) for remark in remarks]
    )


def _scored_columns(table: str, names: Sequence[str], column: TextColumn) -> Message:
    text = names[column.place]
    if column.title_place is None:
        return Message(TableMessage.TEXT_COLUMN, table=table, text=text)
    return Message(
        TableMessage.TEXT_AND_TITLE_COLUMNS, title=names[column.title_place], table=table, text=text
    )


class FileToAnnotate:
    """A file that has been measured, and can now be written back with its verdicts."""

    def __init__(
        self, file: GridFile, options: ReadOptions, params: AnnotationParams, limits: Limits
    ) -> None:
        self._file = file
        self._params = params
        self._options = options
        self._limits = limits
        self.columns, self.remarks = reading_of(file, options, limits)
        self._sizes = [
            measure(grid, TextColumn(grid, options, limits).place) if grid.columns else TableSize()
            for grid in file.grids
        ]
        self.rows = sum(size.rows for size in self._sizes)
        self.suffix = self._result_suffix(adds_columns=params.add_columns)
        self.name = self._name_ending_in(self.suffix)
        self.rejected_name = self._name_ending_in(self._result_suffix(adds_columns=True))

    def write(
        self,
        annotate: Annotate,
        out: BinaryIO,
        counts: VerdictCounts,
        suffix: str = "",
        watch: Watcher = lambda rows, column, names: rows,
    ) -> None:
        """Write the kept rows in the format that `suffix` names, or else in the file's own."""
        sheets = []
        for grid, size in zip(self._file.grids, self._sizes, strict=True):
            if grid.columns:
                rows, rows_ahead = tee(grid.rows())
                column = TextColumn(grid, self._options, self._limits)
                params = self._params if size.has_long_text else self._params.for_short_texts()
                annotated = zip(rows, annotate(column.texts(rows_ahead), params), strict=True)
                watched = watch(annotated, column, grid.columns.names)
                sheets.append(kept_sheet(grid, size.width, watched, params, counts, column))
            elif not (grid.table.is_hidden or self._params.keep):
                sheets.append(copied_sheet(grid))
        self._file.write(sheets, suffix or self.suffix, out)

    def write_rejected(self, annotations: Iterator[Annotation], out: BinaryIO, suffix: str) -> None:
        """Write the rejected rows. `annotations` repeats those that `write` was given."""
        sheets = [
            rejected_sheet(grid, size.width, zip(grid.rows(), annotations, strict=False), self._params)
            for grid, size in zip(self._file.grids, self._sizes, strict=True)
            if grid.columns
        ]
        self._file.write(sheets, suffix, out)

    def _result_suffix(self, *, adds_columns: bool) -> str:
        file = self._file
        return file.format.result_suffix(file.name, file.grids[0].table, adds_columns=adds_columns)

    def _name_ending_in(self, suffix: str) -> str:
        name = self._file.name
        return name if PurePosixPath(name).suffix.lower() == suffix else name + suffix
