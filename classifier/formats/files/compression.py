"""gzip, bzip2, xz and zstd, unpacked as they are read."""

import bz2
import gzip
import io
import lzma
import re
import sys
import zlib
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from pathlib import PurePosixPath
from typing import Any, BinaryIO, cast

from classifier.common.errors import InputError
from classifier.common.messages import FileMessage
from classifier.formats import problems
from classifier.formats.files.budget import UnpackBudget
from classifier.formats.files.sources import Source

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_BEST_DEFLATE_RATIO = 1032
_BLOCK_BYTES = 2**20
# Each key is a pattern that matches the first bytes of that kind of file, such as 1F 8B for gzip.
_OPENERS: dict[bytes, Callable[[BinaryIO], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9](1AY&SY|\x17rE8P\x90)": bz2.open,
    rb"\xfd7zXZ\0": lzma.open,
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": zstd.open,
}
_PACKERS: dict[str, Callable[[BinaryIO], Any]] = {
    # With no name or time in it, the same rows give the same bytes. Higher levels take far longer.
    ".gz": lambda out: gzip.GzipFile(filename="", mode="wb", compresslevel=3, fileobj=out, mtime=0),
    ".bz2": partial(bz2.open, mode="wb"),
    ".xz": partial(lzma.open, mode="wb", preset=1),
    ".zst": partial(zstd.open, mode="wb"),
    ".zstd": partial(zstd.open, mode="wb"),
}
DAMAGE = EOFError, OSError, zlib.error, lzma.LZMAError, zstd.ZstdError


def opener_of(start: bytes, *, any_window: bool = False) -> Callable[[BinaryIO], Any] | None:
    """Return the function that opens a file with these first bytes, or None if it is not compressed.

    zstd holds a window of the unpacked bytes in memory: up to 128 MB, or with `any_window` up to 2 GB.
    """
    opener = next((opener for signature, opener in _OPENERS.items() if re.match(signature, start)), None)
    if any_window and opener is zstd.open:
        return _open_zstd_with_any_window
    return opener


def _open_zstd_with_any_window(stream: BinaryIO) -> Any:
    window = zstd.DecompressionParameter.window_log_max
    _smallest, largest = window.bounds()
    return zstd.open(stream, options={window: largest})


def compressing(out: BinaryIO, name: str) -> AbstractContextManager[BinaryIO]:
    """Compress the output if its name ends in .gz, .zst, .zstd, .bz2 or .xz."""
    return _PACKERS.get(PurePosixPath(name).suffix.lower(), nullcontext)(out)


def decompressed(source: Source, budget: UnpackBudget) -> Source:
    """Return what a compressed file holds. Any other file is returned as it is."""
    opener = opener_of(source.first_bytes(10), any_window=source.is_local)
    if not opener:
        return source
    if opener is gzip.open and _stated_size(source) > budget.limits.unpacked_bytes:
        raise InputError(
            FileMessage.INCOMPLETE_OR_TOO_LARGE,
            file=source.name,
            limit=f"{budget.limits.unpacked_bytes / 2**20:,g}",
        )
    return Source(source.name, lambda: cast(BinaryIO, io.BufferedReader(_Metered(source, opener, budget))))


def _stated_size(source: Source) -> int:
    """Return the size in a gzip file's last four bytes, or 0 if a file so small cannot hold that much."""
    with source.open() as stream:
        packed = stream.seek(0, io.SEEK_END)
        stream.seek(max(0, packed - 4))
        stated = int.from_bytes(stream.read(4), "little")
    return stated if stated <= packed * _BEST_DEFLATE_RATIO else 0


class _Metered(io.RawIOBase):
    """Counts bytes as they are unpacked, since a stated size may be missing or wrong."""

    def __init__(self, source: Source, opener: Callable[[BinaryIO], Any], budget: UnpackBudget) -> None:
        self._name = source.name
        self._record = partial(budget.record, source)
        self._packed = source.open()
        self._stream = opener(self._packed)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            size = self._stream.readinto(buffer)
        except (OSError, zstd.ZstdError) as error:
            if getattr(error, "errno", None):  # the disk's fault, and not the file's
                raise
            if "too much memory" in str(error):  # zstd gives no code for it
                raise InputError(FileMessage.LONG_WINDOW, file=self._name) from error
            raise problems.damaged(self._name) from error
        self._record(self._stream.tell())
        return size

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        # The stream's own seek would unpack everything on the way uncounted.
        if whence == io.SEEK_END:
            self._read_up_to(sys.maxsize)
        target = offset if whence == io.SEEK_SET else self._stream.tell() + offset
        self._read_up_to(target)
        return self._stream.seek(min(target, self._stream.tell()))

    def _read_up_to(self, position: int) -> None:
        """Move forward by reading, since the stream's own seek would unpack everything uncounted."""
        while self._stream.tell() < position:
            if not self.read(min(position - self._stream.tell(), _BLOCK_BYTES)):
                break

    def close(self) -> None:
        if not self.closed and hasattr(self, "_stream"):
            self._stream.close()
            self._packed.close()
        super().close()
