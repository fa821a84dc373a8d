"""Writes xlsx."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from itertools import count
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from classifier.common.errors import InputError
from classifier.common.messages import ExportMessage

USUAL_WIDTHS = (24, *[14] * 10)  # of the first columns, in characters
XLSX_ROWS = 1_048_576
XLSX_CELL_CHARACTERS = 32_767
_MAX_SHEET_NAME = 31
_EXACT_BELOW = 10**15  # Excel keeps 15 digits of a number, so a longer id is written as text.
_XLSX_TIMES = {date: "yyyy-mm-dd", datetime: "yyyy-mm-dd hh:mm:ss", time: "hh:mm:ss", timedelta: "[h]:mm:ss"}

# xlsx writes a control character as _x000D_, and XlsxWriter garbles text that runs into such a code.
# This matches such text, as in _x0041_x0042_.
XLSX_OVERLAP = re.compile(r"_x[0-9a-fA-F]{4}(_x[0-9a-fA-F]{4}_|[\0-\x08\x0b-\x1f\ufffe\uffff])")
# Matches a character that Excel forbids in a sheet's name, such as / or ?.
_NOT_IN_SHEET_NAME = re.compile(r"[][:*?/\\\0-\x1f]")


def write_workbook(
    sheets: Mapping[str, Iterable[Sequence[object]]], out: BinaryIO, widths: Sequence[int] = USUAL_WIDTHS
) -> None:
    """Write the sheets. Text stays text, however much it looks like a formula, a link or a number."""
    from xlsxwriter import Workbook

    options = {"constant_memory": True, "use_zip64": True, "nan_inf_to_errors": True}
    with TemporaryDirectory() as scratch, Workbook(out, options | {"tmpdir": scratch}) as book:
        names = sheet_names(sheets)
        styles = {kind: book.add_format({"num_format": shown}) for kind, shown in _XLSX_TIMES.items()}
        for name, rows in sheets.items():
            sheet = book.add_worksheet(names[name])
            sheet.freeze_panes(1, 0)
            for column, width in enumerate(widths):
                sheet.set_column(column, column, width)
            for number, row in enumerate(rows):
                _check_fits_xlsx(number, [cell for cell in row if isinstance(cell, str)])
                _write_row(sheet, number, row, styles)


def write_report_workbook(sheets: Mapping[str, Iterable[Sequence[object]]], out: BinaryIO) -> None:
    """Write sheets that are read rather than imported, cutting short any text that xlsx cannot hold."""
    fitted = {name: ([_fitted(cell) for cell in row] for row in rows) for name, rows in sheets.items()}
    write_workbook(fitted, out)


def _write_row(sheet: Any, number: int, row: Sequence[object], styles: Mapping[type, Any]) -> None:
    for column, cell in enumerate(row):
        if cell in ("", None):
            continue
        if isinstance(cell, str) or (isinstance(cell, int) and abs(cell) >= _EXACT_BELOW):
            sheet.write_string(number, column, str(cell))
        else:
            sheet.write(number, column, cell, styles.get(type(cell)))


def sheet_names(wanted: Iterable[str]) -> dict[str, str]:
    """Return a name that Excel allows for each: short, without its forbidden marks, and unlike the others."""
    names: dict[str, str] = {}
    for name in wanted:
        plain = _NOT_IN_SHEET_NAME.sub("_", name)
        taken = {earlier.lower() for earlier in names.values()}
        for number in count(1):
            ending = f" ({number})" if number > 1 else ""
            stem = plain[: _MAX_SHEET_NAME - len(ending)].strip("'") or "Sheet"
            if (stem + ending).lower() not in taken:
                names[name] = stem + ending
                break
    return names


def _fitted(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    overlap = XLSX_OVERLAP.search(cell)
    end = min(overlap.start() if overlap else len(cell), XLSX_CELL_CHARACTERS // 2)
    return cell if end == len(cell) else f"{cell[:end]}…"


def _check_fits_xlsx(number: int, row: Sequence[str]) -> None:
    if number >= XLSX_ROWS:
        raise InputError(ExportMessage.TOO_MANY_XLSX_ROWS, limit=f"{XLSX_ROWS - 1:,}")
    if any(map(XLSX_OVERLAP.search, row)):
        raise InputError(ExportMessage.XLSX_WOULD_ALTER, row=number)
    # Excel counts UTF-16 units, so a rare character such as 𠮷 takes two.
    if any(len(cell.encode("utf-16-le")) > 2 * XLSX_CELL_CHARACTERS for cell in row):
        raise InputError(ExportMessage.XLSX_CELL_TOO_LONG, row=number, limit=f"{XLSX_CELL_CHARACTERS:,}")
