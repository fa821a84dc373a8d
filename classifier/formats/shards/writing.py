"""Writes a result in the format, and with the compression, that its name asks for."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

from classifier.common.messages import Message
from classifier.formats.files.compression import compressing

PARQUET = ".parquet"
OnNotice = Callable[[Message], object]  # is told of each column whose values the format cannot keep


@contextmanager
def result_stream(out: BinaryIO, name: str, on_notice: OnNotice) -> Iterator[BinaryIO]:
    """Yield a stream that compresses as the name asks. For a Parquet name, it converts from JSON Lines."""
    if not name.lower().endswith(PARQUET):
        with compressing(out, name) as packed:
            yield packed
        return
    from classifier.formats.shards.conversion import Notices, write_as_parquet

    with tempfile.TemporaryFile() as lines:
        yield lines
        write_as_parquet(lines, out, Notices(name, on_notice))


@contextmanager
def rows_writer(
    out: BinaryIO, name: str, *, from_parquet: bool, on_notice: OnNotice
) -> Iterator[Callable[[Any], object]]:
    """Yield a function that writes what `Rows.taken` returns."""
    if not from_parquet:
        with result_stream(out, name, on_notice) as stream:
            yield stream.write
        return
    from classifier.formats.shards.conversion import Notices, lines_of
    from classifier.formats.shards.parquet_writer import tables_writer

    if name.lower().endswith(PARQUET):
        with tables_writer(out, name, on_notice) as write:
            yield write
    else:
        notices = Notices(name or "standard output", on_notice)
        with compressing(out, name) as stream:
            yield lambda table: stream.writelines(
                line for batch in table.to_batches() for line in lines_of(batch, notices)
            )
