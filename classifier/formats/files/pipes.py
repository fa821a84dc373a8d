"""Input that may be a pipe, which can be read only once."""

import sys
from contextlib import AbstractContextManager, nullcontext
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from classifier.common.errors import InputError
from classifier.common.limits import Limits
from classifier.common.messages import FilterMessage
from classifier.formats.files.sources import Source

STANDARD_INPUT = "standard input"


def open_input(file: str) -> AbstractContextManager[BinaryIO]:
    """Open a file by its name, where "-" means standard input."""
    return nullcontext(sys.stdin.buffer) if file == "-" else Path(file).open("rb")


def held_input(pipe: BinaryIO, limits: Limits, already_read: bytes = b"") -> Source:
    """Read a pipe into memory, for a reader that must go through it more than once."""
    content = already_read + pipe.read(limits.upload_bytes + 1)
    if len(content) > limits.upload_bytes:
        raise InputError(FilterMessage.PIPE_TOO_LARGE)
    return Source(STANDARD_INPUT, lambda: BytesIO(content), is_local=True)
