"""The lab's counts as files, and those that ship with Wenbai. See docs/lab.md."""

import gzip
import zlib
from functools import cache
from pathlib import Path
from typing import TypeVar

import msgspec

from classifier.common.errors import DamagedModelError
from classifier.common.paths import SHIPPED_DATA
from classifier.engine.lab.spelling import Speller
from classifier.engine.lab.tag_counts import TagCounts
from classifier.engine.lab.tagging import Tagger

Counted = TypeVar("Counted")

FOLDER = SHIPPED_DATA / "lab"
MODERN = "modern"
CLASSICAL = "classical"
ENGLISH = "english"


def dumps(counts: TagCounts | dict[str, int], **about: str) -> bytes:
    """Return the counts' file, once it has been read back."""
    data = gzip.compress(msgspec.json.encode({"format": 1, **about, "counts": counts}), mtime=0)
    _read_counts(data, TagCounts if isinstance(counts, TagCounts) else dict[str, int])
    return data


def _read_counts(data: bytes, kind: type[Counted]) -> Counted:
    try:
        return msgspec.convert(msgspec.json.decode(gzip.decompress(data))["counts"], kind)
    except (gzip.BadGzipFile, EOFError, zlib.error, msgspec.MsgspecError) as error:
        raise DamagedModelError from error


def load_tagger(data: bytes) -> Tagger:
    return Tagger(_read_counts(data, TagCounts))


def load_speller(data: bytes) -> Speller:
    return Speller(_read_counts(data, dict[str, int]))


def shipped(name: str) -> Path:
    return FOLDER / f"{name}.json.gz"


@cache
def built_in_tagger(name: str) -> Tagger:
    return load_tagger(shipped(name).read_bytes())


@cache
def built_in_speller() -> Speller:
    return load_speller(shipped(ENGLISH).read_bytes())
