"""Prepares the data folder for a command, and keeps processes from colliding in it."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from uuid import uuid4

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import CommandError
from django.utils import timezone
from filelock import BaseFileLock, FileLock, Timeout

from classifier.common.whole_files import remove_abandoned_drafts
from classifier.services.db import backups, schema


def open_data_folder() -> None:
    try:
        settings.DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
        (settings.DATA_DIR / "tmp").mkdir(exist_ok=True)
        tempfile.TemporaryFile(dir=settings.DATA_DIR / "tmp").close()
    except OSError as error:
        raise CommandError(
            f"The data folder {settings.DATA_DIR} cannot be written: {error.strerror}. "
            "Make it writable, or name another in NBSITE_DATA_DIR."
        ) from error


@cache  # The cache also keeps the lock for as long as the process lives.
def keep_scratch_in_data_folder() -> BaseFileLock:
    """Put this process's temporary files in the data folder, as the system's may be small or read-only."""
    open_data_folder()
    remove_leftovers()
    scratch = settings.DATA_DIR / "tmp" / uuid4().hex
    with _scratch_lock():
        lock = FileLock(scratch.with_suffix(".lock"))
        lock.acquire()
        scratch.mkdir()
    tempfile.tempdir = str(scratch)
    return lock


def remove_leftovers() -> None:
    """Delete what ended processes left. A living one holds a lock on its scratch folder."""
    with _scratch_lock():
        for path in list((settings.DATA_DIR / "tmp").iterdir()):
            with suppress(OSError):  # It is in use.
                _remove_scratch(path)
    remove_abandoned_drafts(settings.DATA_DIR / "backups")


def _remove_scratch(path: Path) -> None:
    lock = path.with_suffix(".lock")
    with FileLock(lock, timeout=0):
        if path.is_dir():
            shutil.rmtree(path)
    path.unlink(missing_ok=True)
    lock.unlink(missing_ok=True)


def _scratch_lock() -> BaseFileLock:
    return FileLock(settings.DATA_DIR / "tmp.lock")


@contextmanager
def only_site_on_data_folder() -> Iterator[None]:
    open_data_folder()
    try:
        held = FileLock(settings.DATA_DIR / "start.lock").acquire(timeout=0)
    except Timeout:
        raise CommandError(
            f"Wenbai is already running on the data folder {settings.DATA_DIR}. Use that site, or stop it "
            "first. A second site needs a folder of its own, in NBSITE_DATA_DIR."
        ) from None
    with held:
        yield


def back_up_before(step: str) -> None:
    if backups.has_data():
        folder = settings.DATA_DIR / "backups"
        folder.mkdir(exist_ok=True)
        call_command("backup", folder / f"before-{step}-{timezone.now():%Y%m%d-%H%M%S}.zip")


def require_current_database() -> None:
    if schema.is_behind():
        raise CommandError(
            "The database is empty, or from an earlier Wenbai. Run the `migrate` command first."
        )
