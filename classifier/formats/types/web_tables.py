"""The tables of a web page, which is often named .xls."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from classifier.common.errors import InputError
from classifier.common.messages import TableMessage
from classifier.formats import problems
from classifier.formats.base import Format, InputFile, Table
from classifier.formats.events import Layout
from classifier.formats.tables.cells import padded
from classifier.formats.tables.header import SEARCHED_ROWS, find_named_header
from classifier.formats.types.prose.html import Html, HtmlText, is_disguised_page
from classifier.formats.types.workbook_sheets import mark_data_sheets

_MAX_COLUMN_SPAN = 1_000
_MAX_ROW_SPAN = 2**16
_CELL_COST = 8  # what holding a cell or a row counts for, in characters


class WebTables(Format):
    def matches(self, file: InputFile) -> bool:
        """Say whether the page is mostly one table with known column names. Any other page is prose."""
        if is_disguised_page(file):
            return True
        if not Html().matches(file):
            return False
        page = _parsed(file)
        options = file.plan.options
        rows = max((grid.rows for grid in page.tables), key=len, default=[])
        if len(rows) < 2 or max(map(len, rows)) < 2:
            return False
        is_wanted = bool(options.columns or options.header_row or not file.plan.has_texts)
        is_most = sum(len(cell) for row in rows for cell in row) > page.characters / 2
        return is_wanted or (is_most and find_named_header(rows[: 5 * SEARCHED_ROWS], options) is not None)

    def tables(self, file: InputFile) -> list[Table]:
        layout = Layout(file.name, "html", file.decoded.encoding)
        page = _parsed(file)
        page.omissions.report(file)
        grids = [grid.rows for grid in page.tables if any(map(any, grid.rows))]
        if not grids or file.decoded.head.lstrip().startswith("MIME-Version:"):  # a page wrapped as a mail
            raise InputError(TableMessage.WEB_PAGE, file=file.name)
        tables = [
            Table(layout, partial(_numbered, rows), sheet=f"Table{number}")
            for number, rows in enumerate(grids, 1)
        ]
        longest = tables[grids.index(max(grids, key=len))]
        return mark_data_sheets(tables, longest.sheet, file.plan)


def _numbered(rows: list[list[str]]) -> "enumerate[list[str]]":
    return enumerate(map(list, rows), 1)


class _Merged(NamedTuple):
    """Holds a cell that is merged down its column."""

    last_row: int  # from 1
    text: str


@dataclass
class _Grid:
    """Collects the rows of one <table>."""

    rows: list[list[str]] = field(default_factory=list)
    cell: list[str] | None = None  # the lines of the open cell
    row_span: int = 1  # of the open cell
    column_span: int = 1
    merged: dict[int, _Merged] = field(default_factory=dict)  # by column

    def carry(self) -> int:
        """Add the cells that are merged down into the open row at this point, and return their size."""
        row = self.rows[-1]
        added = 0
        while len(row) in self.merged:
            above = self.merged[len(row)]
            if above.last_row < len(self.rows):
                break
            row.append(above.text)
            added += 1 + len(above.text)
        return added

    def end_cell(self) -> int:
        """Add the open cell to its row, and return the size that the row grew by."""
        added = self.carry()
        row = self.rows[-1]
        for text in padded(["\n".join(self.cell or ())], self.column_span):
            if self.row_span > 1:
                self.merged[len(row)] = _Merged(len(self.rows) + self.row_span - 1, text)
            row.append(text)
        self.cell = None
        return added + self.column_span


class _TableReader(HtmlText):
    def __init__(self, file: str) -> None:
        super().__init__()
        self.tables: list[_Grid] = []
        self.characters = self._size = 0
        self._file = file
        self._inside: list[_Grid] = []  # the open tables, with the innermost last

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        super().start(tag, attributes)
        if tag == "table":
            self._inside.append(_Grid())
        elif self._inside and tag in ("tr", "td", "th"):
            grid = self._inside[-1]
            if tag == "tr" or not grid.rows:
                grid.rows.append([])
            if tag != "tr":
                grid.cell = []
                grid.row_span = _span(attributes.get("rowspan", ""), _MAX_ROW_SPAN)
                grid.column_span = _span(attributes.get("colspan", ""), _MAX_COLUMN_SPAN)

    def end(self, tag: str) -> None:
        super().end(tag)
        if not self._inside:
            return
        grid = self._inside[-1]
        if tag == "table":
            self.tables.append(self._inside.pop())
        elif tag == "tr" and grid.rows:
            self._size += _CELL_COST * (grid.carry() + 1)
        elif tag in ("td", "th") and grid.cell is not None:
            self._size += _CELL_COST * grid.end_cell()
        if self._size + self.characters > problems.MAX_HELD_CHARACTERS:
            raise problems.too_large(self._file)

    def add_line(self, text: str) -> None:
        self.characters += len(text)
        cell = self._inside[-1].cell if self._inside else None
        if cell is not None:
            cell.append(text)


def _span(attribute: str, most: int) -> int:
    digits = attribute.strip()
    if not digits.isdecimal():
        return 1
    return min(max(int(digits[:6]), 1), most)


def _parsed(file: InputFile) -> _TableReader:
    reader = _TableReader(file.name)
    deque(reader.pieces(file.decoded), maxlen=0)
    return reader
