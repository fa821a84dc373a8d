"""JSON and JSON Lines."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePosixPath
from typing import Any, BinaryIO

from classifier.formats.base import EXPORT_COLUMNS, Cells, Export, ExportRow, InputFile, Sheet, Table
from classifier.formats.events import Layout
from classifier.formats.tables.cells import ABSENT, cell_text
from classifier.formats.types.objects.fields import FieldName, Keys, nested
from classifier.formats.types.objects.json_shapes import json_items
from classifier.formats.types.objects.object_rows import ObjectFormat

OPENING = re.compile(r'\s*(```\w*\s*)?(\[\s*)?\{\s*"[^"\r\n]*"\s*:|\s*\[\s*(\[\s*)?"[^"\r\n]*"\s*,')


def _export_cells(row: ExportRow) -> Cells:
    """Return the row's cells, so that an empty kept column gives no field."""
    first_kept = len(EXPORT_COLUMNS)
    return [*row[:first_kept], *(cell or ABSENT for cell in row[first_kept:])]


class Json(ObjectFormat):
    suffixes = output_suffixes = ".jsonl", ".json", ".ndjson"

    def export(self) -> Export:
        content_type = "application/x-ndjson; charset=utf-8"
        return Export(self, "jsonl", "JSON Lines", "jsonl", content_type, to_cells=_export_cells)

    def matches(self, file: InputFile) -> bool:
        suffix = file.source.suffix
        return suffix in self.suffixes or (
            suffix not in (".csv", ".tsv") and bool(OPENING.match(file.decoded.head))
        )

    def items(self, file: InputFile) -> Iterator[tuple[int, Any]]:
        return json_items(file.decoded, file.plan)

    def layout(self, file: InputFile) -> Layout:
        return Layout(file.name, "json", file.decoded.encoding)

    def result_suffix(self, name: str, table: Table, *, adds_columns: bool) -> str:
        suffix = PurePosixPath(name).suffix.lower()
        return suffix if suffix in self.suffixes else ".jsonl"

    def write(self, sheets: Sequence[Sheet], suffix: str, out: BinaryIO) -> None:
        paths = [
            name.keys if isinstance(name, FieldName) else (cell_text(name),) for name in sheets[0].header
        ]
        if len(set(paths)) < len(paths):
            paths = [
                keys if paths.count(keys) == 1 else (f"{keys[0]} ({n})",) for n, keys in enumerate(paths, 1)
            ]
        _write(paths, filter(None, sheets[0].rows), out, as_array=suffix == ".json")


def _write(paths: Sequence[Keys], rows: Iterable[Sequence[Any]], out: BinaryIO, *, as_array: bool) -> None:
    encode = json.JSONEncoder(ensure_ascii=False, default=cell_text).encode
    out.write(b"[" * as_array)
    for number, cells in enumerate(rows):
        item = encode(nested(paths, cells))
        line = f"{',' * bool(number)}\n{item}" if as_array else f"{item}\n"
        out.write(line.encode(errors="backslashreplace"))
    out.write(b"\n]\n" * as_array)
