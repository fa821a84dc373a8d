"""Notes which texts a model learns from, as they pass on their way to its training."""

from collections.abc import Iterable, Iterator
from math import inf
from operator import itemgetter
from typing import TypeVar

import numpy as np

from classifier.common.chunking import chunks
from classifier.common.label_sets import LabelSet
from classifier.engine.arrays import Integers, run_starts
from classifier.engine.text.fingerprints import fingerprints
from classifier.engine.text.positions import TITLE_END

_CHUNK_CHARACTERS = 250_000
UNLABELLED = ("", None)  # An empty label set is an answer: none of the labels.

Labels = TypeVar("Labels", bound=str | LabelSet | None)


class SeenTexts:
    """Collects the fingerprints of a model's labelled training texts, and whether any had a title."""

    def __init__(self, max_rows: float = inf) -> None:
        """Once there are more labelled rows than `max_rows`, it stops noting them, and is incomplete."""
        self.has_titles = False
        self._parts = [np.empty(0, np.int64)]
        self._rows_left = max_rows

    @property
    def is_complete(self) -> bool:
        return self._rows_left >= 0

    def noting(self, examples: Iterable[tuple[Labels, str]]) -> Iterator[tuple[Labels, str]]:
        """Yield the examples unchanged, and note the labelled ones on the way."""
        remaining = iter(examples)
        for chunk in chunks(remaining, itemgetter(1), characters=_CHUNK_CHARACTERS):
            texts = [text for label, text in chunk if label not in UNLABELLED]
            self.add(fingerprints(texts), has_titles=TITLE_END in "".join(texts))
            self._rows_left -= len(texts)
            yield from chunk
            if not self.is_complete:
                break
        yield from remaining

    def add(self, prints: Integers, *, has_titles: bool) -> None:
        self._parts.append(prints)
        self.has_titles |= has_titles

    def fingerprints(self) -> Integers:
        """Return the distinct fingerprints, sorted."""
        ordered = np.sort(np.concatenate(self._parts))
        return ordered[run_starts(ordered)].astype("<i8")
