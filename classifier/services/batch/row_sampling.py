"""Draws random rows while a file is classified: some of all its rows, and some of those that are kept."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from classifier.formats.base import Line
from classifier.formats.tables.cells import cell_text
from classifier.reservoir import Reservoir
from classifier.services.batch.annotating import Annotation, AnnotationParams, TextColumn

ALL_ROWS, KEPT_ROWS = 3_000, 500
_MAX_CHARACTERS, _MAX_CELL_CHARACTERS, _MAX_COLUMNS = 2_000, 60, 30


class DrawnRow(NamedTuple):
    text: str
    columns: dict[str, str]
    verdict: str
    probability: float


class RowSampler:
    def __init__(self, params: AnnotationParams) -> None:
        self._params = params
        self.of_all, self.of_kept = Reservoir[DrawnRow](ALL_ROWS), Reservoir[DrawnRow](KEPT_ROWS)

    def watching(
        self, pairs: Iterable[tuple[Line, Annotation]], column: TextColumn, names: Sequence[str]
    ) -> Iterator[tuple[Line, Annotation]]:
        of_all, of_kept, keep = self.of_all, self.of_kept, self._params.keep
        for pair in pairs:
            label = pair[1][0]
            if label or any(cell_text(cell).strip() for cell in pair[0][1]):
                if of_all.skip:
                    of_all.skip -= 1
                else:
                    of_all.add(_drawn(*pair, column, names))
            if keep and label == keep and self._params.keeps(*pair[1][:3]):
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
    return DrawnRow(text, columns, annotation[0] or "", annotation[1] or 0)


def _storable(text: str) -> str:
    return text.encode(errors="replace").decode().replace("\0", " ")
