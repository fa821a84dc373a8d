"""Recognises the same text again, whatever its script, case, width, punctuation, spacing or title."""

from collections.abc import Iterator, Sequence
from hashlib import blake2b

import numpy as np

from classifier.engine.arrays import Integers
from classifier.engine.text.batch import batches
from classifier.engine.text.normalise import Kind, as_text, character_tables
from classifier.engine.text.positions import TITLE_END


def fingerprints(texts: Sequence[str]) -> Integers:
    """Return a 64-bit hash of each text. Models store these, so how they are made must never change."""
    bodies = [text.rpartition(TITLE_END)[2] for text in texts]
    digests = (
        blake2b((bare or body).encode("utf-8", "surrogatepass"), digest_size=8).digest()
        for body, bare in zip(bodies, _bare(bodies), strict=True)
    )
    return np.frombuffer(b"".join(digests), "<i8")


def _bare(texts: Sequence[str]) -> Iterator[str]:
    """Yield each text normalised, with only its digits, letters and Han characters."""
    for batch in batches(texts):
        kept = batch.kinds >= Kind.DIGIT
        kept[batch.bounds] = True
        yield from as_text(character_tables().folds.take(batch.points[kept])).split("\n")[1:-1]
