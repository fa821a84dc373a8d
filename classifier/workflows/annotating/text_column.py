"""Finds the column of a table that holds its texts, and reads them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from classifier.common.errors import InputError
from classifier.common.messages import FileMessage
from classifier.engine.text.positions import titled
from classifier.formats import NO_COLUMN, ReadOptions
from classifier.formats.base import Cells, Line
from classifier.formats.grids import Grid
from classifier.formats.plan import Plan
from classifier.formats.tables.cells import cell_text, text_of
from classifier.formats.tables.rows import EXTRA_CELLS


def without_guessed_title(options: ReadOptions) -> ReadOptions:
    """Return the options for a model that never saw a title. It is given one only if the user names it."""
    return replace(options, title_column=options.title_column or NO_COLUMN)


class TextColumn:
    """The place of a table's texts among its columns, and of their titles if they have any."""

    def __init__(self, grid: Grid, options: ReadOptions) -> None:
        assert grid.columns
        if grid.layout.format == "lines":
            roles = {"text": 0}
        else:
            roles = grid.columns.assign(grid.table.plan_from(Plan(options)).options)
        self.place = roles["text"]
        self.title_place = roles.get("title")
        self._grid = grid
        self._width = len(grid.columns.names)

    def texts(self, rows: Iterable[Line]) -> Iterator[str]:
        """Yield what the model reads of each row: its text, after its title if it has one."""
        # The loop runs for every row of a file, and local names are quicker.
        place = self.place
        title_place = self.title_place
        width = self._width
        for line, cells in rows:
            is_usual = len(cells) == width and type(cells[place]) is str
            text = cells[place] if is_usual else self.whole_text(line, cells)
            if title_place is None or title_place >= len(cells):
                yield text
            else:
                yield titled(cell_text(cells[title_place]).strip(), text.strip())

    def whole_text(self, line: int, cells: Cells) -> str:
        """Return a row's text. One in the last column is joined again where unquoted separators split it."""
        layout = self._grid.layout
        if layout.separator and len(cells) > self._width and any(cells[self._width :]):
            if self.place < self._width - 1:
                raise InputError(FileMessage.ABOUT_LINE, file=layout.file, line=line, problem=EXTRA_CELLS)
            return layout.separator.join(cells[self.place :])
        return text_of(cells[self.place]) if self.place < len(cells) else ""
