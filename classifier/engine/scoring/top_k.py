"""The top-k rule: cut a text into blocks, and add up the k highest keyword weights in each."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from classifier.engine.arrays import Flags, Floats, Integers, divide_up, run_starts
from classifier.engine.scoring.counts import Counts
from classifier.engine.scoring.hyperparameters import Hyperparameters
from classifier.engine.scoring.log_ratios import log_ratios
from classifier.engine.scoring.recipe import Rule
from classifier.engine.scoring.scorer import occurrences
from classifier.engine.scoring.seed_words import head_starts
from classifier.engine.text.features import prepared

BLOCK_CHARACTERS = 500
# Stands in for the infinite weight of a zero probability, so that sums stay numbers.
_MAX_WEIGHT = 1e3


class Blocks(NamedTuple):
    """The blocks of some texts, with the words that each one adds up."""

    owners: Integers  # for each block, its text
    sizes: Integers  # how many words it may use
    sums: Floats
    # The words that were used, by block and then by weight.
    word_blocks: Integers
    word_ids: Integers
    word_weights: Floats

    def passes(self, rule: Rule, threshold: float) -> Flags:
        """Say which blocks pass the threshold. A short block's is lower, in step with its number of words."""
        return self.sums > threshold * self.sizes / rule.k

    def best_bits_per_word(self, texts: int) -> Floats:
        """Return each text's highest mean weight in any of its blocks."""
        best = np.full(texts, -np.inf)
        np.maximum.at(best, self.owners, self.sums / self.sizes)
        return best


class _Words(NamedTuple):
    blocks: Integers
    ids: Integers
    weights: Floats


def top_blocks(
    counts: Counts, config: Hyperparameters, texts: Sequence[str], *, target: int, k: int
) -> Blocks:
    """Return the texts' blocks, each with its strongest words for the target class: k in a full block."""
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    per_text = divide_up(lengths, BLOCK_CHARACTERS)
    first_blocks = np.cumsum(per_text) - per_text
    owners = np.repeat(np.arange(len(texts)), per_text)
    block_starts = (np.arange(len(owners)) - first_blocks[owners]) * BLOCK_CHARACTERS
    block_lengths = np.minimum(lengths[owners] - block_starts, BLOCK_CHARACTERS)
    sizes = divide_up(block_lengths * k, BLOCK_CHARACTERS)

    texts_done = 0
    parts = [_Words(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0))]
    for batch in prepared(texts, config.features):
        items = occurrences(counts.vocabulary, batch, config.features)
        item_texts = np.searchsorted(batch.bounds, items.starts, "right") - 1
        offsets = batch.offsets(items.starts, item_texts)
        blocks = first_blocks[texts_done + item_texts] + offsets // BLOCK_CHARACTERS
        distinct, places = np.unique(items.ids, return_inverse=True)
        weights = np.clip(log_ratios(counts, config, target, distinct).weights, -_MAX_WEIGHT, _MAX_WEIGHT)
        if config.features.seed_words:
            weights += head_starts(counts)[distinct][:, [target]].toarray().ravel()
        parts.append(_highest(_Words(blocks, items.ids, weights[places]), items.values, sizes))
        texts_done += batch.size
    words = _Words(*(np.concatenate(field) for field in zip(*parts, strict=True)))
    sums = np.bincount(words.blocks, weights=words.weights, minlength=len(owners)).astype(float)
    return Blocks(owners, sizes, sums, words.blocks, words.ids, words.weights)


def _highest(words: _Words, position_weights: Floats, sizes: Integers) -> _Words:
    """Return each block's highest-weighted distinct words. A repeated one takes its best position weight."""
    blocks, ids = words.blocks, words.ids
    weights = words.weights * position_weights
    block_and_id = blocks * (ids.max(initial=0) + 1) + ids
    order = np.lexsort((-position_weights, block_and_id))
    distinct = order[run_starts(block_and_id[order])]
    ranked = distinct[np.lexsort((-weights[distinct], blocks[distinct]))]
    rank_in_block = np.arange(len(ranked)) - np.searchsorted(blocks[ranked], blocks[ranked])
    chosen = ranked[rank_in_block < sizes[blocks[ranked]]]
    return _Words(blocks[chosen], ids[chosen], weights[chosen])


def fit_bits_per_word(best: Floats, is_target: Flags) -> float:
    """Return the threshold per word that gets most of these held-out texts right, midway between two."""
    levels, places = np.unique(np.maximum(best, -_MAX_WEIGHT), return_inverse=True)
    # Moving the threshold above a level makes its other texts right, and its target texts wrong.
    gains = np.concatenate([[0], np.cumsum(np.bincount(places, np.where(is_target, -1, 1)))])
    edges = np.concatenate([[levels[0] - 1], levels, [levels[-1] + 1]])
    return float(edges[gains.argmax() : gains.argmax() + 2].mean())
