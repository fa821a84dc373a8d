"""Refusals that several formats share."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from gzip import BadGzipFile
from lzma import LZMAError
from tarfile import TarError
from zipfile import BadZipFile

from classifier.common.errors import InputError
from classifier.common.limits import Limits
from classifier.common.messages import DocumentMessage, FileMessage, Message, RowMessage

MAX_HELD_CHARACTERS = 2**26  # of a file that cannot be streamed
NO_TEXT = Message(RowMessage.NO_TEXT)


class NothingToReadError(InputError):
    """Says that a file holds no texts. Alone it is refused, and among others it is skipped."""


def empty(file: str) -> NothingToReadError:
    return NothingToReadError(FileMessage.EMPTY, file=file)


def unsupported(file: str) -> NothingToReadError:
    return NothingToReadError(FileMessage.UNSUPPORTED, file=file)


def needs_saving_as_docx(file: str, format_name: str) -> NothingToReadError:
    return NothingToReadError(DocumentMessage.SAVE_AS_DOCX, file=file, format=format_name)


def damaged(file: str) -> InputError:
    return InputError(FileMessage.DAMAGED, file=file)


def too_large(file: str) -> InputError:
    return InputError(FileMessage.TOO_LARGE, file=file)


def locked(file: str) -> InputError:
    return InputError(FileMessage.LOCKED, file=file)


def too_long(file: str, line: int, limits: Limits) -> InputError:
    return InputError(FileMessage.TEXT_TOO_LONG, file=file, line=line, limit=f"{limits.text_characters:,}")


def unpacks_too_large(file: str, limits: Limits) -> InputError:
    return InputError(FileMessage.UNPACKS_TOO_LARGE, file=file, limit=f"{limits.unpacked_bytes / 2**20:,g}")


@contextmanager
def explaining_failures(file: str) -> Iterator[None]:
    """Turn a failure to open or unpack `file` into a message."""
    try:
        yield
    except (BadZipFile, BadGzipFile, EOFError, zlib.error, LZMAError, TarError) as error:
        raise damaged(file) from error
    except OSError as error:
        raise InputError(FileMessage.CANNOT_OPEN, file=file, cause=error.strerror or error) from error
