"""Draws random rows while a file is classified: some of all its rows, and some of those that are kept."""

import random
from collections.abc import Sequence
from typing import NamedTuple

from classifier.common.sample import Sample
from classifier.formats.base import Line
from classifier.formats.tables.cells import cell_text
from classifier.workflows.annotating.annotations import Annotation, AnnotationParams
from classifier.workflows.annotating.tables import Pairs, TextColumn, is_row

ALL_ROWS, KEPT_ROWS = 3_000, 500
_MAX_CHARACTERS, _MAX_CELL_CHARACTERS, _MAX_COLUMNS = 2_000, 60, 30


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

    def watching(self, pairs: Pairs, column: TextColumn, names: Sequence[str]) -> Pairs:
        of_all, of_kept, keep = self.of_all, self.of_kept, self._keep
        for pair in pairs:
            if pair[1][2] or is_row(pair[0][1], None):
                lot = self._lots_of_all.random()
                if lot <= of_all.cutoff:
                    of_all.add(lot, _drawn(*pair, column, names))
            if keep and not pair[1][0]:
                lot = self._lots_of_kept.random()
                if lot <= of_kept.cutoff:
                    of_kept.add(lot, _drawn(*pair, column, names))
            yield pair


def _drawn(line: Line, annotation: Annotation, column: TextColumn, names: Sequence[str]) -> DrawnRow:
    cells = enumerate(zip(names[:_MAX_COLUMNS], map(cell_text, line[1]), strict=False))
    columns = {
        _storable(name): _storable(cell.strip())
        for place, (name, cell) in cells
        if place not in (column.place, column.title_place) and len(cell) <= _MAX_CELL_CHARACTERS
    }
    text = _storable(next(column.texts([line]))[:_MAX_CHARACTERS])
    return DrawnRow(text, columns, annotation[2] or "", annotation[3] or 0)


def _storable(text: str) -> str:
    return text.encode(errors="replace").decode().replace("\0", " ")
