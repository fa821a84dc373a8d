"""Reads Parquet in batches that are small once decoded, however well the file packs them."""

from collections.abc import Iterator
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow.parquet import ParquetFile

from classifier.formats.types.objects.arrow_values import leaves

BYTES_PER_VALUE = 8
READ_ERRORS = pa.ArrowException, OSError, ValueError, OverflowError
_BATCH_BYTES = 2**21
_WORST_BATCH_BYTES = 2**22  # if every row held the longest value
_MAX_BATCH_ROWS = 10_000
_LONG_VALUE_BYTES = 2**20  # assumed where a file does not tell


def open_parquet(stream: BinaryIO, **options: Any) -> ParquetFile:
    return ParquetFile(stream, buffer_size=2**20, pre_buffer=False, **options)


def batches(parquet: ParquetFile, stream: BinaryIO) -> Iterator[pa.RecordBatch]:
    """Yield the rows of a file that was opened from this stream."""
    columns = range(parquet.metadata.num_columns)
    as_dictionaries = open_parquet(stream, metadata=parquet.metadata, read_dictionary=columns)
    for number in range(parquet.num_row_groups):
        if parquet.metadata.row_group(number).num_rows:
            parts = parquet.iter_batches(_safe_rows(as_dictionaries, number), [number], use_threads=False)
            yield from _joined(parts)


def _safe_rows(as_dictionaries: ParquetFile, number: int) -> int:
    """Return how many rows of a row group may be decoded at once."""
    group = as_dictionaries.metadata.row_group(number)
    chunks = [group.column(place) for place in range(group.num_columns)]
    stored = sum(max(chunk.total_uncompressed_size, BYTES_PER_VALUE * chunk.num_values) for chunk in chunks)
    worst = sum(
        _longest_repeatable(as_dictionaries, number, place) * chunk.num_values
        for place, chunk in enumerate(chunks)
    )
    rows = min(_BATCH_BYTES / max(stored, 1), _WORST_BATCH_BYTES / max(worst, 1)) * group.num_rows
    return min(int(rows) + 1, _MAX_BATCH_ROWS)


def _longest_repeatable(as_dictionaries: ParquetFile, number: int, place: int) -> int:
    """Return the size of a column's longest value that is stored once, and so may stand in every row."""
    chunk = as_dictionaries.metadata.row_group(number).column(place)
    if chunk.physical_type != "BYTE_ARRAY":
        return as_dictionaries.schema.column(place).length or 0
    guess = min(chunk.total_uncompressed_size, _LONG_VALUE_BYTES)
    if "DELTA_BYTE_ARRAY" in chunk.encodings:  # Each value may repeat the one before it.
        return guess
    if not any("DICTIONARY" in encoding for encoding in chunk.encodings):
        return 0
    # The first value that is read brings the whole dictionary with it.
    for batch in as_dictionaries.reader.iter_batches(64, [number], [place], use_threads=False):
        (values,) = leaves(batch.column(0))
        if not pa.types.is_dictionary(values.type):
            return guess
        if len(values.dictionary):
            return pc.max(_lengths(values.dictionary)).as_py()
    return 0


def decoded_size(array: pa.Array) -> int:
    """Return about how many bytes the values take, counting a category's name for each of its rows."""
    size = 0
    for values in leaves(array):
        if pa.types.is_dictionary(values.type):
            size += pc.sum(_lengths(values.dictionary).take(values.indices), min_count=0).as_py()
        else:
            size += values.get_total_buffer_size()
    return size


def _lengths(strings: pa.Array) -> pa.Array:
    return pc.binary_length(strings.cast(pa.large_binary()))


def _joined(parts: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """Yield the rows in fewer batches, where they turned out smaller than they might have been."""
    held: list[pa.RecordBatch] = []
    size = rows = 0
    for part in parts:
        held.append(part)
        size += sum(map(decoded_size, part.columns))
        rows += len(part)
        if 2 * size >= _BATCH_BYTES or rows >= _MAX_BATCH_ROWS:
            yield pa.concat_batches(held) if len(held) > 1 else part
            held = []
            size = rows = 0
    if held:
        yield pa.concat_batches(held)
