"""Zip and gzip files, unpacked as they are read and never onto the disk."""

import re
import zipfile
from contextlib import ExitStack
from functools import partial
from gzip import GzipFile
from io import SEEK_END, SEEK_SET
from typing import BinaryIO, cast

from classifier.errors import InputError, gettext_noop
from classifier.formats import problems
from classifier.formats.files.decoding import decode_names
from classifier.formats.files.sources import Source, is_system_file
from classifier.limits import Limits

ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
GZIP_SIGNATURE = b"\x1f\x8b"
BEST_DEFLATE_RATIO = 1032
OFFICE_PARTS = {"[Content_Types].xml", "mimetype"}
OUTSIDE = re.compile(r"^/.|^[A-Za-z]:/|(^|/)\.\.(/|$)")
ENCRYPTED, UTF8_NAME = 0x1, 0x800
COMPRESSIONS = {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA}


class UnpackBudget:
    """The bytes that one given file may still unpack to, shared by everything inside it."""

    def __init__(self, file: str, limits: Limits) -> None:
        self.file = file
        self.limits = limits
        self._sizes: dict[object, int] = {}
        self._total = 0

    def record(self, part: object, size: int) -> None:
        """Note that `part` unpacks to at least `size` bytes. Reading it again costs nothing."""
        growth = size - self._sizes.get(part, 0)
        if growth > 0:
            self._sizes[part] = size
            self._total += growth
        if self._total > self.limits.unpacked_bytes:
            raise problems.unpacks_too_large(self.file, self.limits)


def unpack(source: Source, limits: Limits, stack: ExitStack) -> list[Source]:
    """The files that `source` holds, or itself. They can be opened until `stack` closes."""
    budget = UnpackBudget(source.name, limits)
    if not source.first_bytes(4).startswith(ZIP_SIGNATURES):
        if source.suffix == ".zip":
            raise problems.damaged(source.name)
        return [without_gzip(source, budget)]
    with ExitStack() as opened:
        archive = opened.enter_context(open_zip(source.name, opened.enter_context(source.open()), budget))
        if OFFICE_PARTS.intersection(archive.namelist()):
            return [source]
        stack.push(opened.pop_all())
    members = _members(source.name, archive)
    if not members:
        raise problems.empty(source.name)
    return [without_gzip(m, budget) if m.name.lower().endswith(".gz") else m for m in members]


def open_zip(name: str, stream: BinaryIO, budget: UnpackBudget) -> zipfile.ZipFile:
    """Open a zip that is within the limits. zipfile never reads past a member's stated size."""
    try:
        archive = zipfile.ZipFile(stream)
    except (ValueError, NotImplementedError) as error:
        raise problems.damaged(name) from error
    files = [info for info in archive.infolist() if not info.filename.endswith("/")]
    if len(files) > budget.limits.unpacked_files:
        raise InputError(
            gettext_noop(
                "%(file)s holds more than the limit of %(limit)s files. Split it into smaller ones."
            ),
            file=name,
            limit=f"{budget.limits.unpacked_files:,}",
        )
    budget.record(name, sum(info.file_size for info in files))
    return archive


def _members(name: str, archive: zipfile.ZipFile) -> list[Source]:
    # Windows writes names in the local code page, which zipfile takes for cp437.
    legacy = [info for info in archive.infolist() if not info.flag_bits & UTF8_NAME]
    names = dict(zip(legacy, decode_names([i.orig_filename.encode("cp437") for i in legacy]), strict=True))
    members = []
    for info in archive.infolist():
        path = names.get(info, info.filename).replace("\\", "/")
        if OUTSIDE.search(path):
            raise InputError(
                gettext_noop(
                    "%(file)s names a path outside itself: %(path)s. Unpack it and zip the folder again."
                ),
                file=name,
                path=path[:200],
            )
        if not path or path.endswith("/") or is_system_file(path):
            continue
        if info.flag_bits & ENCRYPTED or info.compress_type not in COMPRESSIONS:
            raise InputError(
                gettext_noop(
                    "%(file)s has a password or an unusual compression. Unpack it and zip it again without."
                ),
                file=name,
            )
        members.append(Source(f"{name}/{path}", partial(open_member, archive, info)))
    return members


def open_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> BinaryIO:
    try:
        return cast(BinaryIO, archive.open(info))
    except (ValueError, RuntimeError) as error:
        raise zipfile.BadZipFile from error


def without_gzip(source: Source, budget: UnpackBudget) -> Source:
    if source.first_bytes(2) != GZIP_SIGNATURE:
        return source
    if _stated_size(source) > budget.limits.unpacked_bytes:
        raise InputError(
            gettext_noop(
                "%(file)s is incomplete, or unpacks to more than the limit of %(limit)s MB. "
                "Download it again, or split it into smaller files."
            ),
            file=source.name,
            limit=f"{budget.limits.unpacked_bytes / 2**20:,g}",
        )
    return Source(source.name, lambda: cast(BinaryIO, _MeteredGzip(source, budget)))


def _stated_size(source: Source) -> int:
    """The size in a gzip file's last four bytes, or 0 if a file so small cannot hold it."""
    with source.open() as stream:
        packed = stream.seek(0, SEEK_END)
        stream.seek(max(0, packed - 4))
        stated = int.from_bytes(stream.read(4), "little")
    return stated if stated <= packed * BEST_DEFLATE_RATIO else 0


class _MeteredGzip(GzipFile):
    """The stated size wraps at 4 GB and covers only the last part, so bytes are counted as they come."""

    def __init__(self, source: Source, budget: UnpackBudget) -> None:
        self._record = partial(budget.record, source)
        self._packed = source.open()
        super().__init__(fileobj=self._packed, mode="rb")

    def read(self, size: int | None = -1) -> bytes:
        if size is None or size < 0:
            return b"".join(iter(partial(self.read, 2**20), b""))
        data = super().read(size)
        self._record(self.tell())
        return data

    def seek(self, offset: int, whence: int = SEEK_SET) -> int:
        while whence == SEEK_END and self.read(2**20):  # GzipFile would unpack it all uncounted.
            pass
        return super().seek(offset, whence)

    def close(self) -> None:
        super().close()
        self._packed.close()
