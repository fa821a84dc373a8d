"""Tells whether a file or a pipe is a shard, and reads it."""

import codecs
import io
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO, cast

from classifier.formats import problems
from classifier.formats.files.compression import DAMAGE, opener_of
from classifier.formats.shards.blocks import Block
from classifier.formats.shards.json_lines import line_blocks, object_in

_HEAD_BYTES = 2**23
_HEAD_ROWS = 200
_ENOUGH_BYTES = 2**18  # to choose the fields by, once they hold two lines


class Rewound(io.RawIOBase):
    """A stream, perhaps a pipe, whose start has been looked at. It counts the bytes that are read."""

    def __init__(self, stream: BinaryIO) -> None:
        self.stream = stream
        self.head = stream.read(_HEAD_BYTES)
        self.position = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self.head[self.position : self.position + len(buffer)] or self.stream.read(len(buffer))
        buffer[: len(data)] = data
        self.position += len(data)
        return len(data)


class ShardReader:
    def __init__(self, name: str, stream: BinaryIO, path: Path | None = None) -> None:
        """`path` is where other processes can open the same file."""
        self.name = name
        self._path = path
        self.raw = Rewound(stream)
        self.is_parquet = self.raw.head[:4] == b"PAR1" and stream.seekable()

    @property
    def bytes_read(self) -> int:
        return self.raw.stream.tell() if self.is_parquet else self.raw.position

    def first_rows(self) -> list[bytes] | None:
        """Return the first rows as JSON Lines, or None for a file that only the general reader knows."""
        if self.is_parquet:
            return self._first_parquet_rows()
        lines = self._first_lines()
        rows = [line for line in lines if object_in(line) is not None]
        has_array_items = any(line.endswith(b"},") and object_in(line[:-1]) is not None for line in lines)
        is_array = has_array_items or lines[:1] == [b"["]
        has_few_objects = 3 * len(rows) < len(lines)
        return None if is_array or has_few_objects else rows

    def _first_lines(self) -> list[bytes]:
        lines: list[bytes] = []
        size = 0
        with suppress(*DAMAGE):  # The head of a compressed file ends in the middle.
            stream = self._unpacked(io.BytesIO(self.raw.head))
            while len(lines) < _HEAD_ROWS and (size < _ENOUGH_BYTES or len(lines) < 2):
                line = stream.readline(_HEAD_BYTES)
                if not line or size > _HEAD_BYTES:
                    break
                size += len(line)
                if content := line.removeprefix(codecs.BOM_UTF8).strip():
                    lines.append(content)
        return lines

    def _first_parquet_rows(self) -> list[bytes]:
        from classifier.formats.shards.conversion import Notices, lines_of
        from classifier.formats.shards.parquet import batch_blocks

        lines: list[bytes] = []
        unheard = Notices(self.name, lambda notice: None)  # These lines only serve to choose the fields.
        for block in batch_blocks(self.raw.stream, self.name):
            lines += (line.rstrip() for line in lines_of(block.batch[:_HEAD_ROWS], unheard))
            if len(lines) != 1:  # A lone row may be taken for a wrapper round the rows.
                break
        return lines

    def blocks(self) -> Iterator[Block]:
        if self.is_parquet:
            from classifier.formats.shards.parquet import batch_blocks

            yield from batch_blocks(self.raw.stream, self.name)
            return
        try:
            stored = cast(BinaryIO, io.BufferedReader(self.raw, 2**16))
            unpacked = self._unpacked(stored)
            yield from line_blocks(unpacked, self._path if unpacked is stored else None)
        except DAMAGE as error:
            if getattr(error, "errno", None):  # the disk's fault, and not the file's
                raise
            raise problems.damaged(self.name) from error

    def _unpacked(self, stream: BinaryIO) -> BinaryIO:
        opener = opener_of(self.raw.head[:10], any_window=True)
        return opener(stream) if opener else stream
