"""JSON Lines in UTF-8. A kept line is copied, and new fields are spliced in before its last brace."""

import codecs
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from operator import attrgetter
from pathlib import Path
from typing import Any, BinaryIO

import msgspec

from classifier.formats import problems
from classifier.formats.shards.blocks import BLOCK_BYTES, Added, BadLine, Block, Replacement, Rows
from classifier.formats.types.objects.paths import Keys, Passages, cut_paragraphs, value_at

MAX_LINE_BYTES = 2**25
_SHOWN_BYTES = 1_000  # of a longer line
_PARSE_ERRORS = ValueError, RecursionError


@dataclass(frozen=True)
class LineBlock(Block):
    data: bytes
    first_line: int

    def parsed(self, fields: Sequence[Keys]) -> Rows:
        return _Lines(self, tuple(dict.fromkeys(keys[0] for keys in fields)))


@dataclass(frozen=True)
class _BlockOnDisk(LineBlock):
    """Lines that stand just so in a file. Another process reads them there, which is quicker than a pipe."""

    path: Path
    offset: int

    def __reduce__(self) -> tuple[Any, ...]:
        return _BlockPlace, (self.path, self.offset, len(self.data), self.first_line)


@dataclass(frozen=True)
class _BlockPlace(Block):
    path: Path
    offset: int
    size: int
    first_line: int

    def parsed(self, fields: Sequence[Keys]) -> Rows:
        with problems.explaining_failures(self.path.name), self.path.open("rb") as file:
            file.seek(self.offset)
            data = file.read(self.size)
        if len(data) != self.size:
            raise problems.damaged(self.path.name)
        return LineBlock(data, self.first_line).parsed(fields)


def line_blocks(stream: BinaryIO, path: Path | None = None) -> Iterator[LineBlock]:
    """Yield blocks of whole lines. A line that is too long is cut short, which makes it a bad line.

    `path` is the file whose very bytes the stream gives, if there is one.
    """
    first_line = 1
    offset = 0
    while data := stream.read(BLOCK_BYTES):
        rest_of_line = stream.readline(MAX_LINE_BYTES)
        data += rest_of_line
        if len(rest_of_line) == MAX_LINE_BYTES and not rest_of_line.endswith(b"\n"):
            line_start = data.rfind(b"\n") + 1
            data = data[: line_start + _SHOWN_BYTES] + b"...\n"
            _skip_line(stream)
            path = None  # The offsets no longer hold.
        if path and not data.startswith(codecs.BOM_UTF8):
            yield _BlockOnDisk(data, first_line, path, offset)
        else:
            yield LineBlock(data.removeprefix(codecs.BOM_UTF8), first_line)
        first_line += data.count(b"\n")
        offset += len(data)


def _skip_line(stream: BinaryIO) -> None:
    while part := stream.readline(BLOCK_BYTES):
        if part.endswith(b"\n"):
            return


def object_in(line: bytes) -> dict[str, Any] | None:
    """Return the line's JSON object, or None if it is not one.

    This is slower than msgspec, but it takes NaN and half a surrogate pair, which Python's own json writes.
    """
    try:
        value = json.loads(line.decode(), strict=False)
    except _PARSE_ERRORS:
        return None
    return value if isinstance(value, dict) else None


def encoded(value: Any) -> bytes:
    """Return the value as JSON, even if it holds half a surrogate pair."""
    try:
        return msgspec.json.encode(value, enc_hook=str)
    except UnicodeEncodeError:
        return json.dumps(value, default=str).encode()


@lru_cache(maxsize=64)
def _decoder(
    names: tuple[str, ...], unparsed: tuple[str, ...], *, skips_others: bool
) -> msgspec.json.Decoder:
    """Return a decoder that gives the named fields as `field0` and so on, and the unparsed ones as `raw0`."""
    read = {f"field{place}": name for place, name in enumerate(names)}
    raw = {f"raw{place}": name for place, name in enumerate(unparsed)}
    fields = [(name, Any, None) for name in read] + [(name, msgspec.Raw, b"") for name in raw]
    try:
        row = msgspec.defstruct(
            "Row", fields, rename=read | raw, forbid_unknown_fields=not skips_others, gc=False
        )
        return msgspec.json.Decoder(row)
    except ValueError:  # A name that needs an escape. Every line is then refused, and goes the slow way.
        return msgspec.json.Decoder(None)


