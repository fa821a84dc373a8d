"""Zip and tar files, whose members are read in place."""

import re
import shutil
import tarfile
import zipfile
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import BinaryIO, cast

from classifier.common.errors import InputError
from classifier.common.limits import Limits
from classifier.common.messages import FileMessage
from classifier.formats import problems
from classifier.formats.files.budget import UnpackBudget
from classifier.formats.files.compression import decompressed
from classifier.formats.files.decoding import decode_names
from classifier.formats.files.sources import COMPRESSED_NAME, Source, is_system_file

ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
PACKAGE_PARTS = {"[Content_Types].xml", "word/document.xml", "mimetype", "META-INF/container.xml"}
# Matches a path that leads out of its archive, such as /a, C:/a or ../a.
OUTSIDE = re.compile(r"^/.|^[A-Za-z]:/|(^|/)\.\.(/|$)")
# These two are among a zip member's flag bits.
ENCRYPTED = 0x1
UTF8_NAME = 0x800
COMPRESSIONS = {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA}
_MAX_TAR_IN_MEMORY = 2**23


def unpack(source: Source, limits: Limits, stack: ExitStack) -> list[Source]:
    """Return the files that `source` holds, or else itself. They can be opened until `stack` closes."""
    budget = UnpackBudget(source.name, limits)
    if source.first_bytes(4).startswith(ZIP_SIGNATURES):
        with ExitStack() as opened:
            stream = opened.enter_context(source.open())
            archive = opened.enter_context(open_zip(source.name, stream, budget))
            if PACKAGE_PARTS.intersection(archive.namelist()):
                return [source]
            stack.push(opened.pop_all())
        members = _zip_members(source.name, archive)
    else:
        plain = decompressed(source, budget)
        if _is_tar(plain):
            members = _tar_members(plain, budget, stack, is_compressed=plain is not source)
        elif source.suffix in (".zip", ".tar"):
            raise problems.damaged(source.name)
        else:
            return [plain]
    if not members:
        raise problems.empty(source.name)
    members = [replace(member, is_local=source.is_local) for member in members]
    return [
        decompressed(member, budget) if COMPRESSED_NAME.search(member.name) else member for member in members
    ]


def open_zip(name: str, stream: BinaryIO, budget: UnpackBudget) -> zipfile.ZipFile:
    """Open a zip that is within the limits. zipfile never reads past a member's stated size."""
    try:
        archive = zipfile.ZipFile(stream)
    except (ValueError, NotImplementedError) as error:
        raise problems.damaged(name) from error
    files = [info for info in archive.infolist() if not info.filename.endswith("/")]
    budget.check_file_count(len(files))
    budget.record(name, sum(info.file_size for info in files))
    return archive


def open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo | str) -> BinaryIO:
    try:
        return cast(BinaryIO, archive.open(member))
    except (KeyError, ValueError, RuntimeError) as error:
        raise zipfile.BadZipFile from error


def _zip_members(name: str, archive: zipfile.ZipFile) -> list[Source]:
    # Windows writes names in the local code page, which zipfile takes for cp437.
    legacy = [info for info in archive.infolist() if not info.flag_bits & UTF8_NAME]
    raw_names = [info.orig_filename.encode("cp437") for info in legacy]
    names = dict(zip(legacy, decode_names(raw_names), strict=True))
    members = []
    for info in archive.infolist():
        path = _member_path(name, names.get(info, info.filename))
        if not path:
            continue
        if info.flag_bits & ENCRYPTED or info.compress_type not in COMPRESSIONS:
            raise InputError(FileMessage.UNREADABLE_MEMBER, file=name)
        members.append(Source(path, partial(open_member, archive, info)))
    return members


def _is_tar(source: Source) -> bool:
    try:
        tarfile.TarInfo.frombuf(source.first_bytes(tarfile.BLOCKSIZE), "latin-1", "strict")
    except tarfile.HeaderError:
        return False
    return True


def _tar_members(
    source: Source, budget: UnpackBudget, stack: ExitStack, *, is_compressed: bool
) -> list[Source]:
    stream = stack.enter_context(source.open())
    if is_compressed:  # Each jump back to a member's start would unpack everything before it again.
        packed = stream
        stream = cast(BinaryIO, stack.enter_context(SpooledTemporaryFile(_MAX_TAR_IN_MEMORY)))  # noqa: SIM115
        shutil.copyfileobj(packed, stream, 2**20)
        stream.seek(0)
    files = []
    size = 0
    try:
        archive = stack.enter_context(tarfile.TarFile(fileobj=stream, encoding="utf-8"))
        for count, info in enumerate(archive, 1):
            if not info.isdir():
                files.append(info)
            size += info.size
            budget.check_file_count(max(len(files), count // 2))  # so that folders are bounded too
            UnpackBudget(source.name, budget.limits).record(source.name, size)
        stream.seek(archive.offset)
        if stream.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):  # tarfile stops quietly at damage.
            raise problems.damaged(source.name)
    except InputError:
        raise
    except (ValueError, OverflowError, RecursionError, MemoryError) as error:
        raise problems.damaged(source.name) from error
    names = decode_names([info.name.encode(errors="surrogateescape") for info in files])
    members = []
    for info, name in zip(files, names, strict=True):
        path = _member_path(source.name, name)
        if path:
            members.append(Source(path, partial(_open_tar_member, archive, info, path)))
    return members


def _open_tar_member(archive: tarfile.TarFile, info: tarfile.TarInfo, path: str) -> BinaryIO:
    if not info.isfile():
        raise problems.NothingToReadError(FileMessage.LINK, file=path)
    return cast(BinaryIO, archive.extractfile(info))


def _member_path(archive_name: str, name: str) -> str | None:
    """Return a member's path under its archive's name, or None for a folder or a system file."""
    path = name.replace("\\", "/").removeprefix("./")
    if OUTSIDE.search(path):
        raise InputError(FileMessage.PATH_OUTSIDE_ARCHIVE, file=archive_name, path=path[:200])
    return None if not path or path.endswith("/") or is_system_file(path) else f"{archive_name}/{path}"
