"""Parquet, as Arrow's own batches, so that every column keeps its type."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, BinaryIO

import pyarrow as pa
from pyarrow.parquet import ParquetFile, ParquetWriter

from classifier.common.errors import InputError
from classifier.common.messages import ExportMessage
from classifier.formats import problems
from classifier.formats.shards.blocks import BLOCK_BYTES, Added, Block, Replacement, Rows, value_at
from classifier.formats.shards.json_lines import line_blocks, object_in
from classifier.formats.types.objects.fields import Keys

_MAX_BATCH_ROWS = 10_000
# By the word after an added column's prefix. A block may have no value to tell its type by.
_TYPES = {
    "probability": pa.float64(),
    "share": pa.float64(),
    "degree": pa.float64(),
    "decided": pa.bool_(),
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
        parquet = ParquetFile(stream, buffer_size=2**20, pre_buffer=False)
        row = 1
        for number in range(parquet.num_row_groups):
            group = parquet.metadata.row_group(number)
            rows_in_block = BLOCK_BYTES * group.num_rows // max(group.total_byte_size, 1) + 1
            for batch in parquet.iter_batches(
                min(rows_in_block, _MAX_BATCH_ROWS), [number], use_threads=False
            ):
                yield BatchBlock(batch, row)
                row += len(batch)
        if row == 1:
            yield BatchBlock(pa.RecordBatch.from_pylist([], parquet.schema_arrow), row)
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise problems.damaged(name) from error


class _Batch(Rows):
    def __init__(self, block: BatchBlock) -> None:
        self._batch = block.batch
        self.bad_lines = []
        self.numbers = range(block.first_row, block.first_row + len(block.batch))

    def values(self, keys: Keys) -> list[Any]:
        if keys[0] not in self._batch.schema.names:
            return [None] * len(self._batch)
        return [value_at(value, keys[1:]) for value in self._batch[keys[0]].to_pylist()]

    def taken(self, places: list[int], added: Added, replaced: Replacement | None = None) -> Any:
        table = pa.Table.from_batches([self._batch]).take(pa.array(places, pa.int64()))
        if replaced and places:
            name, *inner_keys = replaced.keys
            field = table.field(name)
            if inner_keys or pa.types.is_nested(field.type):
                raise InputError(ExportMessage.PASSAGES_NEED_STRINGS)
            texts = pa.array(replaced.texts, field.type)
            table = table.set_column(table.schema.get_field_index(name), field, texts)
        for name, values in added.items():
            word = name.split("_")[1]
            table = table.append_column(name, pa.array(values, _TYPES.get(word, pa.string())))
        return table


def table_writer(out: BinaryIO, schema: pa.Schema) -> ParquetWriter:
    return ParquetWriter(out, schema, compression="zstd")


def write_lines(lines: BinaryIO, out: BinaryIO, name: str) -> None:
    """Write JSON Lines as Parquet. A field may first appear in the last row, so the lines are read twice."""

    def blocks_of_rows() -> Iterator[list[Any]]:
        lines.seek(0)
        for block in line_blocks(lines):
            yield [object_in(line) for line in block.data.split(b"\n")[:-1]]

    try:
        schema = pa.schema([])
        for rows in blocks_of_rows():
            block_schema = pa.Table.from_struct_array(pa.array(rows)).schema
            schema = pa.unify_schemas([schema, block_schema], promote_options="permissive")
        with table_writer(out, schema) as writer:
            for rows in blocks_of_rows():
                writer.write_table(pa.Table.from_pylist(rows, schema))
    except (pa.ArrowException, ValueError, OverflowError) as error:
        raise InputError(ExportMessage.MIXED_PARQUET_COLUMN, file=name, cause=str(error)[:200]) from error
