"""Parquet, as Arrow's own batches, so that every column keeps its type."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, BinaryIO

import pyarrow as pa

from classifier.common.errors import InputError
from classifier.common.messages import ExportMessage, FileMessage
from classifier.formats import problems
from classifier.formats.shards.blocks import Added, Block, Replacement, Rows
from classifier.formats.types.objects.arrow_values import has_type, python_values
from classifier.formats.types.objects.parquet_batches import READ_ERRORS, batches, open_parquet
from classifier.formats.types.objects.paths import Keys, cut_paragraphs, value_at

# By the word after an added column's prefix. A block may have no value to tell its type by.
_TYPES = {
    "probability": pa.float64(),
    "share": pa.float64(),
    "degree": pa.float64(),
    "decided": pa.bool_(),
    "has": pa.int8(),
    "labels": pa.list_(pa.string()),
    "passages": pa.list_(pa.list_(pa.int64())),
}


@dataclass(frozen=True)
class BatchBlock(Block):
    batch: pa.RecordBatch
    first_row: int

    def parsed(self, fields: Sequence[Keys]) -> Rows:
        return _Batch(self)


def batch_blocks(stream: BinaryIO, name: str) -> Iterator[BatchBlock]:
    """Yield at least one block, since even a file without rows has its columns."""
    try:
        parquet = open_parquet(stream)
        row = 1
        for batch in batches(parquet, stream):
            _require_utf8(batch, name)
            yield BatchBlock(batch, row)
            row += len(batch)
        if row == 1:
            yield BatchBlock(_without_rows(parquet.schema_arrow), row)
    except InputError:
        raise
    except READ_ERRORS as error:
        raise problems.damaged(name) from error


def _require_utf8(batch: pa.RecordBatch, name: str) -> None:
    """Refuse strings that are not UTF-8, which Arrow's reader lets through."""
    for column, values in zip(batch.schema.names, batch.columns, strict=True):
        try:
            values.validate(full=True)
        except pa.ArrowInvalid as error:
            if "UTF8" in str(error):
                raise InputError(FileMessage.COLUMN_NOT_UTF8, file=name, column=column) from error


def _without_rows(schema: pa.Schema) -> pa.RecordBatch:
    return pa.RecordBatch.from_arrays([pa.nulls(0, field.type) for field in schema], schema=schema)


class _Batch(Rows):
    def __init__(self, block: BatchBlock) -> None:
        self._batch = block.batch
        self.bad_lines = []
        self.numbers = range(block.first_row, block.first_row + len(block.batch))

    def values(self, keys: Keys) -> list[Any]:
        places = self._batch.schema.get_all_field_indices(keys[0])
        if not places:
            return [None] * len(self._batch)
        return [value_at(value, keys[1:]) for value in python_values(self._batch.column(places[-1]))]

    def taken(self, places: list[int], added: Added, replaced: Replacement | None = None) -> Any:
        indices = pa.array(places, pa.int64())
        columns = [_taken(column, indices) for column in self._batch.columns]
        if replaced and places:
            place = self._batch.schema.get_all_field_indices(replaced.keys[0])[-1]
            columns[place] = _with_texts(columns[place], replaced)
        table = pa.Table.from_arrays(columns, schema=self._batch.schema)
        for name, values in added.items():
            word = name.split("_")[1]
            table = table.append_column(name, pa.array(values, _TYPES.get(word, pa.string())))
        return table


def _taken(column: pa.Array, indices: pa.Array) -> pa.Array:
    if not has_type(column.type, _is_view):
        return column.take(indices)
    # Arrow cannot take from a view of strings, and what it takes from a view of lists keeps every item.
    return pa.concat_arrays([column[:0], *(column.slice(place, 1) for place in indices.to_pylist())])


def _is_view(data_type: pa.DataType) -> bool:
    is_list_view = isinstance(data_type, pa.ListViewType | pa.LargeListViewType)
    return is_list_view or data_type in (pa.string_view(), pa.binary_view())


def _with_texts(column: pa.Array, replaced: Replacement) -> pa.Array:
    """Return the column with its texts cut down, in the same type."""
    values = replaced.texts
    if pa.types.is_nested(column.type):
        values = [
            cut_paragraphs(value, replaced.keys[1:], passages)
            for value, passages in zip(_exact_values(column), replaced.passages, strict=True)
        ]
    try:
        return pa.array(values, column.type)
    except (pa.ArrowException, TypeError) as error:
        raise InputError(ExportMessage.PASSAGES_NEED_STRINGS) from error


def _exact_values(column: pa.Array) -> list[Any]:
    """Return the column's values, with times left as Arrow's scalars so that none is rounded."""

    def exact(scalar: pa.Scalar) -> Any:
        if not scalar.is_valid or not has_type(scalar.type, pa.types.is_temporal):
            return scalar.as_py()
        if isinstance(scalar, pa.StructScalar):
            return {key: exact(inner) for key, inner in scalar.items()}
        if isinstance(scalar, pa.ListScalar) and not isinstance(scalar, pa.MapScalar):
            return list(map(exact, scalar.values))
        return scalar

    return list(map(exact, column))
