"""JSON and JSON Lines."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePosixPath
from typing import Any, BinaryIO

from classifier.common.label_sets import LabelSet
from classifier.formats.base import EXPORT_COLUMNS, Cells, Export, ExportRow, InputFile, Sheet, Table
from classifier.formats.events import Layout
from classifier.formats.tables.cells import ABSENT, cell_text
from classifier.formats.types.objects.fields import FieldName, nested
from classifier.formats.types.objects.json_shapes import json_items
from classifier.formats.types.objects.object_rows import ObjectFormat
from classifier.formats.types.objects.paths import Keys

# Matches how JSON rows begin, perhaps after a code fence: {"text": or [{"text": or [["text",.
OPENING = re.compile(r'\s*(```\w*\s*)?(\[\s*)?\{\s*"[^"\r\n]*"\s*:|\s*\[\s*(\[\s*)?"[^"\r\n]*"\s*,')


def _export_cells(row: ExportRow) -> Cells:
    """Return the row's cells, so that an empty kept column gives no field."""
    first_kept = len(EXPORT_COLUMNS)
    return [*row[:first_kept], *(cell or ABSENT for cell in row[first_kept:])]


def _list_or_null(labels: LabelSet | None) -> list[str] | None:
    return None if labels is None else list(labels)


class Json(ObjectFormat):
    suffixes = output_suffixes = ".jsonl", ".json", ".ndjson"

    def export(self) -> Export:
        content_type = "application/x-ndjson; charset=utf-8"
        return Export(
            self,
            "jsonl",
            "JSON Lines",
            "jsonl",
            content_type,
            to_cells=_export_cells,
            labels_cell=_list_or_null,
        )

    def matches(self, file: InputFile) -> bool:
        suffix = file.source.suffix
        if suffix in self.suffixes:
            return True
        return suffix not in (".csv", ".tsv") and bool(OPENING.match(file.decoded.head))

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
                keys if paths.count(keys) == 1 else (f"{keys[0]} ({number})",)
                for number, keys in enumerate(paths, 1)
            ]
        _write(paths, filter(None, sheets[0].rows), out, as_array=suffix == ".json")


def _write(paths: Sequence[Keys], rows: Iterable[Sequence[Any]], out: BinaryIO, *, as_array: bool) -> None:
    encode = json.JSONEncoder(ensure_ascii=False, default=cell_text).encode
    # A half character goes back out as the escape that it came in as.
    items = (encode(nested(paths, cells)).encode(errors="backslashreplace") for cells in rows)
    if not as_array:
        for item in items:
            out.write(item + b"\n")
        return
    out.write(b"[")
    separator = b"\n"
    for item in items:
        out.write(separator + item)
        separator = b",\n"
    out.write(b"\n]\n")
