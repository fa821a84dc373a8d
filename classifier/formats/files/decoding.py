"""Bytes into text."""

import codecs
import re
from contextlib import suppress
from typing import Any, BinaryIO

from charset_normalizer import from_bytes

from classifier.common.errors import InputError
from classifier.common.messages import FileMessage

_MAINLAND = ["utf_8", "gb18030"]
_CHINESE = [*_MAINLAND, "cp950", "big5hkscs"]
CANDIDATES = [*_CHINESE, "utf_16", "utf_16_le", "cp1252"]
SAMPLE_BYTES = 2**16
MAX_SAMPLE_BYTES = 2**22
# Matches bytes that are all ASCII, or GB2312's punctuation and Han characters, as 好评 is in GBK.
EVERYDAY_GBK = re.compile(rb"(?:[\0-\x7f]|[\xa1-\xa3\xb0-\xf7][\xa1-\xfe])*+")
# People name the standard; Windows writes its superset.
SUPERSETS = {"gbk": "gb18030", "gb2312": "gb18030", "big5": "cp950", "utf-8-sig": "utf-8"}

# Stands in for undecodable bytes, so that their line can be named. No valid text holds a lone surrogate.
UNDECODABLE = "\udc00"


def _mark(error: Any) -> tuple[str, int]:
    """Return the text that stands for bytes a codec refused, and the place from which to go on."""
    bad = error.object[error.start : error.end]
    if error.encoding == "gb18030" and bad.startswith(b"\x80"):  # Windows' GBK has it, and Python's does not.
        return "€" + bad[1:].decode("gb18030", "wenbai.mark"), error.end
    if error.encoding == "cp950":  # Hong Kong's Big5 adds its characters in the gaps.
        with suppress(UnicodeDecodeError):
            return error.object[error.start : error.start + 2].decode("big5hkscs"), error.start + 2
    return UNDECODABLE, error.end


codecs.register_error("wenbai.mark", _mark)


def decoder(encoding: str) -> codecs.IncrementalDecoder:
    return codecs.getincrementaldecoder(encoding)("wenbai.mark")


def is_plain_ascii(data: bytes) -> bool:
    """Say whether `data` tells nothing about the encoding. NULs do tell: they suggest UTF-16."""
    return data.isascii() and b"\0" not in data


def finish_line(start: bytes, stream: BinaryIO) -> bytes:
    """Return the sample up to a line's end, since ending inside a character would rule its encoding out."""
    return start if start.endswith((b"\n", b"\r", b"\0")) else start + stream.readline(MAX_SAMPLE_BYTES)


def is_utf8(sample: bytes) -> bool:
    return UNDECODABLE not in decoder("utf-8").decode(sample)


def choose_encoding(sample: bytes, *, named: str | None = None, among: list[str] = CANDIDATES) -> str | None:
    """Return the encoding that the user named, or else the library's guess, or None if nothing fits."""
    if sample.startswith(codecs.BOM_UTF8):
        return "utf-8"
    if named:
        return _known_encoding(named, sample)
    # Valid UTF-8 needs no guess. The library would take a list of punctuation marks for GB18030.
    if is_utf8(sample):
        return "utf-8"
    # In UTF-16 a line feed's first byte is half of a character.
    best = from_bytes(sample.removesuffix(b"\n") if len(sample) % 2 else sample, cp_isolation=among).best()
    return codecs.lookup(best.encoding).name if best else None


def decode_names(names: list[bytes]) -> list[str]:
    """Decode file names in one unstated encoding, judging them together since each is so short."""
    sample = b"\n".join(sorted({part for name in names for part in name.split(b"/") if not part.isascii()}))
    # So few characters can pass for Big5, as 好评 and 差评 do.
    encoding = choose_encoding(sample, among=_MAINLAND if EVERYDAY_GBK.fullmatch(sample) else _CHINESE)
    return [name.decode(encoding or "utf-8", "replace") for name in names]


def _known_encoding(named: str, sample: bytes) -> str:
    try:
        "a".encode(named)  # also refuses codecs that are not for text
        name = codecs.lookup(named).name
        if name == "utf-16" and not sample.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            name = "utf-16-le"
        decoder(name).decode(sample)
    except (LookupError, ValueError) as error:
        raise InputError(FileMessage.UNKNOWN_ENCODING, encoding=named) from error
    return SUPERSETS.get(name, name)
