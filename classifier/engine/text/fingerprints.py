"""Recognises the same text again, whatever its script, case, width, punctuation, spacing or title."""

from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b
from operator import itemgetter

import numpy as np

from classifier.chunking import chunks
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


def fingerprinting(examples: Iterable[Example], seen: list[Integers]) -> Iterator[Example]:
    """Passes the examples on, and adds their fingerprints to `seen`."""
    for chunk in chunks(examples, itemgetter(1), characters=250_000):
        seen.append(fingerprints([text for _, text in chunk]))
        yield from chunk


def distinct(parts: Sequence[Integers]) -> Integers:
    ordered = np.sort(np.concatenate([np.empty(0, np.int64), *parts]))
    return ordered[run_starts(ordered)].astype("<i8")


def _bare(texts: Sequence[str]) -> Iterator[str]:
    for batch in batches(texts):
        kept = batch.kinds >= Kind.DIGIT
        kept[batch.bounds] = True
        yield from as_text(character_tables()[0].take(batch.points[kept])).split("\n")[1:-1]
