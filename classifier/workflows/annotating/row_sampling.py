"""Draws random rows while a file is classified: some of all its rows, and some of those that are kept."""

from collections.abc import Sequence
from typing import NamedTuple

from classifier.common.reservoir import Reservoir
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
        self.of_all, self.of_kept = Reservoir[DrawnRow](ALL_ROWS), Reservoir[DrawnRow](KEPT_ROWS)

    def watching(self, pairs: Pairs, column: TextColumn, names: Sequence[str]) -> Pairs:
        of_all, of_kept, keep = self.of_all, self.of_kept, self._keep
        for pair in pairs:
            if pair[1][2] or is_row(pair[0][1], None):
                if of_all.skip:
                    of_all.skip -= 1
                else:
                    of_all.add(_drawn(*pair, column, names))
            if keep and not pair[1][0]:
                if of_kept.skip:
                    of_kept.skip -= 1
                else:
                    of_kept.add(_drawn(*pair, column, names))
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
