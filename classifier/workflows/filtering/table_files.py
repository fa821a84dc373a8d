"""Reads and writes back a file that the general reader knows, such as a workbook, a CSV file or a book."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice, tee
from pathlib import PurePosixPath
from typing import BinaryIO

import msgspec

from classifier.common.chunking import chunks
from classifier.formats.base import Line, Sheet
from classifier.formats.grids import GridFile
from classifier.formats.shards.writing import PARQUET, result_stream
from classifier.formats.types.objects.json_rows import Json
from classifier.formats.types.objects.parquet import Parquet
from classifier.workflows.annotating.annotations import Annotation, AnnotationColumns
from classifier.workflows.annotating.reading_remarks import reading_of
from classifier.workflows.annotating.result_sheets import (
    AnnotatedRows,
    TableSize,
    copied_sheet,
    is_filled,
    kept_sheet,
    measure,
    rejected_sheet,
)
from classifier.workflows.annotating.text_column import TextColumn
from classifier.workflows.filtering.pipeline import FilterParams, JudgeBlocks, Output, RowFile, TextRows
from classifier.workflows.filtering.places import is_shard_name, suffix_of

# A watcher sees a table's rows on their way to the result, and the names of its columns.
Watcher = Callable[[AnnotatedRows, TextColumn, Sequence[str]], AnnotatedRows]
_MAX_BLOCK_ROWS = 50_000
_MAX_BLOCK_CELLS = 1_000_000  # in the columns that each class has to itself


def unwatched(rows: AnnotatedRows, column: TextColumn, names: Sequence[str]) -> AnnotatedRows:
    return rows


class TableFile(RowFile):
    """A file of tables. Only the texts go to the judge, and the other cells wait here for their verdicts."""

    def __init__(
        self,
        file: GridFile,
        params: FilterParams,
        *,
        watch: Watcher = unwatched,
        block_characters: int = 500_000,
    ) -> None:
        self._file = file
        self._params = params
        self._watch = watch
        self._block_characters = block_characters
        self.columns, self.remarks = reading_of(file, params.options)
        self._sizes = [
            measure(grid, TextColumn(grid, params.options).place) if grid.columns else TableSize()
            for grid in file.grids
        ]
        self.rows = sum(size.rows for size in self._sizes)
        self.name = self._result_name(adds_columns=params.annotation.add_columns)
        self.rejected_name = self._result_name(adds_columns=True)
        self.on_rows: Callable[[int], object] = lambda rows: None  # for a progress bar

    def _result_name(self, *, adds_columns: bool) -> str:
        file = self._file
        suffix = file.format.result_suffix(file.name, file.grids[0].table, adds_columns=adds_columns)
        return file.name if PurePosixPath(file.name).suffix.lower() == suffix else file.name + suffix

    def write(self, judge_blocks: JudgeBlocks, kept: Output, rejected: Output | None) -> None:
        if not rejected:
            self._write_sheets(self._kept_sheets(judge_blocks, None, kept), kept)
            return
        # The rejected rows are written in a second pass, so the verdicts wait on disk, a block to a line.
        with tempfile.TemporaryFile() as verdicts:
            self._write_sheets(self._kept_sheets(judge_blocks, verdicts, kept), kept)
            verdicts.seek(0)
            self._write_sheets(self._rejected_sheets(verdicts, rejected), rejected)

    def _suffix_for(self, out: Output) -> str:
        """Return the suffix of the format that the sheets are written in. Parquet is made from JSON Lines."""
        return ".jsonl" if is_shard_name(out.name) else suffix_of(out.name or self.name)

    def _annotations_for(self, out: Output, columns: AnnotationColumns) -> Iterator[Annotation]:
        holds_lists = self._suffix_for(out) in Json.suffixes
        return (columns if holds_lists else columns.with_labels_as_text()).rows()

    def _write_sheets(self, sheets: list[Sheet], out: Output) -> None:
        suffix = self._suffix_for(out)
        is_json = suffix in Json.suffixes and suffix_of(out.name) != PARQUET
        if is_json and isinstance(self._file.format, Parquet):
            from classifier.formats.shards.conversion import Notices, sheet_for_json  # It imports Arrow.

            notices = Notices(out.name or "standard output", self.remarks.append)
            sheets = [sheet_for_json(sheet, notices) for sheet in sheets]
        with result_stream(out.stream, out.name, self.remarks.append) as stream:
            self._file.write(sheets, suffix, stream)

    def _kept_sheets(self, judge_blocks: JudgeBlocks, verdicts: BinaryIO | None, out: Output) -> list[Sheet]:
        def rows_of(columns: AnnotationColumns) -> Iterator[Annotation]:
            self.on_rows(len(columns.reason))
            if verdicts:
                verdicts.write(msgspec.json.encode(columns.verdicts_only()) + b"\n")
            return self._annotations_for(out, columns)

        asked = self._params.annotation
        sheets = []
        for grid, size in zip(self._file.grids, self._sizes, strict=True):
            if grid.columns:
                names = grid.columns.names
                column = TextColumn(grid, self._params.options)
                wanted = asked if size.has_long_text else asked.for_short_texts()
                rows, rows_ahead = tee(grid.rows())
                judged = judge_blocks(self._blocks(rows_ahead, column, names), wanted)
                annotated = zip(rows, chain.from_iterable(map(rows_of, judged)), strict=True)
                watched = self._watch(annotated, column, names)
                sheets.append(kept_sheet(grid, size.width, watched, wanted, column))
            elif not (grid.table.is_hidden or asked.keep):
                sheets.append(copied_sheet(grid))
        return sheets

    def _blocks(self, rows: Iterator[Line], column: TextColumn, names: Sequence[str]) -> Iterator[TextRows]:
        rows, rows_ahead = tee(rows)
        all_texts = column.texts(rows_ahead)
        max_rows = min(_MAX_BLOCK_ROWS, _MAX_BLOCK_CELLS // (len(self._params.annotation.class_columns) + 1))
        for texts in chunks(all_texts, str, characters=self._block_characters, rows=max_rows):
            lines = list(islice(rows, len(texts)))
            without_text = [place for place, text in enumerate(texts) if not text.strip()]
            yield TextRows(
                numbers=[number for number, _ in lines],
                texts=texts,
                by={name: _cells_under(name, names, lines) for name in self._params.summary.by},
                blank=[place for place in without_text if not is_filled(lines[place][1])],
            )

    def _rejected_sheets(self, verdicts: BinaryIO, out: Output) -> list[Sheet]:
        blocks = (msgspec.json.decode(line, type=AnnotationColumns) for line in verdicts)
        annotations = chain.from_iterable(self._annotations_for(out, block) for block in blocks)
        wanted = self._params.annotation
        return [
            rejected_sheet(grid, size.width, zip(grid.rows(), annotations, strict=False), wanted)
            for grid, size in zip(self._file.grids, self._sizes, strict=True)
            if grid.columns
        ]


def _cells_under(name: str, names: Sequence[str], lines: list[Line]) -> list[object]:
    """Return each row's cell in the named column, or None for a row that lacks it."""
    if name not in names:
        return [None] * len(lines)
    place = names.index(name)
    return [cells[place] if place < len(cells) else None for _, cells in lines]
