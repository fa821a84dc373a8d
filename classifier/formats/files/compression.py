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
_OPENERS: dict[bytes, Callable[[BinaryIO], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9](1AY&SY|\x17rE8P\x90)": bz2.open,
    rb"\xfd7zXZ\0": lzma.open,
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": zstd.open,
}
_PACKERS: dict[str, Callable[[BinaryIO], Any]] = {
    # With no name or time in it, the same rows give the same bytes. Higher levels take far longer.
    ".gz": lambda out: gzip.GzipFile("", "wb", 3, out, mtime=0),
    ".bz2": partial(bz2.open, mode="wb"),
    ".xz": partial(lzma.open, mode="wb", preset=1),
    ".zst": partial(zstd.open, mode="wb"),
    ".zstd": partial(zstd.open, mode="wb"),
}
DAMAGE = EOFError, OSError, zlib.error, lzma.LZMAError, zstd.ZstdError


def opener_of(start: bytes) -> Callable[[BinaryIO], Any] | None:
    return next((each for signature, each in _OPENERS.items() if re.match(signature, start)), None)


def compressing(out: BinaryIO, name: str) -> AbstractContextManager[BinaryIO]:
    """As the name's last suffix asks, if it does."""
    return _PACKERS.get(PurePosixPath(name).suffix.lower(), nullcontext)(out)


def decompressed(source: Source, budget: UnpackBudget) -> Source:
    """What a compressed file holds. Any other file is given back."""
    if not (opener := opener_of(source.first_bytes(10))):
        return source
    if opener is gzip.open and _stated_size(source) > budget.limits.unpacked_bytes:
        raise InputError(
            FileMessage.INCOMPLETE_OR_TOO_LARGE,
            file=source.name,
            limit=f"{budget.limits.unpacked_bytes / 2**20:,g}",
        )
    return Source(source.name, lambda: cast(BinaryIO, io.BufferedReader(_Metered(source, opener, budget))))


def _stated_size(source: Source) -> int:
    """The size in a gzip file's last four bytes, or 0 if a file so small cannot hold it."""
    with source.open() as stream:
        packed = stream.seek(0, io.SEEK_END)
        stream.seek(max(0, packed - 4))
        stated = int.from_bytes(stream.read(4), "little")
    return stated if stated <= packed * _BEST_DEFLATE_RATIO else 0


class _Metered(io.RawIOBase):
    """A stated size may be missing or wrong, so bytes are counted as they come."""

    def __init__(self, source: Source, opener: Callable[[BinaryIO], Any], budget: UnpackBudget) -> None:
        self._name, self._record = source.name, partial(budget.record, source)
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
            raise problems.damaged(self._name) from error
        self._record(self._stream.tell())
        return size

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        # The stream's own seek would unpack everything on the way uncounted.
        target = offset + (0, self._stream.tell(), sys.maxsize // 2)[whence]
        while (ahead := target - self._stream.tell()) > 0 and self.read(min(ahead, _BLOCK_BYTES)):
            pass
        target = self._stream.tell() + offset if whence == io.SEEK_END else target
        return self._stream.seek(min(target, self._stream.tell()))

    def close(self) -> None:
        if not self.closed and hasattr(self, "_stream"):
            self._stream.close()
            self._packed.close()
        super().close()
