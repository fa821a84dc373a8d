"""A small table of values, in which no column need be a text."""

from collections.abc import Collection, Iterable, Iterator
from itertools import chain

import msgspec

from classifier.common.errors import InputError
from classifier.common.limits import Limits
from classifier.common.messages import LabMessage
from classifier.common.surrogates import without_surrogates
from classifier.formats import problems
from classifier.formats.documents import lone_file
from classifier.formats.files.sources import Source
from classifier.formats.options import ReadOptions
from classifier.formats.plan import Plan
from classifier.formats.registry import format_of
from classifier.formats.tables.cells import padded
from classifier.formats.tables.header import SEARCHED_ROWS
from classifier.formats.tables.numbers import GROUPED, as_number, plain_number
from classifier.formats.tables.rows import CODE_FENCE, Row
from classifier.formats.tables.side_rows import SideLines, side_lines
from classifier.formats.tables.table import TableHead

MAX_ROWS = 20_000
MAX_COLUMNS = 100
MAX_CHARACTERS = 2_000_000
_CELL_OVERHEAD = 3  # characters that a cell takes beside its own when the table is stored


class DataTable(msgspec.Struct, frozen=True):
    file: str
    names: list[str]
    lines: list[int]  # of each row, in the file
    rows: list[list[str]]
    side_rows: dict[int, list[str]] = {}  # those that are left out, by line
    side_lines: SideLines = SideLines()

    def __post_init__(self) -> None:
        is_rectangular = all(len(row) == len(self.names) for row in self.rows)
        if not self.rows or len(self.lines) != len(self.rows) or not is_rectangular:
            raise _not_a_table(self.file)
        size = sum(map(_size, self.rows))
        if len(self.rows) > MAX_ROWS or len(self.names) > MAX_COLUMNS or size > 2 * MAX_CHARACTERS:
            raise _too_large(self.file)

    def leaving_out(self, lines: Collection[int]) -> "DataTable":
        """Return the table with these lines as its side rows, and every other line as a case."""
        every_row = dict(zip(self.lines, self.rows, strict=True)) | self.side_rows
        cases = sorted(every_row.keys() - lines)
        return DataTable(
            self.file,
            self.names,
            lines=cases,
            rows=[every_row[line] for line in cases],
            side_rows={line: every_row[line] for line in sorted(every_row.keys() & lines)},
            side_lines=self.side_lines,
        )

    def cells(self, column: int) -> list[str]:
        return [row[column] for row in self.rows]

    def numbers(self, column: int) -> list[float]:
        """Return the column's numbers, with NaN for an empty cell. A comma means the same in every cell."""
        cells = self.cells(column)
        texts = [plain_number(cell) for cell in cells]
        has_points = any("." in cell for cell in cells)
        with_commas = [text for text in texts if "," in text]
        commas_are_decimal = not has_points and any(not GROUPED.fullmatch(text) for text in with_commas)
        commas_group_digits = has_points or any(text.count(",") > 1 for text in with_commas)
        numbers = []
        for line, cell, text in zip(self.lines, cells, texts, strict=True):
            if commas_are_decimal:
                text = text.replace(",", ".")
            elif commas_group_digits and GROUPED.fullmatch(text):
                text = text.replace(",", "")
            number = as_number(text)
            if number is None:
                problem = LabMessage.AMBIGUOUS_NUMBER if GROUPED.fullmatch(text) else LabMessage.NOT_A_NUMBER
                raise InputError(
                    problem, file=self.file, line=line, cell=cell[:30], column=self.names[column]
                )
            numbers.append(number)
        return numbers


def read_data_table(
    source: Source, *, encoding: str | None, limits: Limits, header: bool | None = None
) -> DataTable:
    plan = Plan(ReadOptions(encoding=encoding, header=header), has_texts=False)
    with problems.explaining_failures(source.name):
        file = lone_file(source, plan, limits)
        table = next(table for table in format_of(file).tables(file) if table.has_data)
        rows = _filled_rows(source.name, table.text_rows())
        head = TableHead(rows, table.layout, plan, table.header)
        names = head.columns.header if head.layout.header else []
        body = [(line, cells) for line, cells in chain(head.sample, rows) if cells != names]
    width = len(names)
    for line, cells in body:
        if names and any(cells[len(names) :]):
            raise InputError(LabMessage.EXTRA_CELLS, file=source.name, line=line)
        width = max(width, len(cells))
    if width < 2 or not body:
        raise _not_a_table(source.name)
    body = [(line, padded(cells, width)) for line, cells in body]
    side = side_lines(body)
    whole = DataTable(
        source.name,
        _distinct_names(padded(names, width)),
        lines=[line for line, _ in body],
        rows=[cells for _, cells in body],
        side_lines=side,
    )
    return whole.leaving_out(side.totals + side.units)


def _distinct_names(names: list[str]) -> list[str]:
    """Return the names, with its column's number after any that is empty or repeated."""
    return [
        name if name and names.count(name) == 1 else f"{name} ({number})".strip()
        for number, name in enumerate(names, 1)
    ]


def _filled_rows(file: str, rows: Iterable[Row]) -> Iterator[Row]:
    """Yield the rows that hold anything, trimmed, and refuse the table as soon as it is too large."""
    row_count = characters = width = 0
    for line, values in rows:
        cells = [without_surrogates(value).strip() for value in values]
        while len(cells) > width and not cells[-1]:
            cells.pop()
        if not any(cells) or (cells[0].startswith(CODE_FENCE) and not any(cells[1:])):
            continue
        width = max(width, len(cells))
        row_count += 1
        characters += _size(cells)
        # The header, and any titles above it, are among these rows.
        if row_count > MAX_ROWS + SEARCHED_ROWS or width > MAX_COLUMNS or characters > MAX_CHARACTERS:
            raise _too_large(file)
        yield line, cells


def _size(cells: list[str]) -> int:
    return sum(map(len, cells)) + _CELL_OVERHEAD * len(cells)


def _not_a_table(file: str) -> InputError:
    return InputError(LabMessage.NOT_A_TABLE, file=file)


def _too_large(file: str) -> InputError:
    return InputError(LabMessage.TABLE_TOO_LARGE, file=file, rows=f"{MAX_ROWS:,}", columns=MAX_COLUMNS)
