"""Chooses rows and fragments by the hash of their text, so that row order never changes a model."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from classifier.engine.examples import Example
from classifier.engine.text.batch import batches
from classifier.engine.text.key_index import SCRAMBLERS
from classifier.engine.text.normalise import Kind, as_text

HELD_OUT_ROWS = 20_000
FOLDS = 5
_FRAGMENT_LENGTHS = (3, 12)


def text_hash(text: str) -> int:
    return zlib.crc32(text.encode("utf-8", "surrogatepass"))


def shuffled(examples: Iterable[Example]) -> list[Example]:
    rows = list(examples)
    # Longer than `text_hash`, so that no two rows tie.
    digests = (
        blake2b("\t".join(row).encode("utf-8", "surrogatepass"), digest_size=8).digest() for row in rows
    )
    return [rows[place] for place in np.argsort(np.frombuffer(b"".join(digests), "<u8")).tolist()]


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
    if not each:
        return []
    bare = zip(examples, unpunctuated([text for _, text in examples]), strict=True)
    rows = [(label, text) for (label, _), text in bare if text]
    hashes = np.array([text_hash(text) for _, text in rows], np.uint64)
    seeds = np.add.outer(hashes, np.arange(each, dtype=np.uint64))
    draws = (mixed(seeds) >> 1).astype(np.int64)
    shortest, longest = _FRAGMENT_LENGTHS
    draws, lengths = np.divmod(draws, longest - shortest + 1)
    lengths += shortest
    sizes = np.array([len(text) for _, text in rows], np.int64)[:, None]
    starts = draws % np.maximum(sizes - lengths + 1, 1)
    return [
        (label, text[start:end])
        for column in zip(starts.T.tolist(), (starts + lengths).T.tolist(), strict=True)
        for (label, text), start, end in zip(rows, *column, strict=True)
    ]


def mixed(seeds: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """Bits that look random, and depend on nothing but each seed."""
    for scrambler in SCRAMBLERS[:2]:
        seeds = seeds * np.uint64(scrambler)
        seeds ^= seeds >> 32
    return seeds
