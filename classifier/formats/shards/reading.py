"""Tells whether a file or a pipe is a shard, and reads it."""

import io
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, BinaryIO, cast

from classifier.formats import problems
from classifier.formats.files.compression import DAMAGE, opener_of
from classifier.formats.shards.blocks import Block
from classifier.formats.shards.json_lines import encoded, line_blocks, object_in

_HEAD_BYTES, _HEAD_ROWS, _ENOUGH_BYTES = 2**23, 200, 2**18


class Rewound(io.RawIOBase):
    """A stream, perhaps a pipe, whose start has been looked at. It counts the bytes that are read."""

    def __init__(self, stream: BinaryIO) -> None:
        self.stream, self.head, self.position = stream, stream.read(_HEAD_BYTES), 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self.head[self.position : self.position + len(buffer)] or self.stream.read(len(buffer))
        buffer[: len(data)] = data
        self.position += len(data)
        return len(data)


class ShardReader:
    def __init__(self, name: str, stream: BinaryIO) -> None:
        self.name, self.raw = name, Rewound(stream)
        self.is_parquet = self.raw.head[:4] == b"PAR1" and stream.seekable()

    @property
    def bytes_read(self) -> int:
        return self.raw.stream.tell() if self.is_parquet else self.raw.position

    def first_rows(self) -> list[bytes] | None:
        """As JSON Lines. None if it is another kind of file, which only the general reader knows."""
        if self.is_parquet:
            return self._first_parquet_rows()
        lines, size = list[bytes](), 0
        with suppress(*DAMAGE):  # The head of a compressed file ends in the middle.
            stream = self._unpacked(io.BytesIO(self.raw.head))
            while len(lines) < _HEAD_ROWS and (size < _ENOUGH_BYTES or len(lines) < 2):
                if not (line := stream.readline(_HEAD_BYTES)) or size > _HEAD_BYTES:
                    break
                lines += filter(None, [line.removeprefix(b"\xef\xbb\xbf").strip()])
                size += len(line)
        rows = [line for line in lines if object_in(line) is not None]
        is_array = any(line.endswith(b"},") and object_in(line[:-1]) is not None for line in lines)
        return None if 3 * len(rows) < len(lines) or is_array or b"".join(lines[:1]) == b"[" else rows

    def _first_parquet_rows(self) -> list[bytes]:
        from classifier.formats.shards.parquet import batch_blocks

        batch = next(batch_blocks(self.raw.stream, self.name)).batch[:_HEAD_ROWS]
        kinds = zip(batch.schema.names, batch.columns, strict=True)
        # Times cannot be the text, and some cannot be turned into Python's.
        columns = {
            name: [None] * len(batch) if "time" in str(each.type) else each.to_pylist()
            for name, each in kinds
        }
        return [encoded(dict(zip(columns, row, strict=True))) for row in zip(*columns.values(), strict=True)]

    def blocks(self) -> Iterator[Block]:
        if self.is_parquet:
            from classifier.formats.shards.parquet import batch_blocks

            yield from batch_blocks(self.raw.stream, self.name)
            return
        try:
            yield from line_blocks(self._unpacked(cast(BinaryIO, io.BufferedReader(self.raw, 2**16))))
        except DAMAGE as error:
            if getattr(error, "errno", None):  # the disk's fault, and not the file's
                raise
            raise problems.damaged(self.name) from error

    def _unpacked(self, stream: BinaryIO) -> BinaryIO:
        opener = opener_of(self.raw.head[:10])
        return opener(stream) if opener else stream
