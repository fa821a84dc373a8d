"""Files that are written whole, or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import BinaryIO

import psutil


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
