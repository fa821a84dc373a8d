"""Writes tables back, in the format that a file's name asks for."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import PurePosixPath
from typing import Any, BinaryIO, NamedTuple

from classifier.errors import InputError, gettext_noop
from classifier.formats.events import Layout
from classifier.formats.export import csv_chunks, write_workbook
from classifier.formats.grids import Cells
from classifier.formats.tables.cells import ABSENT, cell_text

_JSON = (".json", ".jsonl", ".ndjson")
SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", *_JSON)


class Sheet(NamedTuple):
    name: str
    layout: Layout  # of the file that it came from
    above: list[Cells]
    header: Cells  # every column's name, even if the file had none
    shows_header: bool
    rows: Iterable[Cells]

    def lines(self) -> Iterator[Cells]:
        return chain(self.above, [self.header] * self.shows_header, self.rows)


def natural_suffix(name: str, layout: Layout, *, has_columns: bool) -> str:
    """The file's own, where that can hold the result."""
    suffix = PurePosixPath(name).suffix.lower()
    if layout.format == "json":
        return suffix if suffix in _JSON else ".jsonl"
    if layout.format == "lines":
        return ".csv" if has_columns else ".txt"
    return f".{layout.format}" if layout.format in ("csv", "tsv") else ".xlsx"


def write_sheets(sheets: Sequence[Sheet], suffix: str, out: BinaryIO) -> None:
    if suffix == ".xlsx":
        write_workbook({sheet.name: map(_for_workbook, sheet.lines()) for sheet in sheets}, out)
    elif len(sheets) > 1:
        raise InputError(
            gettext_noop("%(file)s has several sheets, so write it as xlsx."), file=sheets[0].layout.file
        )
    elif suffix in _JSON:
        _write_json(sheets[0], out, as_array=suffix == ".json")
    elif suffix == ".txt" and sheets[0].layout.format == "lines" and len(sheets[0].header) == 1:
        out.writelines(f"{line}\n".encode() for (line,) in sheets[0].rows)
    else:
        _write_delimited(sheets[0], out, is_csv=suffix == ".csv")


def _for_workbook(cells: Cells) -> Cells:
    return [cell_text(cell) if cell is ABSENT or isinstance(cell, list | dict) else cell for cell in cells]


def _write_delimited(sheet: Sheet, out: BinaryIO, *, is_csv: bool) -> None:
    layout, lines = sheet.layout, sheet.lines()
    separator = "\t" if not is_csv else layout.separator if layout.format == "csv" else ","
    if layout.format not in ("csv", "tsv", "lines"):
        lines = (list(map(cell_text, cells)) for cells in lines)
    # Excel needs a byte-order mark. A TSV file that came as UTF-8 is more likely meant for a program.
    out.writelines(csv_chunks(lines, separator or ",", for_excel=is_csv or layout.encoding != "utf-8"))


def _write_json(sheet: Sheet, out: BinaryIO, *, as_array: bool) -> None:
    encode, names = (
        json.JSONEncoder(ensure_ascii=False, default=str).encode,
        list(map(cell_text, sheet.header)),
    )
    if len(set(names)) < len(names):
        names = [name if names.count(name) == 1 else f"{name} ({n})" for n, name in enumerate(names, 1)]
    out.write(b"[" * as_array)
    for number, cells in enumerate(filter(None, sheet.rows)):
        item: dict[str, Any] = {n: cell for n, cell in zip(names, cells, strict=True) if cell is not ABSENT}
        line = f"{',' * bool(number)}\n{encode(item)}" if as_array else f"{encode(item)}\n"
        out.write(line.encode(errors="backslashreplace"))
    out.write(b"\n]\n" * as_array)
