"""Files that commands write: whole, or not at all."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import BinaryIO

import psutil
from django.core.management.base import CommandError


def check_destination(out: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse a result that cannot be written or is an input. Call this before work that may take minutes."""
    if out.is_dir() or not os.access(out.parent, os.W_OK):
        raise CommandError(f"{out} cannot be written. Name a file in a folder that exists and is writable.")
    if out.resolve() in {path.resolve() for path in inputs}:
        raise CommandError(f"{out} is one of the files to read. Choose another name for the result.")


@contextmanager
def whole_file(out: Path, *, private: bool = False) -> Iterator[BinaryIO]:
    """Write to a draft that replaces `out` at the end. A failure leaves any earlier file as it was."""
    _sweep_once(out.parent)
    draft = out.with_name(f"{out.name}.wenbai-{os.getpid()}.part")
    try:
        draft.touch(0o600 if private else 0o666)
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(out)
    finally:
        draft.unlink(missing_ok=True)


def remove_abandoned_drafts(folder: Path) -> None:
    """Delete the drafts of processes that were killed."""
    for draft in folder.glob("*.wenbai-*.part"):
        process_id = draft.stem.rpartition("-")[2]
        with suppress(OSError, ValueError, OverflowError):
            if not psutil.pid_exists(int(process_id)):
                draft.unlink()


_sweep_once = cache(remove_abandoned_drafts)  # A command may write thousands of files into one folder.
