"""Keeps files in the database, in chunks, so that web servers and workers need share no disk."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any, BinaryIO, cast

from django.apps import apps
from django.core.files import File
from django.core.files.storage import Storage
from django.db.models import FileField
from django.db.models.fields.files import FieldFile

from classifier.errors import GoneError
from classifier.formats import Source
from classifier.models import FileChunk, StoredFile

CHUNK_BYTES = 2**20


class DatabaseStorage(Storage):
    def _save(self, name: str, content: File) -> str:
        """Each chunk is its own write, so a large file never holds the database's lock for long."""
        stored = StoredFile.objects.create(name=name)
        try:
            content.seek(0)
            for number, data in enumerate(iter(lambda: content.read(CHUNK_BYTES), b"")):
                FileChunk.objects.create(file=stored, number=number, data=data)
                stored.size += len(data)
            stored.save(update_fields=["size"])
        except BaseException:
            stored.delete()
            raise
        return name

    def _open(self, name: str, mode: str = "rb") -> File:
        stored = StoredFile.objects.filter(name=name).first()
        if not stored:
            raise FileNotFoundError(name)
        return File(io.BufferedReader(_ChunkReader(stored)), name)

    def exists(self, name: str) -> bool:
        return StoredFile.objects.filter(name=name).exists()

    def size(self, name: str) -> int:
        return StoredFile.objects.get(name=name).size

    def delete(self, name: str) -> None:
        StoredFile.objects.filter(name=name).delete()


class _ChunkReader(io.RawIOBase):
    def __init__(self, stored: StoredFile) -> None:
        self._stored = stored
        self._position = 0
        self._number, self._chunk = -1, memoryview(b"")

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        position = offset + (0, self._position, self._stored.size)[whence]
        if position < 0:
            raise OSError("cannot seek before the start")
        self._position = position
        return position

    def readinto(self, buffer: Any) -> int:
        if self._position >= self._stored.size:
            return 0
        number, start = divmod(self._position, CHUNK_BYTES)
        if number != self._number:
            if not (chunk := self._stored.chunks.filter(number=number).first()):
                raise FileNotFoundError(self._stored.name)
            self._number, self._chunk = number, memoryview(chunk.data)
        piece = self._chunk[start : start + len(buffer)]
        buffer[: len(piece)] = piece
        self._position += len(piece)
        return len(piece)


def stored_source(name: str, file: FieldFile) -> Source:
    return Source(name, lambda: cast(BinaryIO, file.storage.open(str(file.name)).file))


def read_whole(file: FieldFile) -> bytes:
    try:
        with file.storage.open(str(file.name)) as stream:
            return stream.read()
    except FileNotFoundError as error:  # Its owner has been deleted since it was loaded.
        raise GoneError from error


def delete_orphans(before: datetime) -> None:
    """A process that is killed between storing a file and saving its owner leaves the file behind."""
    orphans = StoredFile.objects.filter(created__lt=before)
    for model in apps.get_app_config("classifier").get_models():
        for field in model._meta.fields:
            if isinstance(field, FileField):
                orphans = orphans.exclude(name__in=model._base_manager.values(field.name))
    for orphan in list(orphans):
        orphan.delete()


@contextmanager
def stored_unless_error(field: FieldFile, content: File) -> Iterator[None]:
    """Stores a file before the transaction that saves its owner, so that the transaction stays short."""
    field.save("file", content, save=False)
    try:
        yield
    except BaseException:
        field.delete(save=False)
        raise
