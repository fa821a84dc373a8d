"""The tables of a web page, which is often named .xls."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial

from classifier.common.errors import InputError
from classifier.common.messages import TableMessage
from classifier.formats import problems
from classifier.formats.base import Format, InputFile, Table
from classifier.formats.events import Layout
from classifier.formats.tables.header import SEARCHED_ROWS, find_named_header
from classifier.formats.types.prose.html import Html, HtmlText, is_disguised_page
from classifier.formats.types.workbook_sheets import mark_data_sheets

_MAX_SPAN = 1_000


class WebTables(Format):
    def matches(self, file: InputFile) -> bool:
        """A page that is mostly one table with known column names is data. Any other is prose."""
        if is_disguised_page(file):
            return True
        if not Html().matches(file):
            return False
        page, options = _parsed(file), file.plan.options
        rows = max((each.rows for each in page.tables), key=len, default=[])
        if len(rows) < 2 or max(map(len, rows)) < 2:
            return False
        is_wanted = bool(options.columns or options.header_row or not file.plan.has_texts)
        is_most = 2 * sum(len(cell) for row in rows for cell in row) > page.characters
        return is_wanted or (is_most and find_named_header(rows[: 5 * SEARCHED_ROWS], options) is not None)

    def tables(self, file: InputFile) -> list[Table]:
        layout = Layout(file.name, "html", file.decoded.encoding)
        grids = [each.rows for each in _parsed(file).tables if any(map(any, each.rows))]
        if not grids or file.decoded.head.lstrip().startswith("MIME-Version:"):  # a page wrapped as a mail
            raise InputError(TableMessage.WEB_PAGE, file=file.name)
        found = [
            Table(layout, partial(_numbered, rows), sheet=f"Table{number}")
            for number, rows in enumerate(grids, 1)
        ]
        return mark_data_sheets(found, f"Table{grids.index(max(grids, key=len)) + 1}", file.plan)


def _numbered(rows: list[list[str]]) -> "enumerate[list[str]]":
    return enumerate(map(list, rows), 1)


@dataclass
class _Grid:
    rows: list[list[str]] = field(default_factory=list)
    cell: list[str] | None = None  # the lines of the open one
    spans: tuple[int, int] = (1, 1)  # its rows and columns
    carried: dict[int, tuple[int, str]] = field(default_factory=dict)  # column: (last row, text)

    def carry(self) -> int:
        """A cell merged down a column counts in each of its rows. Returns the size added."""
        row, added = self.rows[-1], 0
        while (above := self.carried.get(len(row))) and above[0] >= len(self.rows):
            row.append(above[1])
            added += 1 + len(above[1])
        return added

    def end_cell(self) -> int:
        added, row, (down, across) = self.carry(), self.rows[-1], self.spans
        for text in ["\n".join(self.cell or ()), *[""] * (across - 1)]:
            if down > 1:
                self.carried[len(row)] = (len(self.rows) + down - 1, text)
            row.append(text)
        self.cell = None
        return added + across


class _TableReader(HtmlText):
    def __init__(self, file: str) -> None:
        super().__init__()
        self.tables: list[_Grid] = []
        self.characters = self._size = 0
        self._file, self._inside = file, list[_Grid]()

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        super().start(tag, attributes)
        if tag == "table":
            self._inside.append(_Grid())
        elif self._inside and tag in ("tr", "td", "th"):
            grid = self._inside[-1]
            if tag == "tr" or not grid.rows:
                grid.rows.append([])
            if tag != "tr":
                grid.cell, grid.spans = [], (_span(attributes, "rowspan"), _span(attributes, "colspan"))

    def end(self, tag: str) -> None:
        super().end(tag)
        if not self._inside:
            return
        grid = self._inside[-1]
        if tag == "table":
            self.tables.append(self._inside.pop())
        elif tag == "tr" and grid.rows:
            self._size += 8 * grid.carry() + 8
        elif tag in ("td", "th") and grid.cell is not None:
            self._size += 8 * grid.end_cell()
        if self._size + self.characters > problems.MAX_HELD_CHARACTERS:
            raise problems.too_large(self._file)

    def add_line(self, text: str) -> None:
        self.characters += len(text)
        if self._inside and (cell := self._inside[-1].cell) is not None:
            cell.append(text)


def _span(attributes: Mapping[str, str], name: str) -> int:
    value = attributes.get(name, "").strip()
    return min(max(int(value[:6]), 1), _MAX_SPAN if name == "colspan" else 2**16) if value.isdecimal() else 1


def _parsed(file: InputFile) -> _TableReader:
    reader = _TableReader(file.name)
    deque(reader.pieces(file.decoded), 0)
    return reader
