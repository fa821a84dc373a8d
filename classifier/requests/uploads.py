"""Keeps all of a request's uploads in one temporary file, which has no name.

So a folder of any size takes one descriptor, and a process that is killed leaves nothing behind.
"""

import io
from tempfile import SpooledTemporaryFile
from typing import Any

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import FileUploadHandler

from classifier.formats.files.seekable import SeekableReader


class SpoolingUploadHandler(FileUploadHandler):
    def __init__(self, request: Any = None) -> None:
        super().__init__(request)
        self._spool = SpooledTemporaryFile(settings.FILE_UPLOAD_MAX_MEMORY_SIZE)  # noqa: SIM115

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        self._spool.write(raw_data)

    def file_complete(self, file_size: int) -> "SpooledUpload":
        start = self._spool.tell() - file_size
        return SpooledUpload(self._spool, start, file_size, str(self.file_name))


class SpooledUpload(UploadedFile):
    def __init__(self, spool: SpooledTemporaryFile, start: int, size: int, name: str) -> None:
        self._spool = spool
        self._start = start
        self._size = size
        super().__init__(self.new_reader(), name, size=size)

    def new_reader(self) -> io.BufferedReader:
        """Return a reader of this upload that has a position of its own."""
        return io.BufferedReader(SeekableReader(self._size, self._read_at))

    def close(self) -> None:
        """Close the shared file. Django closes a request's uploads together, when it has answered."""
        self._spool.close()

    def _read_at(self, position: int, count: int) -> bytes:
        self._spool.seek(self._start + position)
        return self._spool.read(count)
