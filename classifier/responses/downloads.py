"""Files sent to the browser."""

import re
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from os import SEEK_END
from tempfile import SpooledTemporaryFile
from typing import Any, BinaryIO, cast

from django.db.models.fields.files import FieldFile
from django.http import FileResponse, HttpResponse
from django.http.response import HttpResponseBase

from classifier.common.checkpoints import checkpoint
from classifier.services.db.storage import CHUNK_BYTES, opened

_MAX_BYTES_IN_MEMORY = 8 * 2**20


class _Spool(SpooledTemporaryFile):
    def writelines(self, lines: Iterable[Any]) -> None:
        """Write the lines one by one. The base class would hold them all in memory first."""
        for line in lines:
            self.write(line)


def file_name(name: str, extension: str) -> str:
    return re.sub(r"[/\\\0-\x1f]", "-", f"{name}.{extension}")


def attachment(
    name: str, write: Callable[[BinaryIO], object], content_type: str | None = None
) -> FileResponse:
    return FileResponse(_written(write), as_attachment=True, filename=name, content_type=content_type)


def stored_attachment(name: str, file: FieldFile) -> FileResponse:
    """Send a copy of a stored file. One thread sends all files, and it must never wait for a query."""

    def copy(out: BinaryIO) -> None:
        with opened(file) as stream:
            for chunk in stream.chunks(CHUNK_BYTES):
                checkpoint()
                out.write(chunk)

    return attachment(name, copy)


def reply_of_any_size(write: Callable[[BinaryIO], object], content_type: str) -> HttpResponseBase:
    """Send what `write` writes: from memory if it is small, and otherwise from a temporary file."""
    file = _written(write)
    if file.seek(0, SEEK_END) > _MAX_BYTES_IN_MEMORY:
        file.seek(0)
        return FileResponse(file, content_type=content_type)
    with file:
        file.seek(0)
        return HttpResponse(file.read(), content_type=content_type)


def _written(write: Callable[[BinaryIO], object]) -> BinaryIO:
    """Return a temporary file that holds all that `write` writes.

    It is whole before it is sent, so a fault leaves nobody with half, and a slow client holds no thread.
    """
    with ExitStack() as unless_sent:
        file = cast(BinaryIO, unless_sent.enter_context(_Spool(_MAX_BYTES_IN_MEMORY)))
        write(file)
        file.seek(0)
        unless_sent.pop_all()
    return file
