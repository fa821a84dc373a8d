"""Draws random rows while a file is classified: some of all its rows, and some of those that are kept."""

import random
from collections.abc import Sequence
from typing import NamedTuple

from classifier.common.sample import Sample
from classifier.common.surrogates import without_surrogates
from classifier.formats.base import Line
from classifier.formats.tables.cells import cell_text
from classifier.workflows.annotating.annotations import Annotation, AnnotationParams
from classifier.workflows.annotating.result_sheets import AnnotatedRows, is_filled
from classifier.workflows.annotating.text_column import TextColumn

ALL_ROWS = 3_000
KEPT_ROWS = 500
_MAX_CHARACTERS = 2_000
_MAX_CELL_CHARACTERS = 60
_MAX_COLUMNS = 30


class DrawnRow(NamedTuple):
    text: str
    columns: dict[str, str]
    verdict: str
    probability: float


class RowSampler:
    def __init__(self, params: AnnotationParams) -> None:
        self._keep = params.keep
        self.of_all = Sample[DrawnRow](ALL_ROWS)
        self.of_kept = Sample[DrawnRow](KEPT_ROWS)
        # Each sample has its own lots, so that keeping other rows never changes the sample of all rows.
        self._lots_of_all = random.Random(0)
        self._lots_of_kept = random.Random(1)

    def watching(self, rows: AnnotatedRows, column: TextColumn, names: Sequence[str]) -> AnnotatedRows:
        """Yield the rows unchanged, and draw from them on the way."""
        for line, annotation in rows:
            _, cells = line
            if annotation.label or is_filled(cells):  # The label saves most rows a call.
                lot = self._lots_of_all.random()
                if lot <= self.of_all.cutoff:
                    self.of_all.add(lot, _drawn(line, annotation, column, names))
            if self._keep and not annotation.reason:
                lot = self._lots_of_kept.random()
                if lot <= self.of_kept.cutoff:
                    self.of_kept.add(lot, _drawn(line, annotation, column, names))
            yield line, annotation


def _drawn(line: Line, annotation: Annotation, column: TextColumn, names: Sequence[str]) -> DrawnRow:
    _, cells = line
    named_cells = zip(names[:_MAX_COLUMNS], map(cell_text, cells), strict=False)
    columns = {
        _storable(name): _storable(cell.strip())
        for place, (name, cell) in enumerate(named_cells)
        if place not in (column.place, column.title_place) and len(cell) <= _MAX_CELL_CHARACTERS
    }
    text = _storable(next(column.texts([line]))[:_MAX_CHARACTERS])
    return DrawnRow(text, columns, annotation.label or "", annotation.probability or 0)


def _storable(text: str) -> str:
    return without_surrogates(text).replace("\0", " ")
