"""JSON and JSON Lines."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from pathlib import PurePosixPath
from typing import Any, BinaryIO

from classifier.errors import InputError, Message, gettext_noop
from classifier.formats.base import (
    EXPORT_COLUMNS,
    Export,
    ExportRow,
    Format,
    InputFile,
    Line,
    Sheet,
    Table,
)
from classifier.formats.events import Event, Layout, Record, Skipped
from classifier.formats.files.text_file import TextFile
from classifier.formats.plan import Plan
from classifier.formats.tables import table
from classifier.formats.tables.cells import ABSENT, cell_text
from classifier.formats.tables.column_names import fold, role_of
from classifier.formats.tables.rows import Row
from classifier.formats.types.json_values import json_values

OPENING = re.compile(r'\s*(```\w*\s*)?(\[\s*)?\{\s*"[^"\r\n]*"\s*:|\s*\[\s*(\[\s*)?"[^"\r\n]*"\s*,')
MAX_FIELDS = 1_000
# Stands for a list or an object. Like half an emoji, it is a lone surrogate, which cannot be stored.
NESTED = "\udc01"
SURROGATE = re.compile("[\ud800-\udfff]")

NOT_ONE_VALUE = Message(gettext_noop("The row's text or label is a list or an object, not one value."))
HALF_A_CHARACTER = Message(gettext_noop("The row holds half of a character, such as an emoji cut in two."))


def _export(rows: Iterable[ExportRow], out: BinaryIO) -> None:
    _write(EXPORT_COLUMNS, rows, out, as_array=False)


class Json(Format):
    suffixes = output_suffixes = ".jsonl", ".json", ".ndjson"
    export = Export("jsonl", "JSON Lines", "jsonl", "application/x-ndjson; charset=utf-8", _export)

    def matches(self, file: InputFile) -> bool:
        suffix = file.source.suffix
        return suffix in self.suffixes or (
            suffix not in (".csv", ".tsv") and bool(OPENING.match(file.decoded.head))
        )

    def tables(self, file: InputFile) -> list[Table]:
        # A field may first appear on the last line, so the fields take a pass of their own.
        fields = _fields(file.decoded, file.plan)
        rows = partial(_whole_rows, file.decoded, file.plan, fields)
        return [Table(Layout(file.name, "json", file.decoded.encoding), rows, fields or None, is_typed=True)]

    def records(self, file: InputFile) -> Iterator[Event]:
        """Unlike in `tables`, `Text` and `text` are one field, and a list of one value is that value."""
        fields = _fields(file.decoded, file.plan)
        names = {fold(field): field.strip() for field in reversed(fields)}
        header = [names[name] for name in dict.fromkeys(map(fold, fields))]
        places = {field: header.index(names[fold(field)]) for field in fields}
        rows = (_row(line, item, places, len(header)) for line, item in _items(file.decoded, file.plan))
        header = [SURROGATE.sub("?", name) for name in header]
        layout = Layout(file.name, "json", file.decoded.encoding)
        for event in table.read(rows, layout, file.plan, file.limits, header or None):
            yield _storable(event) if isinstance(event, Record) else event

    def result_suffix(self, name: str, table: Table, *, adds_columns: bool) -> str:
        suffix = PurePosixPath(name).suffix.lower()
        return suffix if suffix in self.suffixes else ".jsonl"

    def write(self, sheets: Sequence[Sheet], suffix: str, out: BinaryIO) -> None:
        names = list(map(cell_text, sheets[0].header))
        if len(set(names)) < len(names):
            names = [name if names.count(name) == 1 else f"{name} ({n})" for n, name in enumerate(names, 1)]
        _write(names, filter(None, sheets[0].rows), out, as_array=suffix == ".json")


def _write(names: Sequence[str], rows: Iterable[Sequence[Any]], out: BinaryIO, *, as_array: bool) -> None:
    encode = json.JSONEncoder(ensure_ascii=False, default=str).encode
    out.write(b"[" * as_array)
    for number, cells in enumerate(rows):
        item = {name: cell for name, cell in zip(names, cells, strict=True) if cell is not ABSENT}
        line = f"{',' * bool(number)}\n{encode(item)}" if as_array else f"{encode(item)}\n"
        out.write(line.encode(errors="backslashreplace"))
    out.write(b"\n]\n" * as_array)


def _whole_rows(file: TextFile, plan: Plan, fields: list[str]) -> Iterator[Line]:
    for number, (line, item) in enumerate(_items(file, plan), 1):
        if isinstance(item, dict):
            yield line, [item.get(field, ABSENT) for field in fields]
        elif fields:
            raise InputError(
                gettext_noop("%(file)s, line %(line)s: this row is not an object like the others."),
                file=file.name,
                line=line,
            )
        else:  # A whole array may stand on one line, which would not tell its header from its rows.
            yield number, item if isinstance(item, list) else [item]


def _fields(file: TextFile, plan: Plan) -> list[str]:
    fields: dict[str, Any] = {}
    for line, item in _items(file, plan):
        if isinstance(item, dict):
            fields.update(dict.fromkeys(item))
        if len(fields) > MAX_FIELDS:
            raise InputError(
                gettext_noop(
                    "%(file)s, line %(line)s: there are too many different fields. "
                    "Give each row as an object with a text and a label."
                ),
                file=file.name,
                line=line,
            )
    return list(fields)


def _items(file: TextFile, plan: Plan) -> Iterator[tuple[int, Any]]:
    values = json_values(file)
    first = list(islice(values, 2))
    if len(first) == 1 and isinstance(first[0][1], dict):
        line, whole = first[0]
        return ((line, item) for item in _unwrap(whole, plan))
    return chain(first, values)


def _unwrap(whole: dict[str, Any], plan: Plan) -> list[Any]:
    """The rows of a file that is one object."""
    given = fold(plan.options.text_column or "")
    texts = [
        value for key, value in whole.items() if fold(key) == given or (role_of(key) or "?")[0] == "text"
    ]
    lists = {key: value for key, value in whole.items() if isinstance(value, list)}
    tables = [rows for rows in lists.values() if rows and isinstance(rows[0], dict)]
    if len(tables) == 1 and not isinstance(whole.get("text"), str):
        return tables[0]  # {"data": [rows]}
    if texts and isinstance(texts[0], list) and {len(column) for column in lists.values()} == {len(texts[0])}:
        return [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]  # by column
    if texts and all(isinstance(column, dict) for column in whole.values()):  # by column, from pandas
        return [{key: column.get(index) for key, column in whole.items()} for index in texts[0]]
    if len(lists) == len(whole) and not tables:  # {"label": [texts]}
        return [
            {"label": key if len(lists) > 1 else "", "text": text} for key in lists for text in lists[key]
        ]
    return [whole]


def _row(line: int, item: Any, places: dict[str, int], width: int) -> Row:
    if not isinstance(item, dict):
        if width:
            return line, [""] * width + [_cell(item)]  # among objects, it has no text
        return line, [_cell(value) for value in item] if isinstance(item, list) else [_cell(item)]
    cells = [""] * width
    for field, value in item.items():
        cells[places[field]] = _cell(value)
    return line, cells


def _cell(value: Any) -> str:
    if isinstance(value, list) and len(value) < 2:  # annotation tools write "label": ["spam"]
        value = value[0] if value else None
    return NESTED if isinstance(value, list | dict) else cell_text(value)


def _storable(record: Record) -> Record | Skipped:
    if not SURROGATE.search("".join(record[:4])):
        return record
    if NESTED in (record.title, record.source):
        title, source = (cell.replace(NESTED, "") for cell in (record.title, record.source))
        return _storable(record._replace(title=title, source=source))
    return Skipped(record.file, record.line, NOT_ONE_VALUE if NESTED in record[:2] else HALF_A_CHARACTER)