def _decoded_rows(lines: list[bytes], names: tuple[str, ...]) -> list[Any]:
    """Return the lines' rows, or raise ValueError if any is not a JSON object in UTF-8.

    msgspec does not check the strings that it skips, and checking whole lines would decode each text twice.
    So nothing is skipped while the first line has all the fields. Lists and objects are checked unparsed.
    """
    first_row = msgspec.json.decode(lines[0], type=dict[str, Any])
    others = [name for name in first_row if name not in names]
    nested = tuple(name for name in others if isinstance(first_row[name], list | dict))
    plain = tuple(name for name in others if name not in nested)
    try:
        rows = list(map(_decoder(names + plain, nested, skips_others=False).decode, lines))
    except msgspec.ValidationError:
        b"\n".join(lines).decode()
        return list(map(_decoder(names, (), skips_others=True).decode, lines))
    for place in range(len(nested)):
        b"".join(map(attrgetter(f"raw{place}"), rows)).decode()
    return rows


class _Lines(Rows):
    def __init__(self, block: LineBlock, names: tuple[str, ...]) -> None:
        self._lines = block.data.split(b"\n")
        if len(self._lines) > 1 and not self._lines[-1]:
            self._lines.pop()
        self.numbers = range(block.first_line, block.first_line + len(self._lines))
        self.bad_lines = []
        try:
            self._values = self._parse_quickly(names)
        except (*_PARSE_ERRORS, AttributeError):
            self._values = self._parse_leniently(names)

    def _parse_quickly(self, names: tuple[str, ...]) -> dict[str, list[Any]]:
        rows = _decoded_rows(self._lines, names)
        return {name: list(map(attrgetter(f"field{place}"), rows)) for place, name in enumerate(names)}

    def _parse_leniently(self, names: tuple[str, ...]) -> dict[str, list[Any]]:
        """Parse one line at a time. Blank lines are dropped, and bad ones are set aside."""
        numbers, lines, rows = [], [], []
        for number, line in zip(self.numbers, self._lines, strict=True):
            if not line.strip():
                continue
            row = object_in(line)
            if row is None:
                self.bad_lines.append(BadLine(number, line))
            else:
                numbers.append(number)
                lines.append(line)
                rows.append(row)
        self.numbers = numbers
        self._lines = lines
        return {name: [row.get(name) for row in rows] for name in names}

    def values(self, keys: Keys) -> list[Any]:
        values = self._values[keys[0]]
        inner_keys = keys[1:]
        return [value_at(value, inner_keys) for value in values] if inner_keys else values

    def taken(self, places: list[int], added: Added, replaced: Replacement | None = None) -> bytes:
        lines = [self._lines[place] for place in places]
        if replaced:
            lines = [
                _with_text(line, replaced.keys, text, passages)
                for line, text, passages in zip(lines, replaced.texts, replaced.passages, strict=True)
            ]
        if added:
            rows = zip(*added.values(), strict=True)
            objects = (encoded(dict(zip(added, row, strict=True))) for row in rows)
            lines = list(map(_spliced, lines, objects))
        return b"\n".join([*lines, b""])


def _spliced(line: bytes, added: bytes) -> bytes:
    """Join two JSON objects into one, without parsing either."""
    unclosed = line.rstrip()[:-1].rstrip()
    comma = b"" if unclosed.endswith(b"{") else b","
    return b"".join((unclosed, comma, added[1:]))


def _with_text(line: bytes, keys: Keys, text: str, passages: Passages) -> bytes:
    """Return the JSON object with one field replaced. The others keep their bytes where they can."""
    try:
        row = msgspec.json.decode(line, type=dict[str, msgspec.Raw])
    except _PARSE_ERRORS:
        row = {name: msgspec.Raw(json.dumps(value)) for name, value in (object_in(line) or {}).items()}
    key, inner_keys = keys[0], keys[1:]
    value = bytes(row[key])
    if value.startswith(b"["):
        value = _encoded_exactly(cut_paragraphs(json.loads(value, strict=False), inner_keys, passages))
    elif inner_keys:
        value = _with_text(value, inner_keys, text, passages)
    else:
        value = encoded(text)
    row[key] = msgspec.Raw(value)
    return b"{%b}" % b",".join(b"%b:%b" % (encoded(name), bytes(value)) for name, value in row.items())


def _encoded_exactly(value: Any) -> bytes:
    """Return parsed JSON as JSON again, with any NaN or half a character that it came with."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="backslashreplace")
