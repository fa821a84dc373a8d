"""Files sent to the browser."""

import re
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from typing import BinaryIO

from django.http import FileResponse


def file_name(name: str, extension: str) -> str:
    return re.sub(r"[/\\\0-\x1f]", "-", f"{name}.{extension}")


def attachment(
    name: str, write: Callable[[BinaryIO], object], content_type: str | None = None
) -> FileResponse:
    """Written whole before it is sent, so that a refusal never leaves the user with half a file."""
    with ExitStack() as unless_sent:
        file = unless_sent.enter_context(tempfile.TemporaryFile())
        write(file)
        file.seek(0)
        unless_sent.pop_all()
    return FileResponse(file, as_attachment=True, filename=name, content_type=content_type)
