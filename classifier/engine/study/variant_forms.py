"""Variant forms of characters, such as 髙 for 高, which searches and counts treat as one.

They are kept apart from the character table, because stored models depend on that.
"""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from classifier.engine.text.normalise import as_text, character_tables, code_points

TABLE_PATH = Path(__file__).with_name("variant_forms.txt")


@cache
def search_folds() -> NDArray[np.uint32]:
    """Return, for every code point, the standard form of its normalised character."""
    folds = character_tables().folds
    standards = np.arange(len(folds), dtype=np.uint32)
    for line in TABLE_PATH.read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            standards[code_points(line[1:])] = ord(line[0])
    return standards.take(folds)


@cache
def _standard_forms() -> NDArray[np.uint32]:
    folds = character_tables().folds
    return np.where(search_folds() == folds, np.arange(len(folds), dtype=np.uint32), search_folds())


def with_standard_forms(text: str) -> str:
    """Return the text with each variant form replaced. Its length and its other characters are kept."""
    return as_text(_standard_forms().take(code_points(text)))


def fold_for_search(text: str) -> str:
    """Return the text normalised, and with standard forms."""
    return as_text(search_folds().take(code_points(text)))
