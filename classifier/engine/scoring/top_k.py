"""The top-k rule: cut a text into blocks, and add up the k highest keyword weights in each."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from classifier.engine.arrays import Flags, Floats, Integers, run_starts
from classifier.engine.scoring.counts import Counts
from classifier.engine.scoring.hyperparameters import Hyperparameters
from classifier.engine.scoring.log_ratios import log_ratios
from classifier.engine.scoring.recipe import Rule
from classifier.engine.scoring.scorer import occurrences
from classifier.engine.text.features import prepared

BLOCK_CHARACTERS = 500
# Stands in for the infinite weight of a zero probability, so that sums stay numbers.
_MAX_WEIGHT = 1e3


class Blocks(NamedTuple):
    owners: Integers  # for each block, its text
    sizes: Integers  # how many words it may use
    sums: Floats
    # The words that were used, by block and then by weight.
    word_blocks: Integers
    word_ids: Integers
    word_weights: Floats

    def passes(self, rule: Rule, threshold: float) -> Flags:
        return self.sums > threshold * self.sizes / rule.k

    def best_bits_per_word(self, texts: int) -> Floats:
        best = np.full(texts, -np.inf)
        np.maximum.at(best, self.owners, self.sums / self.sizes)
        return best


def top_blocks(
    counts: Counts, config: Hyperparameters, texts: Sequence[str], *, target: int, k: int
) -> Blocks:
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    per_text = -(-lengths // BLOCK_CHARACTERS)
    first_blocks = np.cumsum(per_text) - per_text
    owners = np.repeat(np.arange(len(texts)), per_text)
    block_lengths = np.minimum(
        lengths[owners] - (np.arange(len(owners)) - first_blocks[owners]) * BLOCK_CHARACTERS, BLOCK_CHARACTERS
    )
    sizes = -(-block_lengths * k // BLOCK_CHARACTERS)

    done, chosen = 0, [(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0))]
    for batch in prepared(texts, config.features):
        ids, starts, _, values = occurrences(counts.vocabulary, batch, config.features)
        texts_here = np.searchsorted(batch.bounds, starts, "right") - 1
        blocks = first_blocks[done + texts_here] + batch.offsets(starts, texts_here) // BLOCK_CHARACTERS
        distinct, places = np.unique(ids, return_inverse=True)
        weights = np.clip(log_ratios(counts, config, target, distinct).weights, -_MAX_WEIGHT, _MAX_WEIGHT)[
            places
        ]
        chosen.append(_highest(blocks, ids, weights, values, sizes))
        done += batch.size
    blocks, ids, weights = map(np.concatenate, zip(*chosen, strict=True))
    return Blocks(
        owners, sizes, np.bincount(blocks, weights, len(owners)).astype(float), blocks, ids, weights
    )


def _highest(
    blocks: Integers, ids: Integers, weights: Floats, values: Floats, sizes: Integers
) -> tuple[Integers, Integers, Floats]:
    """Each block's highest-weighted distinct features. A repeated one takes its best position weight."""
    pairs = blocks * (ids.max(initial=0) + 1) + ids
    order = np.lexsort((-values, pairs))
    once = order[run_starts(pairs[order])]
    once = once[np.lexsort((-(weights * values)[once], blocks[once]))]
    ranks = np.arange(len(once)) - np.searchsorted(blocks[once], blocks[once])
    once = once[ranks < sizes[blocks[once]]]
    return blocks[once], ids[once], (weights * values)[once]


def fit_bits_per_word(best: Floats, is_target: Flags) -> float:
    """The threshold per word with the best accuracy on these held-out texts, midway between two of them."""
    levels, places = np.unique(np.maximum(best, -_MAX_WEIGHT), return_inverse=True)
    # Moving the threshold above a level makes its other texts right, and its target texts wrong.
    gains = np.concatenate([[0], np.cumsum(np.bincount(places, np.where(is_target, -1, 1)))])
    edges = np.concatenate([[levels[0] - 1], levels, [levels[-1] + 1]])
    return float(edges[gains.argmax() : gains.argmax() + 2].mean())
