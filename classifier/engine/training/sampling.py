"""Chooses rows and fragments by the hash of their text, so that row order never changes a model."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b
from math import ceil

import numpy as np
from numpy.typing import NDArray

from classifier.common.sample import Sample
from classifier.engine.examples import Example
from classifier.engine.text.batch import batches
from classifier.engine.text.key_index import SCRAMBLERS
from classifier.engine.text.normalise import Kind, as_text

HELD_OUT_ROWS = 20_000
FOLDS = 5
_SHORTEST_FRAGMENT = 3
_LONGEST_FRAGMENT = 12


def text_hash(text: str) -> int:
    return zlib.crc32(text.encode("utf-8", "surrogatepass"))


def shuffled(examples: Iterable[Example]) -> list[Example]:
    """Return the examples in an order that looks random, and depends only on what they say."""
    rows = list(examples)
    # These hashes are longer than `text_hash`, so that no two rows tie.
    digests = (
        blake2b("\t".join(row).encode("utf-8", "surrogatepass"), digest_size=8).digest() for row in rows
    )
    return [rows[place] for place in np.argsort(np.frombuffer(b"".join(digests), "<u8")).tolist()]


def add_by_hash(sample: Sample[Example], examples: Sequence[Example]) -> None:
    """Offer the examples to the sample, each with the hash of its text as its lot."""
    sample.extend([text_hash(text) for _, text in examples], examples)


def count_within(texts: Sequence[str], characters: float) -> int:
    """Return how many of the first texts together have at most this many characters."""
    return int(np.searchsorted(np.cumsum([len(text) for text in texts]), characters, "right"))


def cap_per_class(examples: Iterable[Example], limit: int) -> Iterator[Example]:
    """Yield a sample of at most `limit` examples of each class."""
    samples: defaultdict[str, Sample[Example]] = defaultdict(lambda: Sample(limit))
    for label, text in examples:
        samples[label].add(text_hash(text), (label, text))
    for sample in samples.values():
        yield from sample.items()


def held_out_folds(sample: Sequence[Example], rows: int) -> list[list[Example]]:
    """Split the sample into sets to hold out in turn, each about a fifth of all `rows` at most.

    Equal texts stay together.
    """
    if not sample:
        return []
    count = ceil(FOLDS * len(sample) / rows)
    folds: list[list[Example]] = [[] for _ in range(count)]
    for label, text in sample:
        folds[text_hash(text) % count].append((label, text))
    return [fold for fold in folds if fold]


def unpunctuated(texts: Sequence[str]) -> Iterator[str]:
    """Yield each text with only its Han characters."""
    for batch in batches(texts):
        kept = batch.kinds == Kind.HAN
        kept[batch.bounds] = True
        yield from as_text(batch.points[kept]).split("\n")[1:-1]


def fragments(examples: Sequence[Example], per_text: int) -> list[Example]:
    """Return short unpunctuated excerpts of the texts that have Han characters, as data augmentation."""
    if not per_text:
        return []
    bare_texts = unpunctuated([text for _, text in examples])
    rows = [(label, bare) for (label, _), bare in zip(examples, bare_texts, strict=True) if bare]
    hashes = np.array([text_hash(text) for _, text in rows], np.uint64)
    sizes = np.array([len(text) for _, text in rows], np.int64)
    excerpts = []
    for number in range(per_text):
        # One draw for each text gives both the excerpt's length and its start.
        draws = (mixed(hashes + np.uint64(number)) >> 1).astype(np.int64)
        start_draws, extra_lengths = np.divmod(draws, _LONGEST_FRAGMENT - _SHORTEST_FRAGMENT + 1)
        lengths = _SHORTEST_FRAGMENT + extra_lengths
        starts = start_draws % np.maximum(sizes - lengths + 1, 1)
        spans = zip(rows, starts.tolist(), (starts + lengths).tolist(), strict=True)
        excerpts += [(label, text[start:end]) for (label, text), start, end in spans]
    return excerpts


def mixed(seeds: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """Return for each seed 64 bits that look random, and depend on nothing but that seed."""
    for scrambler in SCRAMBLERS[:2]:
        seeds = seeds * np.uint64(scrambler)
        seeds ^= seeds >> 32
    return seeds
