"""Many texts as one array, so that nothing loops over characters in Python."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from classifier.common.checkpoints import checkpoint
from classifier.engine.arrays import Flags, Integers, gather
from classifier.engine.text import ngrams
from classifier.engine.text.layout import layout_positions
from classifier.engine.text.normalise import Kind, as_text, character_tables, code_points

# Keeps a batch's working arrays inside the processor's cache.
BATCH_CHARACTERS = 200_000
ONLY_HAN = frozenset([Kind.HAN])


class Batch:
    """Texts laid end to end as code points, each after a line break, with one more at the end.

    Text i owns positions bounds[i] to bounds[i + 1], its leading line break included.
    """

    def __init__(
        self, texts: Sequence[str], gram_kinds: frozenset[Kind] = ONLY_HAN, bounds: Integers | None = None
    ) -> None:
        self._gram_kinds = gram_kinds
        self.size = len(texts)
        self.points = code_points("\n".join(["", *texts, ""])).astype(np.int64)
        self.bounds = _bounds_of(texts) if bounds is None else bounds
        # For each character that was taken out, the position of the next that was kept.
        self._removed = self.bounds[:0]

    def blanked(self, gaps: Flags) -> "Batch":
        """The same texts with these positions erased. Word n-grams cross a space, but not an erasure."""
        return self._with(np.where(gaps, 0, self.points), self.bounds, self._removed)

    def without_layout(self) -> "Batch":
        """Positions move up, and `offsets` finds them again in the texts."""
        layout = layout_positions(self.points, self.kinds)
        if not len(layout):
            return self
        bounds = self.bounds - np.searchsorted(layout, self.bounds)
        return self._with(np.delete(self.points, layout), bounds, layout - np.arange(len(layout)))

    def _with(self, points: Integers, bounds: Integers, removed: Integers) -> "Batch":
        other = Batch([], self._gram_kinds)
        other.size, other.points, other.bounds, other._removed = self.size, points, bounds, removed
        return other

    def offsets(self, positions: Integers, owners: Integers | int) -> Integers:
        """Where these characters stand in their own texts, as the user gave them."""
        bases = self.bounds[owners]
        skipped = np.searchsorted(self._removed, positions, "right")
        return positions - bases - 1 + skipped - np.searchsorted(self._removed, bases, "right")

    def totals(self, values: NDArray, dtype: type = np.int32) -> NDArray:
        """Each text's sum of the values at its positions. None is empty, since each has its line break."""
        return np.add.reduceat(values, self.bounds[:-1], dtype=dtype)

    @cached_property
    def kinds(self) -> NDArray[np.uint8]:
        return gather(character_tables().kinds, self.points)

    @cached_property
    def folded(self) -> str:
        return as_text(character_tables().folds.take(self.points))

    @cached_property
    def windows(self) -> Integers:
        return ngrams.windows(self.points, self._gram_kinds)

    @cached_property
    def positions(self) -> Integers:
        return np.arange(self.bounds[-1])


def batches(
    texts: Sequence[str], characters: int = BATCH_CHARACTERS, gram_kinds: frozenset[Kind] = ONLY_HAN
) -> Iterator[Batch]:
    bounds = _bounds_of(texts)
    ends, start = bounds[1:], 0
    while start < len(texts):
        checkpoint()
        stop = int(np.searchsorted(ends, ends[start] + characters))
        yield Batch(texts[start:stop], gram_kinds, bounds[start : stop + 1] - bounds[start])
        start = stop


def _bounds_of(texts: Sequence[str]) -> Integers:
    bounds = np.zeros(len(texts) + 1, np.int64)
    np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts)) + 1, out=bounds[1:])
    return bounds
