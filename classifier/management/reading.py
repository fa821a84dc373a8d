"""Input that several commands take alike: standard input, and files of words."""

import sys
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from django.conf import settings
from django.core.management.base import CommandError

from classifier.common.messages import Message
from classifier.formats import Source, path_sources, read_words


def print_notice(notice: Message) -> None:
    print(notice, file=sys.stderr)


def open_input(file: str) -> AbstractContextManager[BinaryIO]:
    """Open a file by its name, where "-" means standard input."""
    return nullcontext(sys.stdin.buffer) if file == "-" else Path(file).open("rb")


def held_input(pipe: BinaryIO, already_read: bytes = b"") -> Source:
    """Read a pipe into memory, for a reader that must go through it more than once."""
    content = already_read + pipe.read(settings.LIMITS.upload_bytes + 1)
    if len(content) > settings.LIMITS.upload_bytes:
        raise CommandError("Standard input is too large to hold. Name the file instead.")
    return Source("standard input", lambda: BytesIO(content), is_local=True)


def words_in(paths: Iterable[Path]) -> tuple[str, ...]:
    return tuple(
        word
        for source in path_sources(paths)
        for word in read_words(source, limits=settings.LIMITS, on_notice=print_notice)
    )
