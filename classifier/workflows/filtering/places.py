"""Where each file's results go, and the notes that let a stopped run skip what it had finished."""

import hashlib
import shutil
import sys
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

import msgspec

from classifier.common.errors import InputError
from classifier.common.file_names import name_for_windows
from classifier.common.messages import FilterMessage
from classifier.common.whole_files import whole_file
from classifier.formats.files.sources import ARCHIVE_NAME, COMPRESSED_NAME
from classifier.formats.registry import OUTPUT_SUFFIXES
from classifier.formats.shards.writing import PARQUET
from classifier.formats.types.workbook import Workbook
from classifier.workflows.filtering.summary import FilterSummary

NOTES = ".wenbai"
LINES = ".jsonl", ".ndjson"
RESULT_SUFFIXES = *OUTPUT_SUFFIXES, PARQUET


def suffix_of(name: str | Path) -> str:
    """Return the suffix of a name's format, such as .jsonl for a.jsonl.gz."""
    return Path(COMPRESSED_NAME.sub("", str(name))).suffix.lower()


def is_shard_name(name: str | Path) -> bool:
    suffix = suffix_of(name)
    if suffix == ".json":  # Corpora such as C4 name their compressed lines .json.gz.
        return bool(COMPRESSED_NAME.search(str(name)))
    return suffix in (*LINES, PARQUET)


def opened(path: Path | None) -> AbstractContextManager[BinaryIO]:
    """Open a result for writing. No path means standard output."""
    if not path:
        return nullcontext(sys.stdout.buffer)
    path.parent.mkdir(parents=True, exist_ok=True)
    return whole_file(path)


class _Note(msgspec.Struct):
    """The record that a file was finished, with the sizes that its results then had."""

    stamp: str
    sizes: list[int]
    summary: FilterSummary


class Place(NamedTuple):
    """Where one file's results go."""

    out: Path | None  # or else standard output
    rejected: Path | None
    note: Path | None = None
    stamp: str = ""  # of the model, the settings and the input

    def finished(self) -> FilterSummary | None:
        """Return the summary from an earlier run, if that run's results still stand."""
        if not self.note:
            return None
        with suppress(OSError, msgspec.MsgspecError):
            note = msgspec.json.decode(self.note.read_bytes(), type=_Note)
            if note.stamp == self.stamp and note.sizes == self._sizes():
                return note.summary
        return None

    def begin(self) -> None:
        if self.note:
            self.note.unlink(missing_ok=True)

    def finish(self, summary: FilterSummary) -> None:
        if self.note:
            with opened(self.note) as file:
                file.write(msgspec.json.encode(_Note(self.stamp, self._sizes(), summary)))

    def discard(self) -> None:
        """Delete an earlier run's results, which would otherwise pass for this one's."""
        for path in filter(None, (self.note, self.out, self.rejected)):
            if path.is_file():
                path.unlink()

    def _sizes(self) -> list[int]:
        return [path.stat().st_size for path in (self.out, self.rejected) if path]


class Places:
    """Gives each file its `Place`, under the paths that are named for the kept and the rejected rows."""

    def __init__(self, given: Path, out: Path | None, rejected: Path | None, stamp: str) -> None:
        self.out = out
        self.rejected = rejected
        self.is_many = given.is_dir() or bool(ARCHIVE_NAME.search(given.name))
        self.given = given
        self._stamp = stamp
        self._owners: dict[Path, Path | None] = {}  # the file that each result comes from
        # A whole folder's rejected rows may go to one file, which is joined from its parts at the end.
        self.joins_rejected = bool(self.is_many and rejected and suffix_of(rejected) in RESULT_SUFFIXES)
        self._rejected_parts: dict[Path, None] = {}  # an ordered set

    def is_inside_given(self, path: Path) -> bool:
        return path.resolve().is_relative_to(self.given.resolve())

    def of(self, name: str, rejected_name: str, source: Path | None) -> Place:
        """Return the place for results with these names. A file with no `source` on disk is never skipped."""
        if not (self.is_many and self.out):
            return Place(self.out, self.rejected)
        out = self.out / self._relative(name)
        note = self.out / NOTES / f"{self._relative(name)}.done"
        self._claim(out, name, source)
        rejected = None
        if self.rejected:
            if self.joins_rejected:
                rejected = note.with_name(f"{note.name}-{self.rejected.name}")
                self._rejected_parts[rejected] = None
            else:
                rejected = self.rejected / self._relative(rejected_name)
            self._claim(rejected, name, source)
        if not source:
            return Place(out, rejected)
        stamp = f"{self._stamp} {source.stat().st_size} {source.stat().st_mtime_ns}"
        return Place(out, rejected, note, hashlib.sha256(stamp.encode()).hexdigest())

    def of_unread(self, name: str) -> Place:
        """Return the place of an earlier result of a file that will not open. Only its name can tell it."""
        name = self._relative(COMPRESSED_NAME.sub("", name))
        suffix = suffix_of(name)
        if suffix in Workbook.suffixes and suffix != ".xlsx":
            name += ".xlsx"
        elif suffix == ".txt" or suffix not in OUTPUT_SUFFIXES:
            name += ".csv"

        def under(folder: Path | None) -> Path | None:
            if not folder or folder / name in self._owners or self.is_inside_given(folder / name):
                return None
            return folder / name

        return Place(under(self.out), under(self.rejected))

    def _relative(self, name: str) -> str:
        """Return a result's path inside the folder of results."""
        name = name.removeprefix(f"{self.given.absolute().name}/")
        if sys.platform == "win32":  # An archive made elsewhere may hold a:b.csv, which here names a drive.
            return "/".join(map(name_for_windows, name.split("/")))
        return name

    def _claim(self, path: Path, name: str, source: Path | None) -> None:
        """Refuse a result that would replace an input, or another file's result."""
        is_taken = path in self._owners and (source is None or self._owners[path] != source)
        if is_taken or self.is_inside_given(path):
            raise InputError(FilterMessage.RESULT_REPLACES, file=name, path=path)
        self._owners[path] = source

    def close(self, *, keeps_notes: bool) -> None:
        if self.joins_rejected:
            with opened(self.rejected) as whole:
                for path in filter(Path.exists, self._rejected_parts):
                    with path.open("rb") as part:
                        shutil.copyfileobj(part, whole)
        if self.is_many and self.out and not keeps_notes:
            shutil.rmtree(self.out / NOTES, ignore_errors=True)
