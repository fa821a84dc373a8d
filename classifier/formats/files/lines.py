"""One text a line from a file or a pipe, with no parsing."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import BinaryIO

from classifier.common.limits import DEFAULT_LIMITS, Limits
from classifier.common.messages import FileMessage, Message
from classifier.formats.files.decoding import (
    UNDECODABLE,
    choose_encoding,
    decoder,
    finish_line,
    is_plain_ascii,
)
from classifier.formats.files.text_file import with_line_feeds

BATCH_BYTES = 3 * 2**18  # 256k Chinese characters in UTF-8


def read_lines(
    stream: BinaryIO,
    *,
    encoding: str | None = None,
    limits: Limits = DEFAULT_LIMITS,
    on_marked: Callable[[int], None] | None = None,
) -> Iterator[list[str | Message]]:
    """Yield batches of lines without their ends, with a Message in place of a line that cannot be taken.

    With `on_marked`, bad bytes become U+FFFD instead, and it is told how many.
    """
    limit = limits.text_characters
    rest = ""
    for text in _ending_in_line_feeds(_decoded(stream, encoding)):
        if on_marked and UNDECODABLE in text:
            on_marked(text.count(UNDECODABLE))
            text = text.replace(UNDECODABLE, "\ufffd")
        text = rest + text
        lines = text.split("\n")
        rest = lines.pop()[: limit + 1]  # enough to know that it is too long
        if not lines:
            continue
        if UNDECODABLE in text or (len(text) > limit and max(map(len, lines)) > limit):
            yield [_checked(line, limit) for line in lines]
        else:
            yield [*lines]
    if rest:
        yield [_checked(rest, limit)]


def _checked(line: str, limit: int) -> str | Message:
    if len(line) > limit:
        return Message(FileMessage.LINE_TOO_LONG, limit=f"{limit:,}")
    if UNDECODABLE in line:
        return Message(FileMessage.LINE_NOT_TEXT)
    return line


def _ending_in_line_feeds(texts: Iterator[str]) -> Iterator[str]:
    # A CR ends its line at once. Waiting to see whether LF follows would stall a pipe.
    after_return = False
    for text in filter(None, texts):
        start = 1 if after_return and text.startswith("\n") else 0
        after_return = text.endswith("\r")
        yield with_line_feeds(text[start:])


def _decoded(stream: BinaryIO, named: str | None) -> Iterator[str]:
    # read1 returns what is waiting, where read would wait for a full batch.
    """Yield the text as it comes. The encoding is chosen at the first bytes that are not ASCII."""
    read = getattr(stream, "read1", stream.read)
    chunks = iter(partial(read, BATCH_BYTES), b"")
    sample = next(chunks, b"")
    while sample and not named and is_plain_ascii(sample):
        yield sample.decode()
        sample = next(chunks, b"")
    if sample:
        sample = finish_line(sample, stream)
    decode = decoder(choose_encoding(sample, named=named) or "utf-8").decode
    yield decode(sample).removeprefix("\ufeff")
    yield from map(decode, chunks)
    yield decode(b"", final=True)
