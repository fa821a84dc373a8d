"""A quick estimate of the default model's scores, which rejects plainly modern texts. See docs/methods.md.

It looks up one small table, of pairs of neighbouring characters, where the model looks up three large ones.
Scores are in bits, and are positive for 文言.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from classifier.engine.arrays import Flags, Floats, Integers, gather
from classifier.engine.text.batch import Batch, batches

GROUPS = 2048
STEPS_PER_BIT = 4

# scripts/build_screen.py prints how near the training pages that the model keeps come to each of these.
TEXT_MARGIN = 5.5  # bits, times the root of the text's length
TEXT_MARGIN_PER_CHARACTER = 0.1
WINDOW_MARGIN = 8.0  # bits
SHARE_MARGIN = 2.0  # The share that is asked for is divided by this.
# A shorter passage may be a name or a heading, of which an estimate says too little.
SHORTEST_WINDOW = 24
# A longer passage is found by its best part, since it can hold weak sentences.
LONGEST_WINDOW = 64
_PHRASE = 4  # characters
_MODERN_PHRASE = -2.0
_BATCH_CHARACTERS = 100_000


@dataclass(frozen=True)
class Screen:
    groups: NDArray[np.uint16]  # for each code point. Common characters have one each, and rare ones share.
    pair_scores: NDArray[np.int8]  # for each pair of groups, in steps

    def passes(self, texts: Sequence[str], *, passages: int = 0, min_share: float | None = None) -> Flags:
        """Say which texts might be kept as 文言: whole, or else by their passages or their share."""
        results = [np.empty(0, bool)]
        for batch in batches(texts, _BATCH_CHARACTERS):
            estimate = self.estimate(batch)
            if passages or min_share is not None:
                results.append(estimate.passes_by_sentence(passages, min_share or 0))
            else:
                results.append(estimate.passes_whole())
        return np.concatenate(results)

    def estimate(self, batch: Batch) -> "Estimate":
        return Estimate(batch, gather(self.pair_scores, pairs_of(batch, self.groups)))


def pairs_of(batch: Batch, groups: NDArray[np.uint16]) -> Integers:
    """Return, for each position, the number of the pair of groups that starts there."""
    found = gather(groups, batch.points)
    pairs = np.multiply(found[:-1], GROUPS, dtype=np.int32)
    pairs += found[1:]
    return pairs.astype(np.int64)


@dataclass(frozen=True)
class Estimate:
    batch: Batch
    steps: NDArray[np.int8]  # the score at each position

    def passes_whole(self) -> Flags:
        return self.text_scores() >= -TEXT_MARGIN

    def passes_by_sentence(self, passages: int, min_share: float) -> Flags:
        """Say which texts might have both the passage and the share. Asking for 0 rules out nothing."""
        passes = np.ones(self.batch.size, bool)
        if passages >= SHORTEST_WINDOW:
            passes &= self.best_windows(min(passages, LONGEST_WINDOW)) >= -WINDOW_MARGIN
        if min_share:
            # Short sentences can make up a share without filling a window.
            has_share = self.doubtful_shares() >= min_share / SHARE_MARGIN
            passes &= has_share | (self.best_windows(LONGEST_WINDOW) >= -WINDOW_MARGIN)
        return passes

    def text_scores(self) -> Floats:
        """Return each text's score, with its allowance for each character, over the root of its length."""
        lengths = np.diff(self.batch.bounds)
        bits = self.batch.totals(self.steps, np.int64) / STEPS_PER_BIT
        return (bits + TEXT_MARGIN_PER_CHARACTER * lengths) / np.sqrt(lengths)

    def best_windows(self, length: int) -> Floats:
        """Return the score of each text's best window. A text that is too short for one gets infinity."""
        firsts = self.batch.bounds[:-1]
        stops = np.maximum(self.batch.bounds[1:] - length, firsts)
        # Every second slice holds the windows that run on into the next text.
        best = np.maximum.reduceat(self._windows(length), np.column_stack([firsts, stops]).ravel())[::2]
        return np.where(stops > firsts, best / STEPS_PER_BIT, np.inf)

    def doubtful_shares(self) -> Floats:
        """Return the share of each text's positions at which no plainly modern phrase starts."""
        is_doubtful = self._windows(_PHRASE) > _MODERN_PHRASE * STEPS_PER_BIT
        return self.batch.totals(is_doubtful) / np.diff(self.batch.bounds)

    def _windows(self, length: int) -> NDArray[np.int16]:
        """Return, for each position, the sum of this many steps after it."""
        return self._running[length : length + len(self.steps)] - self._running[: len(self.steps)]

    @cached_property
    def _running(self) -> NDArray[np.int16]:
        # These sums overflow, but the difference between two that are a window apart is still right.
        return np.cumsum(np.pad(self.steps, (0, LONGEST_WINDOW)), dtype=np.int16)
