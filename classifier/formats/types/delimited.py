"""CSV, TSV and their like."""

import csv
import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from typing import BinaryIO

from classifier.common.errors import InputError
from classifier.common.messages import TableMessage
from classifier.formats import problems
from classifier.formats.base import (
    Export,
    Format,
    InputFile,
    Sheet,
    Table,
)
from classifier.formats.events import Layout
from classifier.formats.files.text_file import TextFile
from classifier.formats.tables.cells import cell_text
from classifier.formats.tables.formulas import unguard
from classifier.formats.tables.rows import Row
from classifier.formats.tables.separators import EXCEL_HINT, find_separator
from classifier.formats.types.csv_writer import csv_chunks

# Matches a cell in quotation marks, inside which they are doubled, such as "say ""yes""".
QUOTED_CELL = r' *"(?:[^"]++|"")*+"'
# Matches a row in which every cell is either quoted so or has no quotation mark, as Excel writes it.
QUOTED_TSV_ROW = re.compile(rf'(?:(?:{QUOTED_CELL}|[^"\t\r\n]*+)(?:\t|[\r\n]*\Z))++')


class Delimited(Format):
    suffixes = ".csv", ".tsv"
    output_suffixes = ".csv", ".tsv", ".txt"

    def export(self) -> Export:
        return Export(self, "csv", "CSV", "csv", "text/csv; charset=utf-8")

    def matches(self, file: InputFile) -> bool:
        return find_separator(file.decoded, file.plan) is not None

    def tables(self, file: InputFile) -> list[Table]:
        separator = find_separator(file.decoded, file.plan) or ","
        layout = Layout(
            file.name, "tsv" if separator == "\t" else "csv", file.decoded.encoding, separator=separator
        )
        return [Table(layout, partial(_rows, file.decoded, separator))]

    def result_suffix(self, name: str, table: Table, *, adds_columns: bool) -> str:
        return f".{table.layout.format}"

    def write(self, sheets: Sequence[Sheet], suffix: str, out: BinaryIO) -> None:
        [sheet] = sheets
        layout = sheet.origin.layout
        is_csv = suffix == ".csv"
        if not is_csv:
            separator = "\t"
        elif layout.format == "csv" and layout.separator and len(layout.separator) == 1:
            separator = layout.separator
        else:
            separator = ","
        lines = sheet.lines()
        if sheet.origin.is_typed:
            lines = (list(map(cell_text, cells)) for cells in lines)
        # Excel needs a byte-order mark. A TSV file that came as UTF-8 is more likely meant for a program.
        out.writelines(csv_chunks(lines, separator, for_excel=is_csv or layout.encoding != "utf-8"))


def _rows(file: TextFile, separator: str) -> Iterator[Row]:
    lines = file.lines()
    first_line = 1
    if EXCEL_HINT.match(file.head):
        next(lines)
        first_line = 2
    if len(separator) > 1:  # Such a separator is chosen so that nothing needs quoting.
        return enumerate((line.rstrip("\r\n").split(separator) for line in lines), first_line)
    return (
        _tab_rows(file, lines, first_line)
        if separator == "\t"
        else _quoted_rows(file, lines, first_line, separator)
    )


def _quoted_rows(file: TextFile, lines: Iterator[str], first_line: int, separator: str) -> Iterator[Row]:
    # The limit is the whole process's, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), min(2 * file.limits.text_characters, 2**31 - 1)))
    padded = f'{separator} "' in file.head
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=padded)
    line = first_line
    try:
        for cells in reader:
            yield line, [unguard(cell) for cell in cells] if "'" in "".join(cells) else cells
            line = first_line + reader.line_num
    except csv.Error as error:
        if "field limit" in str(error) and first_line + reader.line_num == line + 1:
            raise problems.too_long(file.name, line, file.limits) from error
        raise InputError(TableMessage.OPEN_QUOTATION, file=file.name, line=line) from error


def _tab_rows(file: TextFile, lines: Iterator[str], first_line: int) -> Iterator[Row]:
    """Yield the rows of a TSV file. Excel quotes its cells, and most programs do not.

    Which kind this file is matters only from its first quotation mark.
    """
    for number, line in enumerate(lines, first_line):
        if '"' in line:
            rest = chain([line], lines)
            if _quotes_cells(file):
                yield from _quoted_rows(file, rest, number, "\t")
            else:
                yield from enumerate(map(_tab_cells, rest), number)
            return
        yield number, _tab_cells(line)


def _tab_cells(line: str) -> list[str]:
    cells = line.rstrip("\r\n").split("\t")
    return list(map(unguard, cells)) if "'" in line else cells


def _quotes_cells(file: TextFile) -> bool:
    """Say whether every quotation mark in the file is one that a quoting writer would have written."""
    tabs = max(1, next((line.count("\t") for line in file.head_lines if "\t" in line), 1))
    lines = file.lines()
    for line in lines:
        if '"' not in line:
            continue
        parts = [line]
        size = 0
        quotation_marks = line.count('"')
        while quotation_marks % 2 == 1:  # A quoted cell goes on in the next line.
            part = next(lines, "")
            size += len(part)
            if not part or size > 2 * file.limits.text_characters:
                return False
            parts.append(part)
            quotation_marks += part.count('"')
        # Two stray marks can look like one cell, but then each line between them is a full row.
        are_rows = len(parts) > 1 and all(part.count("\t") >= tabs for part in parts if part.strip())
        if are_rows or not QUOTED_TSV_ROW.fullmatch("".join(parts)):
            return False
    return True
