"""Writes a result in the format, and with the compression, that its name asks for."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, BinaryIO

from classifier.formats.files.compression import compressing
from classifier.formats.shards.json_lines import encoded

PARQUET = ".parquet"


@contextmanager
def result_stream(out: BinaryIO, name: str) -> Iterator[BinaryIO]:
    """Yield a stream that compresses as the name asks. For a Parquet name, it converts from JSON Lines."""
    if not name.lower().endswith(PARQUET):
        with compressing(out, name) as packed:
            yield packed
        return
    from classifier.formats.shards.parquet import write_lines

    with tempfile.TemporaryFile() as lines:
        yield lines
        write_lines(lines, out, name)


@contextmanager
def rows_writer(out: BinaryIO, name: str, *, from_parquet: bool) -> Iterator[Callable[[Any], object]]:
    """Yield a function that writes what `Rows.taken` returns."""
    if not (from_parquet and name.lower().endswith(PARQUET)):
        with result_stream(out, name) as stream:
            if from_parquet:
                yield lambda table: stream.writelines(_lines(table))
            else:
                yield stream.write
        return
    from classifier.formats.shards.parquet import table_writer

    with ExitStack() as stack:
        writer = None

        def write(table: Any) -> None:
            nonlocal writer
            if writer is None:  # The first table gives the schema, even if it has no rows.
                writer = stack.enter_context(table_writer(out, table.schema))
            if len(table):
                writer.write_table(table)

        yield write


def _lines(table: Any) -> Iterator[bytes]:
    return (encoded(row) + b"\n" for row in table.to_pylist())
