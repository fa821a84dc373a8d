"""Smooths a sequence of verdicts with a hidden Markov model (HMM), whose states are the classes.

The sequence is cut into overlapping blocks that go through forward-backward side by side. So a book takes a
few hundred numpy steps, and each block gets its own transition probabilities. Many separate sequences go side
by side in the same way: `sizes` gives their lengths.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from classifier.engine.arrays import Flags, Floats, Integers

_BLOCK = 256
_MARGIN = 48
_ROUNDS = 6
# Before a text has shown its own rate, it is taken to have switched this often and stayed this often.
_PRIOR_SWITCHES = 1.0
_PRIOR_STAYS = 2.0
_FLOOR = 1e-12
# Up to this many steps in all blocks, padding costs less than more numpy calls do.
_FEW_STEPS = 2**15


class _Smoothing(NamedTuple):
    posterior: Floats  # (steps, classes, blocks)
    changes: Floats  # (steps, blocks): the probability that the class changed just before each piece


def smoothed(probabilities: Floats, switch: Floats, sizes: Integers | None = None) -> Floats:
    """Return each piece's probabilities given its neighbours', of shape (pieces, classes).

    `switch[i]` is the probability that the class changes before piece i.
    """
    posterior = np.empty(probabilities.shape)
    for blocks in _blocks_by_length(probabilities, sizes):
        blocks.put(blocks.forward_backward(switch[blocks.places]).posterior, posterior)
    return posterior


def smoothed_with_fitted_transitions(
    probabilities: Floats, opens_line: Flags, sizes: Integers | None = None
) -> Floats:
    """Smooth as `smoothed` does, with two switch rates that EM fits: inside a line, and between lines."""
    posterior = np.empty(probabilities.shape)
    neutral_rate = 1 - 1 / probabilities.shape[1]  # At this rate, neighbours say nothing.
    for blocks in _blocks_by_length(probabilities, sizes):
        inside_lines = blocks.has_step & ~opens_line[blocks.places]
        between_lines = blocks.has_step & opens_line[blocks.places]
        switch = np.full(blocks.places.shape, neutral_rate)
        for _ in range(_ROUNDS):
            changes = blocks.forward_backward(switch).changes
            for steps in (inside_lines, between_lines):
                switches = (changes * steps).sum(axis=0) + _PRIOR_SWITCHES
                chances = steps.sum(axis=0) + _PRIOR_SWITCHES + _PRIOR_STAYS
                switch = np.where(steps, switches / chances, switch)
        blocks.put(blocks.forward_backward(switch).posterior, posterior)
    return posterior


def _blocks_by_length(probabilities: Floats, sizes: Integers | None) -> Iterator["_Blocks"]:
    """Group sequences of like length, so that little work goes on padding."""
    sizes = np.array([len(probabilities)]) if sizes is None else sizes
    sizes = sizes[sizes > 0]
    firsts = np.cumsum(sizes) - sizes
    shortest_group = min(max(_FEW_STEPS // max(len(sizes), 1), 1), _BLOCK)
    groups = np.ceil(np.log2(sizes.clip(shortest_group, 2 * _BLOCK)))
    for group in np.unique(groups):
        yield _Blocks(probabilities, firsts[groups == group], sizes[groups == group])


class _Blocks:
    """Sequences cut into blocks, each with a margin of context on either side.

    Arrays have the shape (steps, blocks) or (steps, classes, blocks). `places` gives each step's piece.
    Steps outside their sequence are padding, which favours no class.
    """

    def __init__(self, probabilities: Floats, firsts: Integers, sizes: Integers) -> None:
        longest = int(sizes.max())
        self._margin = _MARGIN if longest > _BLOCK else 0
        block_counts = np.ceil(sizes / _BLOCK).astype(np.int64)
        # Each block's number within its own sequence.
        numbers = np.arange(block_counts.sum()) - np.repeat(
            np.cumsum(block_counts) - block_counts, block_counts
        )
        firsts, sizes = np.repeat(firsts, block_counts), np.repeat(sizes, block_counts)
        steps = np.arange(-self._margin, min(longest, _BLOCK) + self._margin)[:, None] + numbers * _BLOCK
        self._inside = (steps >= 0) & (steps < sizes)
        self.has_step = self._inside & (steps > 0)
        self.places = firsts + steps.clip(0, sizes - 1)
        emissions = np.where(self._inside[..., None], probabilities[self.places] + _FLOOR, 1)
        self._emissions = np.ascontiguousarray(emissions.swapaxes(1, 2))

    def forward_backward(self, switch: Floats) -> _Smoothing:
        """Run the forward-backward algorithm on every block at once."""
        emissions = self._emissions
        switches = switch[1:, None]
        # The backward pass is a forward pass over the reversed blocks, so one loop makes both.
        both_ways = _carried_forward(
            np.concatenate([emissions, emissions[::-1]], axis=2),
            np.concatenate([switches, switches[::-1]], axis=2),
        )
        blocks = switch.shape[1]
        before = both_ways[:, :, :blocks]  # what the earlier pieces say of each piece
        after = both_ways[::-1, :, blocks:]  # what the later pieces say of it
        onward = emissions * after
        # The weight of the paths that keep their class at each step, out of that of all paths.
        same = ((1 - switches) * _normalised(before * emissions)[:-1] * onward[1:]).sum(axis=1)
        changes = np.zeros(switch.shape)
        changes[1:] = 1 - same / (before * onward)[1:].sum(axis=1)
        return _Smoothing(_normalised(before * onward), changes)

    def put(self, values: Floats, posterior: Floats) -> None:
        """Copy the values into `posterior`, leaving out the margins and the padding."""
        middle = slice(self._margin, len(values) - self._margin)
        inside = self._inside[middle]
        posterior[self.places[middle][inside]] = values[middle].swapaxes(1, 2)[inside]


def _carried_forward(emissions: Floats, switches: Floats) -> Floats:
    """Return what the earlier steps say of each step. `switches[i]` is that between steps i and i + 1."""
    jumps = switches / (emissions.shape[1] - 1)  # to each one of the other classes
    leads_of_staying = 1 - switches - jumps
    beliefs = np.ones_like(emissions)
    steps = zip(beliefs, emissions, leads_of_staying, jumps, beliefs[1:], strict=False)
    # The arrays are small, so the time goes on numpy's calls. Working in place makes each cheaper.
    for belief, emission, lead, jump, following in steps:
        np.multiply(belief, emission, out=following)
        following *= lead / np.add.reduce(following)
        following += jump
    return beliefs


def _normalised(values: Floats) -> Floats:
    return values / values.sum(axis=1, keepdims=True)
