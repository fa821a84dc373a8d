"""A file whose bytes are fetched as they are needed."""

import io
from collections.abc import Callable
from typing import Any


class SeekableReader(io.RawIOBase):
    """Reads a file of `size` bytes. `read_at` takes a position and a count, and may give fewer bytes."""

    def __init__(self, size: int, read_at: Callable[[int, int], bytes | memoryview]) -> None:
        self._size = size
        self._read_at = read_at
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        origins = {io.SEEK_SET: 0, io.SEEK_CUR: self._position, io.SEEK_END: self._size}
        position = origins[whence] + offset
        if position < 0:
            raise OSError("cannot seek before the start")
        self._position = position
        return position

    def readinto(self, buffer: Any) -> int:
        if self._position >= self._size:
            return 0
        piece = self._read_at(self._position, min(len(buffer), self._size - self._position))
        buffer[: len(piece)] = piece
        self._position += len(piece)
        return len(piece)
