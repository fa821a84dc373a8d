"""Finds the words that are near a misspelt one, in its letters or in its sound, without trying edits."""

import re
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from classifier.engine.arrays import Integers

_PREFIX = 7  # letters that are indexed, a byte each
_SOUNDS = [
    (re.compile(spelling, re.MULTILINE), sound)
    for spelling, sound in (
        (r"^[kgp]n", "n"),
        (r"^wr", "r"),
        (r"ph", "f"),
        (r"(?<=[aeiou])gh|'", ""),
        (r"t?ch|sh|(ss|[cst])i(?=[aou])", "S"),
        (r"d?g(?=[eiy])", "j"),
        (r"c(?=[eiy])|z", "s"),
        (r"x", "ks"),
        (r"[cq]", "k"),
        (r"^[aeiou]", "A"),
        (r"(?<=.)[aeiouyhw]", ""),
        (r"(.)\1+", r"\1"),
    )
]


def sounds(words: Sequence[str]) -> list[str]:
    """Return each word's consonants, roughly as they are spoken: `physics` and `fizzix` are both `fsks`."""
    text = "\n".join(words)
    for spelling, sound in _SOUNDS:
        text = spelling.sub(sound, text)
    return text.split("\n")


class DeletionIndex:
    """An index of words by what is left of them when a few letters are deleted.

    Two words within n edits of each other become equal once at most n letters are deleted from each.
    """

    def __init__(self, words: Sequence[str], deletions: int) -> None:
        kept = [
            columns
            for count in range(deletions + 1)
            for columns in combinations(range(_PREFIX), _PREFIX - count)
        ]
        # Multiplying a word's letters by this gives each of its shortened forms as one integer.
        self._places = np.zeros((_PREFIX, len(kept)), np.int64)
        for form, columns in enumerate(kept):
            self._places[columns, form] = 256 ** np.arange(len(columns))
        keys = self._forms(words).ravel()
        order = np.argsort(keys)
        self._keys = keys[order]
        self._words = (order // len(kept)).astype(np.int32)

    def near(self, word: str) -> Integers:
        """Return the numbers of every word within reach, and of some beyond it."""
        forms = np.unique(self._forms([word]))
        starts = np.searchsorted(self._keys, forms, "left")
        ends = np.searchsorted(self._keys, forms, "right")
        matches = [self._words[start:end] for start, end in zip(starts, ends, strict=True)]
        return np.concatenate(matches, dtype=np.int64)

    def _forms(self, words: Sequence[str]) -> Integers:
        """Return the shortened forms as integers, of shape (words, forms)."""
        letters = np.array(words, f"U{_PREFIX}").view(np.uint32).reshape(-1, _PREFIX)
        return (letters % 256).astype(np.int64) @ self._places
