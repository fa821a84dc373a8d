"""Corpora and results, written for spreadsheets and other programs."""

import codecs
import csv
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from io import StringIO
from itertools import chain
from tempfile import TemporaryDirectory
from typing import BinaryIO

from classifier.errors import InputError, Message, gettext_noop
from classifier.formats.tables.formulas import RISKY_OPENINGS, guard

ExportRow = tuple[str, str, str, str]
HEADER: ExportRow = ("label", "text", "title", "source")
CHUNK_CHARACTERS = 2**16
XLSX_ROWS = 1_048_576
XLSX_CELL_CHARACTERS = 32_767
_XLSX_TIMES = {date: "yyyy-mm-dd", datetime: "yyyy-mm-dd hh:mm:ss", time: "hh:mm:ss", timedelta: "[h]:mm:ss"}
# xlsx writes a control character as _x000D_. XlsxWriter garbles text that runs into such a code.
XLSX_OVERLAP = re.compile(r"_x[0-9a-fA-F]{4}(_x[0-9a-fA-F]{4}_|[\0-\x08\x0b-\x1f\ufffe\uffff])")


@dataclass(frozen=True)
class Export:
    """`extension` has no dot. `caveat` says what the format cannot keep."""

    title: str
    extension: str
    content_type: str
    write: Callable[[Iterable[ExportRow], BinaryIO], None]
    caveat: Message | None = None


def csv_chunks(
    rows: Iterable[Sequence[object]], separator: str = ",", *, for_excel: bool = True
) -> Iterator[bytes]:
    """CSV in which no text is a formula. Excel needs to be told that it is UTF-8."""
    yield codecs.BOM_UTF8 * for_excel
    buffer = StringIO()
    write = csv.writer(buffer, delimiter=separator).writerow
    for row in rows:
        for cell in row:
            # Chinese text lies between the risky openings, and comparing is quicker than slicing.
            if isinstance(cell, str) and not "、" <= cell < "＋" and cell[:1] in RISKY_OPENINGS:
                row = [guard(each) if isinstance(each, str) else each for each in row]
                break
        write(row)
        if buffer.tell() >= CHUNK_CHARACTERS:
            yield buffer.getvalue().encode(errors="replace")
            buffer.seek(0)
            buffer.truncate()
    yield buffer.getvalue().encode(errors="replace")


def _write_csv(rows: Iterable[ExportRow], out: BinaryIO) -> None:
    out.writelines(csv_chunks(chain([HEADER], rows)))


def _write_jsonl(rows: Iterable[ExportRow], out: BinaryIO) -> None:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    for row in rows:
        out.write(f"{encode(dict(zip(HEADER, row, strict=True)))}\n".encode())


def _write_fasttext(rows: Iterable[ExportRow], out: BinaryIO) -> None:
    for label, text, _, _ in rows:
        prefix = f"__label__{'_'.join(label.split())} " if label else ""
        # fastText takes any word that starts with __label__ for a label.
        words = re.sub(r"(?<!\S)__label__", "_label_", " ".join(text.split()))
        out.write(f"{prefix}{words}\n".encode())


def _write_xlsx(rows: Iterable[ExportRow], out: BinaryIO) -> None:
    write_workbook({"Sheet1": chain([HEADER], rows)}, out, widths=(12, 80))


def write_workbook(
    sheets: Mapping[str, Iterable[Sequence[object]]], out: BinaryIO, widths: Sequence[int] = (24, *[14] * 10)
) -> None:
    """Text stays text, however much it looks like a formula, a link or a number."""
    from xlsxwriter import Workbook

    options = {"constant_memory": True, "use_zip64": True, "nan_inf_to_errors": True}
    with TemporaryDirectory() as scratch, Workbook(out, options | {"tmpdir": scratch}) as book:
        styles = {kind: book.add_format({"num_format": shown}) for kind, shown in _XLSX_TIMES.items()}
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 0)
            for column, width in enumerate(widths):
                sheet.set_column(column, column, width)
            for number, row in enumerate(rows):
                _check_fits_xlsx(number, [cell for cell in row if isinstance(cell, str)])
                for column, cell in enumerate(row):
                    if cell not in ("", None):
                        (sheet.write_string if isinstance(cell, str) else sheet.write)(
                            number, column, cell, styles.get(type(cell))
                        )


def fitted_cell(cell: object) -> object:
    """For a sheet that is read rather than imported: a text that xlsx cannot hold is cut short."""
    if not isinstance(cell, str):
        return cell
    overlap = XLSX_OVERLAP.search(cell)
    end = min(overlap.start() if overlap else len(cell), XLSX_CELL_CHARACTERS // 2)
    return cell if end == len(cell) else f"{cell[:end]}…"


def _check_fits_xlsx(number: int, row: Sequence[str]) -> None:
    if number >= XLSX_ROWS:
        raise InputError(
            gettext_noop("An xlsx sheet holds at most %(limit)s rows. Export as CSV or JSON Lines instead."),
            limit=f"{XLSX_ROWS - 1:,}",
        )
    if any(map(XLSX_OVERLAP.search, row)):
        raise InputError(
            gettext_noop(
                "Row %(row)s holds codes like _x000D_ that xlsx would alter. Export it as CSV instead."
            ),
            row=number,
        )
    # Excel counts UTF-16 units, so a rare character such as 𠮷 takes two.
    if any(len(cell.encode("utf-16-le")) > 2 * XLSX_CELL_CHARACTERS for cell in row):
        raise InputError(
            gettext_noop(
                "Row %(row)s is longer than the %(limit)s characters that an xlsx cell holds. "
                "Export as CSV or JSON Lines instead."
            ),
            row=number,
            limit=f"{XLSX_CELL_CHARACTERS:,}",
        )


FASTTEXT_CAVEAT = Message(
    gettext_noop(
        "fastText lines keep no titles, sources or line breaks, and spaces in labels become underscores."
    )
)
EXPORTS = {
    "csv": Export("CSV", "csv", "text/csv; charset=utf-8", _write_csv),
    "xlsx": Export(
        "Excel (xlsx)",
        "xlsx",
        "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
        _write_xlsx,
    ),
    "jsonl": Export("JSON Lines", "jsonl", "application/x-ndjson; charset=utf-8", _write_jsonl),
    "fasttext": Export("fastText", "txt", "text/plain; charset=utf-8", _write_fasttext, FASTTEXT_CAVEAT),
}
