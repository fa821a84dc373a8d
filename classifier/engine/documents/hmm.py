"""Smooths a sequence of verdicts with a hidden Markov model (HMM), whose states are the classes.

The sequence is cut into overlapping blocks that go through forward-backward side by side. So a book takes a
few hundred numpy steps, and each block gets its own transition probabilities. Many separate sequences go side
by side in the same way: `sizes` gives their lengths.
"""

from collections.abc import Iterator

import numpy as np

from classifier.engine.arrays import Flags, Floats, Integers

_BLOCK = 256
_MARGIN = 48
_ROUNDS = 6
# Before a text has shown its own rate, it is taken to have switched this often and stayed this often.
_SWITCHES, _STAYS = 1.0, 2.0
_FLOOR = 1e-12


def smoothed(probabilities: Floats, switch: Floats, sizes: Integers | None = None) -> Floats:
    """Posterior probabilities. `switch[i]` is the probability that the class changes before piece i."""
    posterior = np.empty(probabilities.shape)
    for blocks in _blocks_by_length(probabilities, sizes):
        blocks.put(blocks.passes(switch[blocks.places])[0], posterior)
    return posterior


def smoothed_with_fitted_transitions(
    probabilities: Floats, opens_line: Flags, sizes: Integers | None = None
) -> Floats:
    """Like `smoothed`, but EM fits two transition probabilities: inside a line, and between lines."""
    posterior = np.empty(probabilities.shape)
    for blocks in _blocks_by_length(probabilities, sizes):
        kinds = [blocks.has_step & (opens_line[blocks.places] == kind) for kind in (False, True)]
        switch = np.full(
            blocks.places.shape, 1 - 1 / probabilities.shape[1]
        )  # at which neighbours say nothing
        for _ in range(_ROUNDS):
            changes = blocks.passes(switch)[1]
            for steps in kinds:
                rate = ((changes * steps).sum(axis=0) + _SWITCHES) / (steps.sum(axis=0) + _SWITCHES + _STAYS)
                switch = np.where(steps, rate, switch)
        blocks.put(blocks.passes(switch)[0], posterior)
    return posterior


def _blocks_by_length(probabilities: Floats, sizes: Integers | None) -> Iterator["_Blocks"]:
    """Sequences of like length go together, so that padding at most doubles the work."""
    sizes = np.array([len(probabilities)]) if sizes is None else sizes
    firsts, sizes = (np.cumsum(sizes) - sizes)[sizes > 0], sizes[sizes > 0]
    groups = np.ceil(np.log2(np.minimum(sizes, 2 * _BLOCK)))
    for group in np.unique(groups):
        yield _Blocks(probabilities, firsts[groups == group], sizes[groups == group])


class _Blocks:
    """Arrays are (steps, blocks) or (steps, blocks, K)."""

    def __init__(self, probabilities: Floats, firsts: Integers, sizes: Integers) -> None:
        self._classes, longest = probabilities.shape[1], int(sizes.max())
        self._margin = _MARGIN if longest > _BLOCK else 0
        counts = -(-sizes // _BLOCK)
        numbers = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
        firsts, sizes = np.repeat(firsts, counts), np.repeat(sizes, counts)
        steps = np.arange(-self._margin, min(longest, _BLOCK) + self._margin)[:, None] + numbers * _BLOCK
        self._inside = (steps >= 0) & (steps < sizes)
        self.has_step = self._inside & (steps > 0)
        self.places = firsts + steps.clip(0, sizes - 1)
        self._own = np.where(self._inside[..., None], probabilities[self.places] + _FLOOR, 1)

    def passes(self, switch: Floats) -> tuple[Floats, Floats]:
        """Each piece's probabilities, and the probability that the class changed just before it."""
        stay, jump = 1 - switch[..., None], switch[..., None] / (self._classes - 1)

        def carried(belief: Floats, step: int) -> Floats:
            return stay[step] * belief + jump[step] * (1 - belief)

        own, before, after = self._own, np.ones_like(self._own), np.ones_like(self._own)
        for step in range(1, len(own)):
            before[step] = carried(_normalised(before[step - 1] * own[step - 1]), step)
        for step in range(len(own) - 1, 0, -1):
            after[step - 1] = carried(_normalised(after[step] * own[step]), step)
        onward = own * after
        same = (stay[1:] * _normalised(before * own)[:-1] * onward[1:]).sum(axis=-1)
        changes = np.zeros(switch.shape)
        changes[1:] = 1 - same / (before * onward)[1:].sum(axis=-1)
        return _normalised(before * onward), changes

    def put(self, values: Floats, posterior: Floats) -> None:
        middle = slice(self._margin, len(values) - self._margin)
        inside = self._inside[middle]
        posterior[self.places[middle][inside]] = values[middle][inside]


def _normalised(values: Floats) -> Floats:
    return values / values.sum(axis=-1, keepdims=True)
