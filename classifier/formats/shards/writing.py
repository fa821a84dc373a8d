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
    """For Parquet, it takes JSON Lines."""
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
    """It takes what `Rows.taken` gives."""
    if not (from_parquet and name.lower().endswith(PARQUET)):
        with result_stream(out, name) as stream:
            yield (lambda table: stream.writelines(_lines(table))) if from_parquet else stream.write
        return
    from classifier.formats.shards.parquet import table_writer

    with ExitStack() as stack:
        writers: list[Any] = []

        def write(table: Any) -> None:
            if not writers:
                writers.append(stack.enter_context(table_writer(out, table.schema)))
            if len(table):
                writers[0].write_table(table)

        yield write


def _lines(table: Any) -> Iterator[bytes]:
    return (encoded(row) + b"\n" for row in table.to_pylist())
