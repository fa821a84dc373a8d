"""Takes whole files through `annotating`, for the `classify` command and for the worker."""

from collections.abc import Callable, Iterator
from itertools import tee
from pathlib import PurePosixPath
from typing import BinaryIO

from classifier.formats import ReadOptions
from classifier.formats.base import Sheet
from classifier.formats.grids import GridFile
from classifier.limits import Limits
from classifier.services.batch.annotating import (
    Annotation,
    AnnotationParams,
    TextColumn,
    VerdictCounts,
    annotated,
    measure,
)

Annotate = Callable[[Iterator[str]], Iterator[Annotation]]


class FileToAnnotate:
    def __init__(
        self, file: GridFile, options: ReadOptions, params: AnnotationParams, limits: Limits
    ) -> None:
        self._file, self._params = file, params
        self._columns = [TextColumn(grid, options, limits) if grid.columns else None for grid in file.grids]
        self._sizes = [measure(grid) if grid.columns else (0, 0) for grid in file.grids]
        self.rows = sum(rows for rows, _ in self._sizes)
        self.suffix = file.format.result_suffix(
            file.name, file.grids[0].table, adds_columns=params.add_columns
        )
        is_own = PurePosixPath(file.name).suffix.lower() == self.suffix
        self.name = file.name if is_own else file.name + self.suffix

    def write(self, annotate: Annotate, out: BinaryIO, counts: VerdictCounts, suffix: str = "") -> None:
        sheets = []
        for grid, column, (_, width) in zip(self._file.grids, self._columns, self._sizes, strict=True):
            if column:
                rows, rows_ahead = tee(grid.rows())
                annotations = zip(rows, annotate(column.texts(rows_ahead)), strict=True)
                sheets.append(annotated(grid, width, annotations, self._params, counts))
            else:
                sheets.append(Sheet(grid.table, [], [], False, (cells for _, cells in grid.rows())))
        self._file.write(sheets, suffix or self.suffix, out)
