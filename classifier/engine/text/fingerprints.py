"""Recognises the same text again, whatever its script, case, width, punctuation, spacing or title."""

from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b
from math import inf
from operator import itemgetter
from typing import TypeVar

import numpy as np

from classifier.common.chunking import chunks
from classifier.common.label_sets import LabelSet
from classifier.engine.arrays import Integers, run_starts
from classifier.engine.text.batch import batches
from classifier.engine.text.normalise import Kind, as_text, character_tables
from classifier.engine.text.positions import TITLE_END

_CHUNK_CHARACTERS = 250_000
UNLABELLED = ("", None)  # An empty label set is an answer: none of the labels.

Labels = TypeVar("Labels", bound=str | LabelSet | None)


def fingerprints(texts: Sequence[str]) -> Integers:
    """Return a 64-bit hash of each text. Models store these, so how they are made must never change."""
    bodies = [text.rpartition(TITLE_END)[2] for text in texts]
    digests = (
        blake2b((bare or body).encode("utf-8", "surrogatepass"), digest_size=8).digest()
        for body, bare in zip(bodies, _bare(bodies), strict=True)
    )
    return np.frombuffer(b"".join(digests), "<i8")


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


def _bare(texts: Sequence[str]) -> Iterator[str]:
    """Yield each text normalised, with only its digits, letters and Han characters."""
    for batch in batches(texts):
        kept = batch.kinds >= Kind.DIGIT
        kept[batch.bounds] = True
        yield from as_text(character_tables().folds.take(batch.points[kept])).split("\n")[1:-1]
