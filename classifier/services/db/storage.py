"""Keeps files in the database, in chunks, so that web servers and workers need share no disk."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import lru_cache
from typing import BinaryIO, cast

from django.apps import apps
from django.core.files import File
from django.core.files.storage import Storage
from django.db.models import FileField
from django.db.models.fields.files import FieldFile

from classifier.common.errors import GoneError
from classifier.formats import Source
from classifier.formats.files.seekable import SeekableReader
from classifier.models import FileChunk, StoredFile

CHUNK_BYTES = 2**20


class DatabaseStorage(Storage):
    def _save(self, name: str, content: File) -> str:
        """Store each chunk by its own write, so a large file never holds the database's lock for long."""
        stored = StoredFile.objects.create(name=name)
        try:
            content.seek(0)
            number = 0
            while data := content.read(CHUNK_BYTES):
                FileChunk.objects.create(file=stored, number=number, data=data)
                stored.size += len(data)
                number += 1
            stored.save(update_fields=["size"])
        except BaseException:
            stored.delete()
            raise
        return name

    def _open(self, name: str, mode: str = "rb") -> File:
        stored = StoredFile.objects.filter(name=name).first()
        if not stored:
            raise FileNotFoundError(name)
        return File(_reader(stored), name)

    def exists(self, name: str) -> bool:
        return StoredFile.objects.filter(name=name).exists()

    def size(self, name: str) -> int:
        return StoredFile.objects.get(name=name).size

    def delete(self, name: str) -> None:
        StoredFile.objects.filter(name=name).delete()


def _reader(stored: StoredFile) -> io.BufferedReader:
    """Return a seekable stream of the file, which holds one chunk in memory at a time."""

    @lru_cache(1)
    def read_chunk(number: int) -> memoryview:
        chunk = stored.chunks.filter(number=number).first()
        if not chunk:
            raise FileNotFoundError(stored.name)
        return memoryview(chunk.data)

    def read_at(position: int, count: int) -> memoryview:
        number, start = divmod(position, CHUNK_BYTES)
        return read_chunk(number)[start : start + count]

    return io.BufferedReader(SeekableReader(stored.size, read_at))


def stored_source(name: str, file: FieldFile) -> Source:
    """Return the stored file as something that the readers in `formats` can open."""
    return Source(name, lambda: cast(BinaryIO, file.storage.open(str(file.name)).file))


def read_whole(file: FieldFile) -> bytes:
    with opened(file) as stream:
        return stream.read()


@contextmanager
def opened(file: FieldFile) -> Iterator[File]:
    try:
        with file.storage.open(str(file.name)) as stream:
            yield stream
    except FileNotFoundError as error:  # Its owner has been deleted since it was loaded.
        raise GoneError from error


def delete_orphans(before: datetime) -> None:
    """Delete the files that were stored before this time, and that nothing owns.

    A process that is killed between storing a file and saving its owner leaves such a file behind.
    """
    orphans = StoredFile.objects.filter(created__lt=before)
    for model in apps.get_app_config("classifier").get_models():
        for field in model._meta.fields:
            if isinstance(field, FileField):
                orphans = orphans.exclude(name__in=model._base_manager.values(field.name))
    for orphan in list(orphans):
        orphan.delete()


@contextmanager
def stored_unless_error(field: FieldFile, content: File) -> Iterator[None]:
    """Store a file, and delete it again if the block raises.

    The transaction that saves its owner goes inside the block, and so stays short.
    """
    field.save("file", content, save=False)
    try:
        yield
    except BaseException:
        field.delete(save=False)
        raise
