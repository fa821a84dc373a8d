"""The lab's counts as files, and those that ship with Wenbai. See docs/lab.md."""

import gzip
from functools import cache
from pathlib import Path

import msgspec

from classifier.engine.lab.spelling import Speller
from classifier.engine.lab.tag_counts import TagCounts
from classifier.engine.lab.tagging import Tagger

FOLDER = Path(__file__).parents[2] / "data" / "lab"
MODERN, CLASSICAL, ENGLISH = "modern", "classical", "english"


def dumps(counts: TagCounts | dict[str, int], **about: str) -> bytes:
    return gzip.compress(msgspec.json.encode({"format": 1, **about, "counts": counts}), mtime=0)


def _counts(data: bytes) -> object:
    return msgspec.json.decode(gzip.decompress(data))["counts"]


def load_tagger(data: bytes) -> Tagger:
    return Tagger(msgspec.convert(_counts(data), TagCounts))


def load_speller(data: bytes) -> Speller:
    return Speller(msgspec.convert(_counts(data), dict[str, int]))


def shipped(name: str) -> Path:
    return FOLDER / f"{name}.json.gz"


@cache
def built_in_tagger(name: str) -> Tagger:
    return load_tagger(shipped(name).read_bytes())


@cache
def built_in_speller() -> Speller:
    return load_speller(shipped(ENGLISH).read_bytes())
