"""Recognises the same text again, whatever its script, case, width, punctuation, spacing or title."""

from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b
from operator import itemgetter

import numpy as np

from classifier.common.chunking import chunks
from classifier.engine.arrays import Integers, run_starts
from classifier.engine.examples import Example
from classifier.engine.text.batch import batches
from classifier.engine.text.normalise import Kind, as_text, character_tables
from classifier.engine.text.positions import TITLE_END


def fingerprints(texts: Sequence[str]) -> Integers:
    """Stored with each trained model, so the way that they are made must never change."""
    bodies = [text.rpartition(TITLE_END)[2] for text in texts]
    digests = (
        blake2b((bare or body).encode("utf-8", "surrogatepass"), digest_size=8).digest()
        for body, bare in zip(bodies, _bare(bodies), strict=True)
    )
    return np.frombuffer(b"".join(digests), "<i8")


class SeenTexts:
    """What is remembered of a model's training texts."""

    def __init__(self) -> None:
        self._parts = [np.empty(0, np.int64)]
        self.has_titles = False

    def noting(self, examples: Iterable[Example]) -> Iterator[Example]:
        """Passes the examples on unchanged."""
        for chunk in chunks(examples, itemgetter(1), characters=250_000):
            texts = [text for _, text in chunk]
            self.add(fingerprints(texts), has_titles=TITLE_END in "".join(texts))
            yield from chunk

    def add(self, prints: Integers, *, has_titles: bool) -> None:
        self._parts.append(prints)
        self.has_titles |= has_titles

    def fingerprints(self) -> Integers:
        ordered = np.sort(np.concatenate(self._parts))
        return ordered[run_starts(ordered)].astype("<i8")


def _bare(texts: Sequence[str]) -> Iterator[str]:
    for batch in batches(texts):
        kept = batch.kinds >= Kind.DIGIT
        kept[batch.bounds] = True
        yield from as_text(character_tables()[0].take(batch.points[kept])).split("\n")[1:-1]
