"""JSON Lines in UTF-8. A kept line is copied, and new fields are spliced in before its last brace."""

import codecs
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from operator import attrgetter
from typing import Any, BinaryIO

import msgspec

from classifier.formats.shards.blocks import BLOCK_BYTES, Added, Block, Rows, value_at
from classifier.formats.types.objects.fields import Keys

MAX_LINE_BYTES = 2**25
_SHOWN_BYTES = 1_000  # of a longer line
_FAULTS = ValueError, RecursionError


@dataclass(frozen=True)
class LineBlock(Block):
    data: bytes
    first_line: int

    def parsed(self, fields: Sequence[Keys]) -> Rows:
        return _Lines(self, tuple(dict.fromkeys(keys[0] for keys in fields)))


def line_blocks(stream: BinaryIO) -> Iterator[LineBlock]:
    line = 1
    while data := stream.read(BLOCK_BYTES):
        data += (rest := stream.readline(MAX_LINE_BYTES))
        if len(rest) == MAX_LINE_BYTES and not rest.endswith(b"\n"):  # Cut short, it is a bad line.
            data = data[: data.rfind(b"\n") + 1 + _SHOWN_BYTES] + b"...\n"
            while (rest := stream.readline(BLOCK_BYTES)) and not rest.endswith(b"\n"):
                pass
        yield LineBlock(data.removeprefix(codecs.BOM_UTF8), line)
        line += data.count(b"\n")


def object_in(line: bytes) -> dict[str, Any] | None:
    """Slow, but it takes NaN and half a surrogate pair, which Python's own json writes."""
    try:
        found = json.loads(line.decode(), strict=False)
    except _FAULTS:
        return None
    return found if isinstance(found, dict) else None


def encoded(value: Any) -> bytes:
    try:
        return msgspec.json.encode(value, enc_hook=str)
    except UnicodeEncodeError:
        return json.dumps(value, default=str).encode()


@cache
def _decoder(names: tuple[str, ...]) -> msgspec.json.Decoder:
    """It builds no value for the other fields."""
    renamed = {f"field{place}": name for place, name in enumerate(names)}
    try:
        fields = [(name, Any, None) for name in renamed]
        return msgspec.json.Decoder(msgspec.defstruct("Row", fields, rename=renamed, gc=False))
    except ValueError:  # A name that needs an escape. Every line is then refused, and goes the slow way.
        return msgspec.json.Decoder(None)


class _Lines(Rows):
    def __init__(self, block: LineBlock, names: tuple[str, ...]) -> None:
        self._lines = block.data.removesuffix(b"\n").split(b"\n")
        self.numbers, self.bad_lines = range(block.first_line, block.first_line + len(self._lines)), []
        try:
            rows = list(map(_decoder(names).decode, self._lines))
            self._values = {name: list(map(attrgetter(f"field{n}"), rows)) for n, name in enumerate(names)}
        except (*_FAULTS, AttributeError):
            numbered = [each for each in zip(self.numbers, self._lines, strict=True) if each[1].strip()]
            found = [(number, line, object_in(line)) for number, line in numbered]
            self.bad_lines = [(number, line) for number, line, row in found if row is None]
            good = [(number, line, row) for number, line, row in found if row is not None]
            self.numbers, self._lines = [each[0] for each in good], [each[1] for each in good]
            self._values = {name: [each[2].get(name) for each in good] for name in names}

    def values(self, keys: Keys) -> list[Any]:
        found = self._values[keys[0]]
        return [value_at(each, keys[1:]) for each in found] if keys[1:] else found

    def taken(self, places: list[int], added: Added, replaced: tuple[Keys, list[str]] | None = None) -> bytes:
        lines = [self._lines[place] for place in places]
        if replaced:
            lines = [_with(line, replaced[0], text) for line, text in zip(lines, replaced[1], strict=True)]
        if added:
            fields = (
                encoded(dict(zip(added, row, strict=True))) for row in zip(*added.values(), strict=True)
            )
            lines = list(map(_spliced, lines, fields))
        return b"\n".join([*lines, b""])


def _spliced(line: bytes, fields: bytes) -> bytes:
    opening = line.rstrip()[:-1].rstrip()
    return b"".join((opening, b"" if opening.endswith(b"{") else b",", fields[1:]))


def _with(line: bytes, keys: Keys, text: str) -> bytes:
    try:
        row = msgspec.json.decode(line, type=dict[str, msgspec.Raw])
    except _FAULTS:
        row = {name: msgspec.Raw(json.dumps(value)) for name, value in (object_in(line) or {}).items()}
    row[keys[0]] = msgspec.Raw(_with(bytes(row[keys[0]]), keys[1:], text) if keys[1:] else encoded(text))
    return b"{%b}" % b",".join(b"%b:%b" % (encoded(name), bytes(value)) for name, value in row.items())
