"""Many texts as one array, so that nothing loops over characters in Python."""

from collections.abc import Iterator, Sequence
from copy import copy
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
        self.cut_from: Batch | None = None

    def cut(self, bounds: Integers) -> "Batch":
        """Return the same positions as more and shorter texts. Both batches share what is looked up."""
        other = copy(self)
        other.windows = self.windows
        other.size = len(bounds) - 1
        other.bounds = bounds
        other.cut_from = self
        return other

    def blanked(self, gaps: Flags) -> "Batch":
        """Return a copy with these positions erased. Word n-grams cross a space, but not an erasure."""
        return self._with(np.where(gaps, 0, self.points), self.bounds, self._removed)

    def without_layout(self) -> "Batch":
        """Return a copy with the layout taken out. `offsets` still finds its positions in the texts."""
        layout = layout_positions(self.points, self.kinds)
        if not len(layout):
            return self
        bounds = self.bounds - np.searchsorted(layout, self.bounds)
        return self._with(np.delete(self.points, layout), bounds, layout - np.arange(len(layout)))

    def _with(self, points: Integers, bounds: Integers, removed: Integers) -> "Batch":
        other = Batch([], self._gram_kinds)
        other.size = self.size
        other.points = points
        other.bounds = bounds
        other._removed = removed
        return other

    def offsets(self, positions: Integers, owners: Integers | int) -> Integers:
        """Return where these positions stand in their own texts, `owners`, as the user gave those."""
        line_breaks = self.bounds[owners]
        removed_before_position = np.searchsorted(self._removed, positions, "right")
        removed_before_text = np.searchsorted(self._removed, line_breaks, "right")
        return positions - (line_breaks + 1) + (removed_before_position - removed_before_text)

    def totals(self, values: NDArray, dtype: type = np.int32) -> NDArray:
        """Return each text's sum of the values at its positions. It has at least one: its line break."""
        return np.add.reduceat(values, self.bounds[:-1], dtype=dtype)

    @cached_property
    def kinds(self) -> NDArray[np.uint8]:
        return gather(character_tables().kinds, self.points)

    @cached_property
    def folded(self) -> str:
        """Return the whole batch as one normalised string, with a character for each position."""
        return as_text(character_tables().folds.take(self.points))

    @cached_property
    def windows(self) -> Integers:
        """Return, for each position, the key of the three symbols that start there."""
        return ngrams.windows(self.points, self._gram_kinds)

    @cached_property
    def positions(self) -> Integers:
        return np.arange(self.bounds[-1])


def batches(
    texts: Sequence[str], characters: int = BATCH_CHARACTERS, gram_kinds: frozenset[Kind] = ONLY_HAN
) -> Iterator[Batch]:
    """Yield the texts in order, in batches of about this many characters."""
    bounds = _bounds_of(texts)
    ends = bounds[1:]
    start = 0
    while start < len(texts):
        checkpoint()
        stop = int(np.searchsorted(ends, ends[start] + characters))
        yield Batch(texts[start:stop], gram_kinds, bounds[start : stop + 1] - bounds[start])
        start = stop


def _bounds_of(texts: Sequence[str]) -> Integers:
    bounds = np.zeros(len(texts) + 1, np.int64)
    np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts)) + 1, out=bounds[1:])
    return bounds
