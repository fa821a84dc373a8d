"""Folds width, case and script by table. The length is kept, so spans point into the original."""

from collections.abc import Sequence
from enum import IntEnum
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

TABLE_PATH = Path(__file__).with_name("characters.npz")


class Kind(IntEnum):
    SPACE = 0
    PUNCTUATION = 1
    DIGIT = 2
    LETTER = 3
    HAN = 4


class CharacterTables(NamedTuple):
    """Two arrays with an entry for every code point."""

    folds: NDArray[np.uint32]  # its half-width, lower-case, simplified form
    kinds: NDArray[np.uint8]  # its Kind


@cache
def character_tables() -> CharacterTables:
    with np.load(TABLE_PATH) as stored:
        kinds = stored["kinds"]
        sources, targets = stored["folds"]
    folds = np.arange(len(kinds), dtype=np.uint32)
    folds[sources] = targets
    return CharacterTables(folds, kinds)


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def as_text(points: NDArray) -> str:
    return points.astype("<u4", copy=False).tobytes().decode("utf-32-le", "surrogatepass")


def normalise(text: str) -> str:
    return as_text(character_tables().folds.take(code_points(text)))


def class_named(label: str, classes: Sequence[str]) -> str | None:
    """Return the class with this name, in any script or case: 白話 is 白话, and Spam is spam."""
    if label in classes:
        return label
    return next((name for name in classes if normalise(name) == normalise(label)), None)
