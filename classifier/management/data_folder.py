import tempfile

from django.conf import settings


def open_data_folder() -> None:
    settings.DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
    # Large uploads and exports wait here, because the system's temporary folder may be small or read-only.
    scratch = settings.DATA_DIR / "tmp"
    scratch.mkdir(exist_ok=True)
    tempfile.tempdir = str(scratch)
