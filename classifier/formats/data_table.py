"""A small table of values, in which no column need be a text."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

import msgspec

from classifier.errors import InputError, gettext_noop
from classifier.formats import problems
from classifier.formats.files.archives import UnpackBudget, without_gzip
from classifier.formats.files.sources import Source
from classifier.formats.files.text_file import TextFile
from classifier.formats.grids import Line
from classifier.formats.options import ReadOptions
from classifier.formats.plan import Planner
from classifier.formats.tables.cells import cell_text
from classifier.formats.tables.column_names import fold, role_of
from classifier.formats.tables.header import count_title_rows
from classifier.formats.tables.separators import steadiest_separator
from classifier.formats.tables.table import MARKDOWN_RULE
from classifier.formats.types import delimited, json_rows, workbook
from classifier.limits import Limits

MAX_ROWS, MAX_COLUMNS, MAX_CHARACTERS = 20_000, 100, 2_000_000
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.IGNORECASE)
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?%?")
_GROUPING_SPACE = re.compile(r"(?<=\d)\s(?=\d{3}(?!\d))|\s(?=%)")
_PLAIN_FORMS = str.maketrans("−－＋．，％", "--+.,%")  # Python reads full-width digits itself.
_MAX_MAGNITUDE, _MIN_MAGNITUDE = 1e30, 1e-30


class DataTable(msgspec.Struct, frozen=True):
    file: str
    names: list[str]
    lines: list[int]  # of each row, in the file
    rows: list[list[str]]

    def __post_init__(self) -> None:
        if not self.rows or len(self.lines) != len(self.rows) or {*map(len, self.rows)} != {len(self.names)}:
            raise ValueError("not a table")
        size = sum(len("".join(row)) + 3 * len(row) for row in self.rows)
        if len(self.rows) > MAX_ROWS or len(self.names) > MAX_COLUMNS or size > 2 * MAX_CHARACTERS:
            raise _too_large(self.file)

    def cells(self, column: int) -> list[str]:
        return [row[column] for row in self.rows]

    def numbers(self, column: int) -> list[float]:
        """NaN for an empty cell. What a comma means is settled for the whole column."""
        cells = self.cells(column)
        texts, has_points = list(map(_plain, cells)), "." in "".join(cells)
        commas = [text for text in texts if "," in text]
        is_decimal = any(not _GROUPED.fullmatch(cell) for cell in commas) and not has_points
        is_grouping = has_points or any(cell.count(",") > 1 for cell in commas)
        found = []
        for line, cell, text in zip(self.lines, cells, texts, strict=True):
            if is_decimal or (is_grouping and _GROUPED.fullmatch(text)):
                text = text.replace(",", "." if is_decimal else "")
            if (number := as_number(text)) is None:
                unclear = gettext_noop(
                    "%(file)s, line %(line)s: “%(cell)s” in the column “%(column)s” could be two numbers. "
                    "Write it without a comma."
                )
                wrong = gettext_noop(
                    "%(file)s, line %(line)s: “%(cell)s” in the column “%(column)s” is not a number. "
                    "Correct or empty the cell, or make the column categorical."
                )
                problem = unclear if _GROUPED.fullmatch(text) else wrong
                raise InputError(
                    problem, file=self.file, line=line, cell=cell[:30], column=self.names[column]
                )
            found.append(number)
        return found


def as_number(cell: str) -> float | None:
    """NaN if it is empty, and None if it is no number of a usable size."""
    text = _plain(cell)
    if not text:
        return float("nan")
    if len(text) > 50 or not _NUMBER.fullmatch(text.removesuffix("%")):
        return None
    number = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    return number if not number or _MIN_MAGNITUDE <= abs(number) <= _MAX_MAGNITUDE else None


def looks_numeric(cell: str) -> bool:
    return bool(cell) and as_number(_plain(cell).replace(",", "")) is not None


def _plain(cell: str) -> str:
    return _GROUPING_SPACE.sub("", cell.translate(_PLAIN_FORMS)).lstrip("$¥￥€£").strip()


def read_data_table(
    source: Source, *, encoding: str | None, limits: Limits, header: bool | None = None
) -> DataTable:
    with problems.explaining_failures(source.name):
        source = without_gzip(source, UnpackBudget(source.name, limits))
        numbered = list(_filled_rows(source.name, _lines(source, ReadOptions(encoding=encoding), limits)))
    if not numbered:
        raise _not_a_table(source.name)
    del numbered[: count_title_rows([cells for _, cells in numbered[:1000]])]
    first = numbered[0][1]
    body = [(line, cells) for line, cells in numbered[1:] if cells != first]
    has_header = _names_columns(first, [cells for _, cells in body[:1000]]) if header is None else header
    body = body if has_header else numbered
    width = max(len(cells) for _, cells in numbered)
    if has_header and (ragged := [line for line, cells in body if any(cells[len(first) :])]):
        raise InputError(
            gettext_noop("%(file)s, line %(line)s: the row has more cells than the header has names."),
            file=source.name,
            line=ragged[0],
        )
    if width < 2 or not body:
        raise _not_a_table(source.name)
    names = (first + [""] * width)[:width] if has_header else [""] * width
    names = [
        name if name and names.count(name) == 1 else f"{name} ({n})".strip()
        for n, name in enumerate(names, 1)
    ]
    rows = [cells + [""] * (width - len(cells)) for _, cells in body]
    return DataTable(source.name, names, [line for line, _ in body], rows)


def _lines(source: Source, options: ReadOptions, limits: Limits) -> Iterable[Line]:
    plan = Planner([source], options).plan(source)
    if workbook.matches(source):
        return workbook.typed_rows(workbook.with_tables(workbook.open_sheets(source, limits)[1], plan)[0])
    file = TextFile(source, options.encoding, limits)
    if json_rows.matches(file, plan):
        fields, rows = json_rows.whole_rows(file, plan)
        return chain([(0, fields)], rows())
    plan = replace(plan, options=ReadOptions(separator=steadiest_separator(file)))
    return delimited.layout_and_rows(file, plan)[1]()


def _filled_rows(file: str, lines: Iterable[Line]) -> Iterator[tuple[int, list[str]]]:
    rows, characters, width = 0, 0, 0
    for line, values in lines:
        cells = [cell_text(value).encode(errors="replace").decode().strip() for value in values]
        while cells and not cells[-1] and len(cells) > width:
            cells.pop()
        if not any(cells) or (rows < 3 and all(map(MARKDOWN_RULE.fullmatch, filter(None, cells)))):
            continue
        width = max(width, len(cells))
        rows, characters = rows + 1, characters + sum(map(len, cells)) + 3 * len(cells)
        if rows > MAX_ROWS + 20 or width > MAX_COLUMNS or characters > MAX_CHARACTERS:
            raise _too_large(file)
        yield line, cells


def _names_columns(first: list[str], rest: list[list[str]]) -> bool:
    """A header's cells are unlike those under them: no value again, and no number."""
    alike = 0
    if len(rest) > 3 and any(
        role_of(name) and [name] not in (row[n : n + 1] for row in rest) for n, name in enumerate(first)
    ):
        return True
    for place, name in enumerate(first):
        below = {fold(row[place]) for row in rest if place < len(row)} - {""}
        if below and all(map(looks_numeric, below)) and name and not looks_numeric(name):
            return True
        alike += fold(name) in below or looks_numeric(name)
    return 2 * alike <= len(first)


def _not_a_table(file: str) -> InputError:
    return InputError(
        gettext_noop("%(file)s is not a table. It needs two columns or more, and rows under their names."),
        file=file,
    )


def _too_large(file: str) -> InputError:
    return InputError(
        gettext_noop(
            "%(file)s is too large for the lab, which takes %(rows)s rows, "
            "%(columns)s columns and about 2 MB."
        ),
        file=file,
        rows=f"{MAX_ROWS:,}",
        columns=MAX_COLUMNS,
    )
