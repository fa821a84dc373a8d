"""Word alignment by IBM Model 1 (Brown et al. 1993), with fast_align's prior (Dyer et al. 2013).

文言 is aligned character by character, and 白话 word by word. Neighbouring characters that one word renders
together make a 文言 word, so 以为 and 须臾 are found with no dictionary.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from classifier.engine.arrays import Floats, Integers, run_starts
from classifier.engine.text.key_index import KeyIndex

_ROUNDS = 6
_TENSION = 4.0  # how strongly a translation is expected to keep the order of its original
_UNALIGNED = 0.08
_SMOOTHING = 0.005  # keeps a rare word from explaining everything around it (Moore 2004)
# A character is linked if its word is the likely cause of it, and it could be a cause of the word.
_FORWARD, _BACKWARD = 0.5, 0.15


class Pair(NamedTuple):
    characters: Sequence[str]
    words: Sequence[str]


@dataclass(frozen=True)
class _Block:
    """All the pairs that have I characters and J words."""

    pairs: list[int]
    characters: Integers  # (n, I)
    words: Integers  # (n, J)

    def keys(self) -> Integers:
        """Return a key for each character with each word, of shape (n, I, J). Its high half is the
        character.
        """
        return self.characters[:, :, None] << 32 | self.words[:, None, :]


def align(pairs: Sequence[Pair]) -> list[list[int]]:
    """Return, for each character of each pair, the place of the word that renders it, or −1."""
    blocks = list(_blocks(pairs))
    keys = _distinct(np.concatenate([_distinct(block.keys()) for block in blocks]))
    index = KeyIndex(keys, absent=len(keys))
    cells = []  # for each block, the places of its keys among all the keys
    for block in blocks:
        block_keys = block.keys()
        cells.append(index.find(block_keys.ravel()).astype(np.int32).reshape(block_keys.shape))
    forward = _Direction(cells, [block.characters for block in blocks], causes=keys & (2**32 - 1))
    turned = [block_cells.transpose(0, 2, 1) for block_cells in cells]
    backward = _Direction(turned, [block.words for block in blocks], causes=keys >> 32)
    links: list[list[int]] = [[] for _ in pairs]
    for number, block in enumerate(blocks):
        onward = forward.posterior(number)
        back = backward.posterior(number).transpose(0, 2, 1)
        is_link = (onward > _FORWARD) & (back > _BACKWARD)
        for pair, row in zip(block.pairs, np.where(is_link.any(2), is_link.argmax(2), -1), strict=True):
            links[pair] = row.tolist()
    return links


def _distinct(keys: Integers) -> Integers:
    """Return the distinct keys, several times as fast as `np.unique`, whose hash suits them badly."""
    ordered = np.sort(keys, axis=None)
    return ordered[run_starts(ordered)]


def _blocks(pairs: Sequence[Pair]) -> Iterator[_Block]:
    """Group the pairs by their shape, so that each group is one array."""
    ids: dict[str, int] = defaultdict(lambda: len(ids))
    shapes = defaultdict(list)
    for number, (characters, words) in enumerate(pairs):
        if characters and words:
            shapes[len(characters), len(words)].append(number)
    for members in shapes.values():
        character_ids = np.array([[ids[token] for token in pairs[number].characters] for number in members])
        word_ids = np.array([[ids[token] for token in pairs[number].words] for number in members])
        yield _Block(members, character_ids, word_ids)


class _Direction:
    """P(effect | cause), fitted by EM. `cells` are (n, effects, causes), and index the table."""

    def __init__(self, cells: list[NDArray[np.int32]], effects: list[Integers], *, causes: Integers) -> None:
        self._cells = cells
        self._effects = effects
        totals = np.bincount(np.concatenate([tokens.ravel() for tokens in effects]))
        self._uncaused = totals / totals.sum()
        self._table = np.ones(len(causes))
        for _ in range(_ROUNDS):
            expected = np.zeros(len(causes))
            for number, block in enumerate(cells):
                np.add.at(expected, block.ravel(), self.posterior(number).ravel())
            cause_totals = np.bincount(causes, expected)[causes]
            self._table = expected / (cause_totals + _SMOOTHING * np.count_nonzero(totals))

    def posterior(self, number: int) -> Floats:
        """Return the probability that each token of this block was caused by each token of the other side."""
        cells = self._cells[number]
        # Each token's position in its sentence, from 0 to 1.
        effects, causes = ((np.arange(size) + 0.5) / size for size in cells.shape[1:])
        prior = np.exp(-_TENSION * np.abs(effects[:, None] - causes))
        joint = self._table[cells] * (prior * (1 - _UNALIGNED) / prior.sum(axis=1, keepdims=True))
        uncaused = _UNALIGNED * self._uncaused[self._effects[number]]
        return joint / (joint.sum(axis=2) + uncaused)[:, :, None]
