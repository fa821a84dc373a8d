"""Between Parquet and JSON Lines. Where one cannot hold a value of the other, a notice names the column."""

import base64
import json
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, BinaryIO

import pyarrow as pa

from classifier.common.errors import InputError
from classifier.common.messages import ExportMessage, Message
from classifier.formats.base import Sheet
from classifier.formats.shards.blocks import BLOCK_BYTES
from classifier.formats.shards.json_lines import encoded, object_in
from classifier.formats.shards.parquet_writer import parquet_writer
from classifier.formats.types.objects.arrow_values import has_type, python_values
from classifier.formats.types.objects.list_cells import ListCell

_PLAIN_TYPES = {str: pa.string(), bool: pa.bool_(), float: pa.float64()}
_EXACT_IN_A_FLOAT = 2**53


class Notices:
    """Tells of each kind of change once for each column."""

    def __init__(self, file: str, on_notice: Callable[[Message], object]) -> None:
        self.file = file
        self._on_notice = on_notice
        self._told: set[tuple[ExportMessage, str]] = set()

    def tell(self, template: ExportMessage, column: str) -> None:
        if (template, column) not in self._told:
            self._told.add((template, column))
            self._on_notice(Message(template, file=self.file, column=column))


def lines_of(batch: pa.RecordBatch, notices: Notices) -> Iterator[bytes]:
    """Yield the rows as JSON Lines."""
    names = batch.schema.names
    columns = []
    for name, column in zip(names, batch.columns, strict=True):
        values = python_values(column)
        if has_type(column.type, _may_not_suit_json):
            values = [_for_json(value, name, notices) for value in values]
        columns.append(values)
    for row in zip(*columns, strict=True):
        yield encoded(dict(zip(names, row, strict=True))) + b"\n"


def sheet_for_json(sheet: Sheet, notices: Notices) -> Sheet:
    """Return a sheet of Parquet's values, changed for JSON as `lines_of` changes them."""
    names = [str(name) for name in sheet.header]

    def for_json(cell: Any, name: str) -> Any:
        if isinstance(cell, ListCell):
            return ListCell(cell.column, _for_json(cell.whole, name, notices))
        return _for_json(cell, name, notices)

    return sheet._replace(rows=(list(map(for_json, cells, names)) for cells in sheet.rows))


def _may_not_suit_json(data_type: pa.DataType) -> bool:
    return pa.types.is_floating(data_type) or "binary" in str(data_type)


def _for_json(value: Any, column: str, notices: Notices) -> Any:
    if isinstance(value, float) and not math.isfinite(value):
        notices.tell(ExportMessage.NAN_AS_NULL, column)
        return None
    if isinstance(value, bytes):
        try:
            return value.decode()
        except UnicodeDecodeError:
            notices.tell(ExportMessage.BYTES_AS_BASE64, column)
            return base64.b64encode(value).decode()
    if isinstance(value, dict):
        return {key: _for_json(inner, column, notices) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_for_json(item, column, notices) for item in value]
    return value


@dataclass
class _Shape:
    """What has been seen at one place in the rows."""

    kinds: set[type] = field(default_factory=set)
    lowest: int = 0
    highest: int = 0
    fields: dict[str, "_Shape"] = field(default_factory=dict)
    items: "_Shape | None" = None

    def add(self, value: Any) -> None:
        if value is None:
            return
        kind = type(value)
        self.kinds.add(kind)
        if kind is int:
            self.lowest = min(self.lowest, value)
            self.highest = max(self.highest, value)
        elif kind is dict:
            for key, inner in value.items():
                if key not in self.fields:
                    self.fields[key] = _Shape()
                self.fields[key].add(inner)
        elif kind is list:
            self.items = self.items or _Shape()
            for item in value:
                self.items.add(item)

    def arrow_type(self) -> pa.DataType:
        """Return the type that holds every value exactly. Where there is none, it is the type of strings."""
        if not self.kinds:
            return pa.null()
        if self.kinds == {dict} and self.fields:
            return pa.struct({key: inner.arrow_type() for key, inner in self.fields.items()})
        if self.kinds == {list} and self.items:
            return pa.list_(self.items.arrow_type())
        if self.kinds == {int} and self.lowest >= -(2**63) and self.highest < 2**63:
            return pa.int64()
        if self.kinds == {int} and self.lowest >= 0 and self.highest < 2**64:
            return pa.uint64()
        if self.kinds == {int, float} and max(-self.lowest, self.highest) <= _EXACT_IN_A_FLOAT:
            return pa.float64()
        kind, *other_kinds = self.kinds
        return pa.string() if other_kinds else _PLAIN_TYPES.get(kind, pa.string())


def write_as_parquet(lines: BinaryIO, out: BinaryIO, notices: Notices) -> None:
    """Write JSON Lines as Parquet. A field may first appear in the last row, so the lines are read twice."""
    try:
        shape = _Shape()
        lines.seek(0)
        for line in lines:
            shape.add(object_in(line))
        schema = pa.schema({name: inner.arrow_type() for name, inner in shape.fields.items()})
        lines.seek(0)
        with parquet_writer(out, schema) as writer:
            while block := lines.readlines(BLOCK_BYTES):
                rows = [object_in(line) or {} for line in block]
                columns = [
                    _column([row.get(column.name) for row in rows], column, notices) for column in schema
                ]
                writer.write_table(pa.Table.from_arrays(columns, schema=schema))
    except (pa.ArrowException, ValueError, RecursionError) as error:
        cause = str(error)[:200]
        raise InputError(ExportMessage.MIXED_PARQUET_COLUMN, file=notices.file, cause=cause) from error


def _column(values: list[Any], column: pa.Field, notices: Notices) -> pa.Array:
    try:
        return pa.array(values, column.type)
    except (pa.ArrowException, UnicodeEncodeError):
        notices.tell(ExportMessage.VALUES_AS_JSON, column.name)
        return pa.array([_for_parquet(value, column.type) for value in values], column.type)


def _for_parquet(value: Any, data_type: pa.DataType) -> Any:
    """Return the value with JSON text in place of each part that its type cannot hold."""
    if value is None:
        return None
    if pa.types.is_struct(data_type):
        return {inner.name: _for_parquet(value.get(inner.name), inner.type) for inner in data_type}
    if pa.types.is_list(data_type):
        return [_for_parquet(item, data_type.value_type) for item in value]
    if not pa.types.is_string(data_type):
        return value
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text.encode(errors="backslashreplace")  # Half a character becomes its JSON escape.
