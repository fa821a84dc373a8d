"""Folds width, case and script by table. The length is kept, so spans point into the original."""

from collections.abc import Sequence
from enum import IntEnum
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

TABLE_PATH = Path(__file__).with_name("characters.npz")


class Kind(IntEnum):
    SPACE = 0
    PUNCTUATION = 1
    DIGIT = 2
    LETTER = 3
    HAN = 4


@cache
def character_tables() -> tuple[NDArray[np.uint32], NDArray[np.uint8]]:
    """For every code point: what it folds to, and its Kind."""
    with np.load(TABLE_PATH) as stored:
        kinds, (sources, targets) = stored["kinds"], stored["folds"]
    folds = np.arange(len(kinds), dtype=np.uint32)
    folds[sources] = targets
    return folds, kinds


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def as_text(points: NDArray) -> str:
    return points.astype("<u4", copy=False).tobytes().decode("utf-32-le", "surrogatepass")


def normalise(text: str) -> str:
    return as_text(character_tables()[0].take(code_points(text)))


def class_named(label: str, classes: Sequence[str]) -> str | None:
    """The class with this name, in any script or case: 白話 is 白话, and Spam is spam."""
    return label if label in classes else next((c for c in classes if normalise(c) == normalise(label)), None)
