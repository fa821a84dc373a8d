"""The scale of the degree of 文言 that ships with Wenbai. scripts/build_degree.py makes its file."""

from collections.abc import Sequence
from functools import cache

import msgspec

from classifier.common.paths import SHIPPED_DATA
from classifier.engine.degree.scale import DegreeScale, WordCounts
from classifier.engine.frozen import Frozen
from classifier.engine.text.normalise import class_named

DEGREE_PATH = SHIPPED_DATA / "degree.json"
_CLASSICAL_LABELS = "文言", "文言文", "古文"


class DegreeFile(Frozen, frozen=True):
    credit: str
    works: dict[str, float]  # the degrees of well-known works, for comparison
    words: dict[str, WordCounts]


@cache
def degree_file() -> DegreeFile:
    return msgspec.json.decode(DEGREE_PATH.read_bytes(), type=DegreeFile)


@cache
def degree_scale() -> DegreeScale:
    return DegreeScale(degree_file().words)


def has_degree(labels: Sequence[str]) -> bool:
    """Return whether a model with these classes is about 文言, so that a degree belongs with its results."""
    return any(class_named(label, labels) for label in _CLASSICAL_LABELS)
