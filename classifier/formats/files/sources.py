"""Files to read, wherever they are kept."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import BinaryIO, NoReturn

from classifier.common.errors import InputError
from classifier.common.messages import FileMessage
from classifier.formats.files.decoding import decode_names
from classifier.formats.problems import MAX_HELD_CHARACTERS, explaining_failures, too_large

SYSTEM_FILES = {"__macosx", "thumbs.db", "ehthumbs.db", "desktop.ini"}
# Matches the ending of a compressed file's name, such as the .gz of a.tsv.gz.
COMPRESSED_NAME = re.compile(r"(?i)\.(gz|bz2|xz|zstd?)$")
# Matches the ending of an archive's name, such as .zip or .tar.gz.
ARCHIVE_NAME = re.compile(r"(?i)\.(zip|tar(\.(gz|bz2|xz|zstd?))?|tgz|tbz2?|txz|tzst)$")


@dataclass(frozen=True)
class Source:
    """Names a file by a relative posix path.

    `open` gives a fresh seekable stream, to be closed by its caller.
    """

    name: str
    open: Callable[[], BinaryIO]
    file: Path | None = None  # if it is one on disk
    is_local: bool = False  # It was given to a command, so the memory that it asks for is the user's own.

    @property
    def path(self) -> PurePosixPath:
        """Return the name of what the file holds: `a.tsv` for `a.tsv.gz`."""
        return PurePosixPath(COMPRESSED_NAME.sub("", self.name))

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    def first_bytes(self, count: int) -> bytes:
        with self.open() as stream:
            return stream.read(count)

    def whole(self) -> bytes:
        """Return the bytes of a file that cannot be streamed, unless it is too large to hold."""
        content = self.first_bytes(MAX_HELD_CHARACTERS + 1)
        if len(content) > MAX_HELD_CHARACTERS:
            raise too_large(self.name)
        return content


def pasted_source(text: str, name: str) -> Source:
    # A byte-order mark settles the encoding, whatever the options say.
    return Source(name, partial(BytesIO, text.removeprefix("\ufeff").encode("utf-8-sig", "surrogatepass")))


def path_sources(paths: Iterable[Path]) -> Iterator[Source]:
    """Yield the given files, and those under the given folders in name order."""
    given = list(paths)
    for path in given:
        with explaining_failures(str(path)):
            if not path.exists():
                raise InputError(FileMessage.NOT_FOUND, path=path)
    places = [Path(os.path.normpath(path.absolute())) for path in given]
    # In `文言/a.txt 白话/b.txt` the folders are the labels, so they stay in the names.
    keep_parent = len({place.parent for place in places}) > 1
    for place in places:
        base = place.parent.parent if keep_parent else place.parent
        with explaining_failures(str(place)):
            files = list(_files_under(place)) if place.is_dir() else [place]
        if not files:
            raise InputError(FileMessage.EMPTY_FOLDER, path=place)
        for file in files:
            yield _file_source(file, base)


def is_system_file(name: str) -> bool:
    """Say whether a path is hidden, or is one that macOS, Windows or Office leaves behind."""
    parts = [part for part in name.lower().split("/") if part not in (".", "..")]
    return any(part in SYSTEM_FILES or part.startswith((".", "~$")) for part in parts)


def _file_source(file: Path, base: Path) -> Source:
    name = file.relative_to(base).as_posix()
    if not name.isprintable():  # GBK names, unzipped on Linux
        [name] = decode_names([os.fsencode(name)])
    if file.is_file():
        return Source(name, lambda: file.open("rb"), file, is_local=True)
    with explaining_failures(name):  # a pipe can be read only once
        return Source(name, partial(BytesIO, file.read_bytes()), is_local=True)


def _files_under(folder: Path) -> Iterator[Path]:
    def fail(error: OSError) -> NoReturn:
        raise error

    for parent, folders, names in os.walk(folder, onerror=fail):
        folders[:] = sorted(name for name in folders if not is_system_file(name))
        files = (Path(parent, name) for name in sorted(names) if not is_system_file(name))
        yield from filter(Path.is_file, files)
