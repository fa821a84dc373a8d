import tempfile

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import CommandError
from django.utils import timezone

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


def keep_scratch_in_data_folder() -> None:
    """For large uploads and exports, because the system's temporary folder may be small or read-only."""
    open_data_folder()
    tempfile.tempdir = str(settings.DATA_DIR / "tmp")


def back_up_before(step: str) -> None:
    if backups.has_data():
        (folder := settings.DATA_DIR / "backups").mkdir(exist_ok=True)
        call_command("backup", folder / f"before-{step}-{timezone.now():%Y%m%d-%H%M%S}.zip")


def require_current_database() -> None:
    if schema.is_behind():
        raise CommandError(
            "The database is empty, or from an earlier Wenbai. Run the `migrate` command first."
        )
