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
from classifier.formats.tables.numbers import GROUPED, as_number, plain_number
from classifier.formats.tables.rows import CODE_FENCE, Row
from classifier.formats.tables.side_rows import SideLines, side_lines
from classifier.formats.tables.table import TableHead

MAX_ROWS, MAX_COLUMNS, MAX_CHARACTERS = 20_000, 100, 2_000_000


class DataTable(msgspec.Struct, frozen=True):
    file: str
    names: list[str]
    lines: list[int]  # of each row, in the file
    rows: list[list[str]]
    side_rows: dict[int, list[str]] = {}  # those that are left out, by line
    side_lines: SideLines = SideLines()

    def __post_init__(self) -> None:
        if not self.rows or len(self.lines) != len(self.rows) or {*map(len, self.rows)} != {len(self.names)}:
            raise _not_a_table(self.file)
        size = sum(len("".join(row)) + 3 * len(row) for row in self.rows)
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
        """NaN for an empty cell. What a comma means is settled for the whole column."""
        cells = self.cells(column)
        texts, has_points = list(map(plain_number, cells)), "." in "".join(cells)
        commas = [text for text in texts if "," in text]
        is_decimal = any(not GROUPED.fullmatch(cell) for cell in commas) and not has_points
        is_grouping = has_points or any(cell.count(",") > 1 for cell in commas)
        found = []
        for line, cell, text in zip(self.lines, cells, texts, strict=True):
            if is_decimal or (is_grouping and GROUPED.fullmatch(text)):
                text = text.replace(",", "." if is_decimal else "")
            if (number := as_number(text)) is None:
                unclear = LabMessage.AMBIGUOUS_NUMBER
                wrong = LabMessage.NOT_A_NUMBER
                problem = unclear if GROUPED.fullmatch(text) else wrong
                raise InputError(
                    problem, file=self.file, line=line, cell=cell[:30], column=self.names[column]
                )
            found.append(number)
        return found


def read_data_table(
    source: Source, *, encoding: str | None, limits: Limits, header: bool | None = None
) -> DataTable:
    plan = Plan(ReadOptions(encoding=encoding, header=header), has_texts=False)
    with problems.explaining_failures(source.name):
        file = lone_file(source, plan, limits)
        table = next(table for table in format_of(file).tables(file) if table.has_data)
        lines = _filled_rows(source.name, table.text_rows())
        head = TableHead(lines, table.layout, plan, table.header)
        first = head.columns.header if head.layout.header else []
        body = [(line, cells) for line, cells in chain(head.sample, lines) if cells != first]
    width = max([len(first), *(len(cells) for _, cells in body)])
    if first and (ragged := [line for line, cells in body if any(cells[len(first) :])]):
        raise InputError(LabMessage.EXTRA_CELLS, file=source.name, line=ragged[0])
    if width < 2 or not body:
        raise _not_a_table(source.name)
    names = (first + [""] * width)[:width]
    names = [
        name if name and names.count(name) == 1 else f"{name} ({n})".strip()
        for n, name in enumerate(names, 1)
    ]
    rows = [(line, cells + [""] * (width - len(cells))) for line, cells in body]
    aside = side_lines(rows)
    whole = DataTable(
        source.name, names, [line for line, _ in rows], [cells for _, cells in rows], side_lines=aside
    )
    return whole.leaving_out(aside.totals + aside.units)


def _filled_rows(file: str, lines: Iterable[Row]) -> Iterator[Row]:
    rows, characters, width = 0, 0, 0
    for line, values in lines:
        cells = [without_surrogates(value).strip() for value in values]
        while cells and not cells[-1] and len(cells) > width:
            cells.pop()
        if not any(cells) or (cells[0].startswith(CODE_FENCE) and not any(cells[1:])):
            continue
        width = max(width, len(cells))
        rows, characters = rows + 1, characters + sum(map(len, cells)) + 3 * len(cells)
        if rows > MAX_ROWS + 20 or width > MAX_COLUMNS or characters > MAX_CHARACTERS:
            raise _too_large(file)
        yield line, cells


def _not_a_table(file: str) -> InputError:
    return InputError(LabMessage.NOT_A_TABLE, file=file)


def _too_large(file: str) -> InputError:
    return InputError(LabMessage.TABLE_TOO_LARGE, file=file, rows=f"{MAX_ROWS:,}", columns=MAX_COLUMNS)
