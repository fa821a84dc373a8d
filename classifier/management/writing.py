"""The check that commands make of a file that they are to write."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

from django.core.management.base import CommandError


def check_destination(out: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse a result that cannot be written or is an input. Call this before work that may take minutes."""
    if out.is_dir() or not os.access(out.parent, os.W_OK):
        raise CommandError(f"{out} cannot be written. Name a file in a folder that exists and is writable.")
    if out.resolve() in {path.resolve() for path in inputs}:
        raise CommandError(f"{out} is one of the files to read. Choose another name for the result.")
    if sys.platform == "win32" and out.is_file():
        try:
            out.rename(out)  # This changes nothing, but Windows refuses it for a file that is open.
        except PermissionError as error:
            raise CommandError(f"{out} is open in another program, such as Excel. Close it first.") from error
