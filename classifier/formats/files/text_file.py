"""A text file that can be read several times, a block at a time."""

import re
from collections.abc import Iterator
from io import StringIO
from itertools import chain

from classifier.common.errors import InputError
from classifier.common.limits import Limits
from classifier.common.messages import FileMessage, Message
from classifier.formats import problems
from classifier.formats.files.decoding import (
    SAMPLE_BYTES,
    UNDECODABLE,
    choose_encoding,
    decoder,
    finish_line,
    is_plain_ascii,
    is_utf8,
)
from classifier.formats.files.sources import Source

BLOCK_BYTES = 2**18
TEXT_SUFFIXES = {".txt", ".csv", ".tsv", ".json", ".jsonl", ".ndjson"}
# Matches the first bytes of an archive, an Office file, a PDF or a picture, such as %PDF-.
BINARY_SIGNATURE = re.compile(
    rb"PK\x03\x04|\xd0\xcf\x11\xe0|%PDF-|\{\\rtf|Rar!\x1a|\x1f\x8b|\x89PNG|\xff\xd8\xff"
    rb"|7z\xbc\xaf|\xfd7zXZ|\x28\xb5\x2f\xfd|BZh\d1AY|[\0-\xff]{257}ustar(?:\0|  \0)"
)
# Matches a control character that no text has many of, such as NUL, but not a tab or a line end.
CONTROL_CHARACTER = re.compile("[\0-\x08\x0e-\x19]")


class TextFile:
    def __init__(
        self,
        source: Source,
        encoding: str | None,
        limits: Limits,
        *,
        marks_bad_bytes: bool = False,
        may_be_utf8: bool = False,
    ) -> None:
        """Choose the file's encoding and read its opening.

        `may_be_utf8` is for one file of several, since the named encoding may be meant for the others.
        """
        self.source = source
        self.name = source.name
        self.suffix = source.suffix
        self.limits = limits
        self._marks_bad_bytes = marks_bad_bytes
        start, sample = self._samples(search=may_be_utf8 or not encoding)
        if BINARY_SIGNATURE.match(start):
            raise problems.unsupported(self.name)
        if may_be_utf8 and not sample.isascii() and is_utf8(sample):
            encoding = None
        chosen = choose_encoding(sample, named=encoding)
        head = decoder(chosen or "latin-1").decode(start).removeprefix("\ufeff")
        if self.suffix not in TEXT_SUFFIXES and len(CONTROL_CHARACTER.findall(head)) > 1 + len(head) / 50:
            raise problems.unsupported(self.name)
        if not chosen:
            raise InputError(FileMessage.ENCODING_UNCLEAR, file=self.name)
        self.encoding = chosen
        # The opening, from which formats are recognised.
        self.head = head.replace("\0", "")
        self.head_lines = StringIO(self.head, newline="").readlines()
        self.is_all_in_head = len(start) < SAMPLE_BYTES
        if not self.is_all_in_head and len(self.head_lines) > 1:
            self.head_lines.pop()  # It may be cut short.

    def filled_head_lines(self) -> list[str]:
        """Return the opening lines, trimmed and without the blank ones."""
        return [line.strip() for line in self.head_lines if line.strip()]

    def _samples(self, search: bool) -> tuple[bytes, bytes]:
        """Return the file's first bytes, and the first that show its encoding."""
        with self.source.open() as stream:
            start = sample = stream.read(SAMPLE_BYTES)
            while search and is_plain_ascii(sample) and len(sample) == SAMPLE_BYTES:
                sample = stream.read(SAMPLE_BYTES)
            # The first telling byte may be the sample's last.
            return start, finish_line(sample + stream.read(SAMPLE_BYTES), stream)

    def blocks(self) -> Iterator[tuple[int, str]]:
        """Yield pieces of the text, each with the number of the line that it starts in."""
        line = 1
        for block in self._decoded():
            if UNDECODABLE in block:
                if not self._marks_bad_bytes:
                    raise self._undecodable(line + count_line_ends(block[: block.index(UNDECODABLE)]))
                block = block.replace(UNDECODABLE, "\ufffd")
            yield line, block.replace("\0", "")
            line += count_line_ends(block)

    def bad_bytes_notice(self) -> Message | None:
        count = first_bad_line = 0
        line = 1
        for block in self._decoded():
            if UNDECODABLE in block:
                first_bad_line = first_bad_line or line + count_line_ends(block[: block.index(UNDECODABLE)])
                count += block.count(UNDECODABLE)
            line += count_line_ends(block)
        if not count:
            return None
        return Message(
            FileMessage.BAD_BYTES_MARKED, count=f"{count:,}", line=first_bad_line, encoding=self.encoding
        )

    def _decoded(self) -> Iterator[str]:
        decode = decoder(self.encoding).decode
        with self.source.open() as stream:
            text = decode(stream.read(BLOCK_BYTES)).removeprefix("\ufeff")
            while data := stream.read(BLOCK_BYTES):
                held = "\r" if text.endswith("\r") else ""  # keeps CRLF in one block
                yield text.removesuffix(held)
                text = held + decode(data)
            yield text + decode(b"", final=True)

    def lines(self) -> Iterator[str]:
        """Return every line, with its line end."""
        return chain.from_iterable(self._line_batches())

    def _line_batches(self) -> Iterator[list[str]]:
        longest = 4 * self.limits.text_characters + SAMPLE_BYTES  # leaves room for a row's other cells
        rest = ""
        for line, block in self.blocks():
            if len(rest) > longest:
                raise problems.too_long(self.name, line, self.limits)
            lines = StringIO(rest + block, newline="").readlines()
            rest = lines.pop() if lines and not lines[-1].endswith(("\n", "\r")) else ""
            yield lines
        if rest:
            yield [rest]

    def whole(self) -> str:
        text = ""
        for _, block in self.blocks():
            text += block
            if len(text) > self.limits.text_characters:
                raise problems.too_long(self.name, 1, self.limits)
        return text

    def _undecodable(self, line: int) -> InputError:
        return InputError(FileMessage.BAD_BYTES, file=self.name, line=line, encoding=self.encoding)


def with_line_feeds(text: str) -> str:
    """Return the text with a line feed for every kind of line end."""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def count_line_ends(text: str) -> int:
    if "\r" not in text:
        return text.count("\n")
    return text.count("\n") + text.count("\r") - text.count("\r\n")
