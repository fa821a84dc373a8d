"""Chooses rows and fragments by the hash of their text, so that row order never changes a model."""

import random
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from classifier.engine.examples import Example
from classifier.engine.text.batch import batches
from classifier.engine.text.normalise import Kind, as_text

HELD_OUT_ROWS = 20_000
FOLDS = 5
_FRAGMENT_LENGTHS = (3, 12)


def text_hash(text: str) -> int:
    return zlib.crc32(text.encode("utf-8", "surrogatepass"))


class LowestHashes:
    """Bottom-k sampling: the `size` rows of a stream whose texts have the lowest hashes."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._kept: list[tuple[int, Example]] = []
        self._cutoff = 2**32

    def add(self, examples: Iterable[Example]) -> None:
        self._kept += [(rank, row) for row in examples if (rank := text_hash(row[1])) <= self._cutoff]
        if len(self._kept) >= 2 * self._size:
            self._trim()
            self._cutoff = self._kept[-1][0]

    def rows(self) -> list[Example]:
        self._trim()
        return [example for _, example in self._kept]

    def _trim(self) -> None:
        self._kept.sort()
        del self._kept[self._size :]


def cap_per_class(examples: Iterable[Example], limit: int) -> Iterator[Example]:
    samples: defaultdict[str, LowestHashes] = defaultdict(lambda: LowestHashes(limit))
    for label, text in examples:
        samples[label].add([(label, text)])
    for sample in samples.values():
        yield from sample.rows()


def held_out_folds(sample: Sequence[Example], rows: int) -> list[list[Example]]:
    """Sets to hold out in turn, each about a fifth of all `rows` at most. Equal texts stay together."""
    count = -(-FOLDS * len(sample) // rows)
    folds: list[list[Example]] = [[] for _ in range(count)]
    for label, text in sample:
        folds[text_hash(text) % count].append((label, text))
    return [fold for fold in folds if fold]


def unpunctuated(texts: Sequence[str]) -> Iterator[str]:
    """Each text with only its Han characters."""
    for batch in batches(texts):
        kept = batch.kinds == Kind.HAN
        kept[batch.bounds] = True
        yield from as_text(batch.points[kept]).split("\n")[1:-1]


def fragments(examples: Sequence[Example], each: int) -> list[Example]:
    """Data augmentation: short unpunctuated excerpts of the texts that have Han characters."""
    pieces = []
    for (label, _), text in zip(examples, unpunctuated([text for _, text in examples]), strict=True):
        generator = random.Random(text_hash(text))
        for _ in range(each if text else 0):
            length = generator.randint(*_FRAGMENT_LENGTHS)
            start = generator.randint(0, max(len(text) - length, 0))
            pieces.append((label, text[start : start + length]))
    return pieces
