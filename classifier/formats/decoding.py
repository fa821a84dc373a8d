"""Bytes into text."""

import codecs
import re

from classifier.errors import InputError, gettext_noop

CANDIDATES = ["utf_8", "gb18030", "cp950", "utf_16", "utf_16_le", "cp1252"]
SAMPLE_BYTES = 2**16
EVERYDAY_GBK = re.compile(rb"(?:[\0-\x7f]|[\xa1-\xa3\xb0-\xf7][\xa1-\xfe])*+")
# People name the standard; Windows writes its superset.
SUPERSETS = {"gbk": "gb18030", "gb2312": "gb18030", "big5": "cp950", "utf-8-sig": "utf-8"}

# Stands in for undecodable bytes, so that their line can be named. No valid text holds a lone surrogate.
UNDECODABLE = "\udc00"
codecs.register_error("wenbai.mark", lambda error: (UNDECODABLE, error.end))


def decoder(encoding: str) -> codecs.IncrementalDecoder:
    return codecs.getincrementaldecoder(encoding)("wenbai.mark")


def is_plain_ascii(data: bytes) -> bool:
    """Whether `data` says nothing about the encoding. NULs do: they suggest UTF-16."""
    return data.isascii() and b"\0" not in data


def choose_encoding(sample: bytes, *, named: str | None, whole: bool) -> str | None:
    """The encoding of a file, or None. Unless `whole`, the sample may end inside a character."""
    if sample.startswith(codecs.BOM_UTF8):
        return "utf-8"
    if named:
        return _known_encoding(named, sample)
    if is_plain_ascii(sample) or _is_mostly_utf8(sample, whole):
        return "utf-8"
    return _detect([sample] if whole else [sample[: len(sample) - cut] for cut in range(4)], CANDIDATES)


def decode_names(names: list[bytes]) -> list[str]:
    """File names in one unstated encoding. One name is too short to tell it, so all are judged together."""
    sample = b"\n".join(sorted({part for name in names for part in name.split(b"/") if not part.isascii()}))
    encoding = "gb18030"
    if not sample or _is_mostly_utf8(sample, whole=True):
        encoding = "utf-8"
    elif not EVERYDAY_GBK.fullmatch(sample):  # detection takes 好评 and 差评 for Big5
        encoding = _detect([sample], ["gb18030", "cp950"]) or encoding
    return [name.decode(encoding, "replace") for name in names]


def _detect(samples: list[bytes], candidates: list[str]) -> str | None:
    from charset_normalizer import from_bytes

    matches = [match for sample in samples if (match := from_bytes(sample, cp_isolation=candidates).best())]
    return codecs.lookup(min(matches).encoding).name if matches else None


def _is_mostly_utf8(sample: bytes, whole: bool) -> bool:
    """Detection rules an encoding out on one bad byte, which would garble every good line."""
    lines = [line for line in sample.splitlines(keepends=True) if not line.isascii()]
    bad = sum(UNDECODABLE in codecs.utf_8_decode(line, "wenbai.mark", whole)[0] for line in lines)
    return bool(lines) and 2 * bad <= len(lines)


def _known_encoding(named: str, sample: bytes) -> str:
    try:
        "a".encode(named)  # also refuses codecs that are not for text
        name = codecs.lookup(named).name
        if name == "utf-16" and not re.match(b"\xff\xfe|\xfe\xff", sample):
            name = "utf-16-le"
        decoder(name).decode(sample)
    except (LookupError, ValueError) as error:
        raise InputError(
            gettext_noop("“%(encoding)s” is not a usable encoding. Try utf-8, gb18030, big5 or utf-16."),
            encoding=named,
        ) from error
    return SUPERSETS.get(name, name)
