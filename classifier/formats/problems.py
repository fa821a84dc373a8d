"""Refusals that several formats share."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from gzip import BadGzipFile
from lzma import LZMAError
from tarfile import TarError
from zipfile import BadZipFile

from classifier.common.errors import InputError, Message, gettext_noop
from classifier.common.limits import Limits

MAX_HELD_CHARACTERS = 2**26  # of a file that cannot be streamed
ABOUT_FILE = gettext_noop("%(file)s: %(notice)s")
FILE_SKIPPED = gettext_noop("%(file)s was skipped. %(reason)s")
NO_TEXT = Message(gettext_noop("The row has no text."))
SEVERAL_LABELS = Message(gettext_noop("The row has more than one label."))


class NothingToReadError(InputError):
    """A file that holds no texts. Alone it is refused; among others it is skipped."""


def empty(file: str) -> NothingToReadError:
    return NothingToReadError(gettext_noop("%(file)s holds no texts."), file=file)


def unsupported(file: str) -> NothingToReadError:
    return NothingToReadError(
        gettext_noop(
            "%(file)s is not a kind of file that can be read here. Save its contents as plain text or CSV."
        ),
        file=file,
    )


def damaged(file: str) -> InputError:
    return InputError(
        gettext_noop("%(file)s is damaged or incomplete. Save or download it again."), file=file
    )


def too_large(file: str) -> InputError:
    return InputError(
        gettext_noop("%(file)s is too large to read at once. Split it into smaller files."), file=file
    )


def locked(file: str) -> InputError:
    return InputError(gettext_noop("%(file)s has a password. Save a copy without one."), file=file)


def too_long(file: str, line: int, limits: Limits) -> InputError:
    return InputError(
        gettext_noop(
            "%(file)s, line %(line)s: the text is longer than the limit of %(limit)s characters. "
            "Split it into shorter texts."
        ),
        file=file,
        line=line,
        limit=f"{limits.text_characters:,}",
    )


def unpacks_too_large(file: str, limits: Limits) -> InputError:
    return InputError(
        gettext_noop("%(file)s unpacks to more than the limit of %(limit)s MB. Split it into smaller files."),
        file=file,
        limit=f"{limits.unpacked_bytes / 2**20:,g}",
    )


@contextmanager
def explaining_failures(file: str) -> Iterator[None]:
    """Turn a failure to open or unpack `file` into a message."""
    try:
        yield
    except (BadZipFile, BadGzipFile, EOFError, zlib.error, LZMAError, TarError) as error:
        raise damaged(file) from error
    except OSError as error:
        raise InputError(
            gettext_noop("%(file)s cannot be opened: %(cause)s."), file=file, cause=error.strerror or error
        ) from error
