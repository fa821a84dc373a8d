"""Where each file's results go, and the notes that let a stopped run skip what it had finished."""

import hashlib
import shutil
import sys
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

import msgspec
from django.core.management.base import CommandError

from classifier.formats.files.sources import ARCHIVE_NAME, COMPRESSED_NAME
from classifier.formats.registry import OUTPUT_SUFFIXES
from classifier.formats.shards.writing import PARQUET
from classifier.management.writing import check_destination, whole_file
from classifier.workflows.filtering.summary import FilterSummary

NOTES = ".wenbai"
LINES = ".jsonl", ".ndjson"


def suffix_of(name: str | Path) -> str:
    """.jsonl for a.jsonl.gz"""
    return Path(COMPRESSED_NAME.sub("", str(name))).suffix.lower()


def is_shard_name(name: str | Path) -> bool:
    """Corpora such as C4 name their compressed lines .json.gz."""
    return suffix_of(name) in (*LINES, PARQUET, *[".json"] * bool(COMPRESSED_NAME.search(str(name))))


def opened(path: Path | None) -> AbstractContextManager[BinaryIO]:
    if not path:
        return nullcontext(sys.stdout.buffer)
    path.parent.mkdir(parents=True, exist_ok=True)
    return whole_file(path)


class _Note(msgspec.Struct):
    stamp: str
    sizes: list[int]
    summary: FilterSummary


class Place(NamedTuple):
    out: Path | None  # or else standard output
    rejected: Path | None
    note: Path | None = None
    stamp: str = ""  # of the model, the settings and the input

    def finished(self) -> FilterSummary | None:
        with suppress(OSError, msgspec.MsgspecError):
            note = self.note and msgspec.json.decode(self.note.read_bytes(), type=_Note)
            if note and (note.stamp, note.sizes) == (self.stamp, self._sizes()):
                return note.summary
        return None

    def begin(self) -> None:
        if self.note:
            self.note.unlink(missing_ok=True)

    def finish(self, summary: FilterSummary) -> None:
        if self.note:
            with opened(self.note) as file:
                file.write(msgspec.json.encode(_Note(self.stamp, self._sizes(), summary)))

    def _sizes(self) -> list[int]:
        return [each.stat().st_size for each in (self.out, self.rejected) if each]


class Places:
    def __init__(self, given: Path, out: Path | None, rejected: Path | None, stamp: str) -> None:
        self._given, self.out, self.rejected, self._stamp = given, out, rejected, stamp
        self.is_many = given.is_dir() or bool(ARCHIVE_NAME.search(given.name))
        self._taken: dict[Path, str] = {}
        self._parts: dict[Path, None] = {}  # of one file of rejected rows for a whole folder
        self._joins = bool(self.is_many and rejected and suffix_of(rejected) in (*OUTPUT_SUFFIXES, PARQUET))
        if out and rejected and out.resolve() == rejected.resolve():
            raise CommandError("--out and --rejected must differ.")
        for flag, path in (("--out", out), ("--rejected", rejected)):
            if not self.is_many:
                _check_file(flag, path, given)
            elif path.resolve().is_relative_to(given.resolve()) if path else flag == "--out":
                raise CommandError(f"Name a folder for the results with {flag}, outside {given}.")
        if self._joins and suffix_of(rejected or "") not in LINES:
            raise CommandError("For a folder, --rejected is a folder or a .jsonl file, perhaps compressed.")

    def of(self, name: str, rejected_name: str, source: Path | None) -> Place:
        """The names are the results' own. Without its `source`, a file is never skipped."""
        if not (self.is_many and self.out):
            return Place(self.out, self.rejected)
        inner, inner_rejected = (
            each.removeprefix(f"{self._given.absolute().name}/") for each in (name, rejected_name)
        )
        note, rejected = self.out / NOTES / f"{inner}.done", self.rejected and self.rejected / inner_rejected
        if self._joins and self.rejected:
            self._parts[rejected := note.with_name(f"{note.name}-{self.rejected.name}")] = None
        for path in filter(None, (self.out / inner, rejected)):
            is_taken = self._taken.setdefault(path, own := str(source or len(self._taken))) != own
            if is_taken or path.resolve().is_relative_to(self._given.resolve()):
                raise CommandError(
                    f"The result for {name} would replace {path}. Rename it, or choose another --out."
                )
        if not source:
            return Place(self.out / inner, rejected)
        about = f"{self._stamp} {source.stat().st_size} {source.stat().st_mtime_ns}"
        return Place(self.out / inner, rejected, note, hashlib.sha256(about.encode()).hexdigest())

    def close(self, *, keeps_notes: bool) -> None:
        if self._joins:
            with opened(self.rejected) as whole:
                for path in filter(Path.exists, self._parts):
                    with path.open("rb") as part:
                        shutil.copyfileobj(part, whole)
        if self.is_many and self.out and not keeps_notes:
            shutil.rmtree(self.out / NOTES, ignore_errors=True)


def _check_file(flag: str, path: Path | None, given: Path) -> None:
    if not path:
        return
    check_destination(path, [given])
    is_packed_twice = suffix_of(path) in (PARQUET, ".xlsx") and COMPRESSED_NAME.search(path.name)
    if suffix_of(path) not in (*OUTPUT_SUFFIXES, PARQUET) or is_packed_twice:
        raise CommandError(
            f"{flag} must end in one of: {', '.join(OUTPUT_SUFFIXES)}, {PARQUET}. "
            "A text format may go on with .gz, .zst, .bz2 or .xz."
        )
