"""Smooths a sequence of verdicts with a hidden Markov model (HMM), whose states are the classes.

The sequence is cut into overlapping blocks that go through forward-backward side by side. So a book takes a
few hundred numpy steps, and each block gets its own transition probabilities.
"""

import numpy as np

from classifier.engine.arrays import Flags, Floats

_BLOCK = 256
_MARGIN = 48
_ROUNDS = 6
# Before a text has shown its own rate, it is taken to have switched this often and stayed this often.
_SWITCHES, _STAYS = 1.0, 2.0
_FLOOR = 1e-12


def smoothed(probabilities: Floats, switch: Floats) -> Floats:
    """Posterior probabilities. `switch[i]` is the probability that the class changes before piece i."""
    blocks = _Blocks(probabilities)
    return blocks.joined(blocks.passes(switch[blocks.places])[0])


def smoothed_with_fitted_transitions(probabilities: Floats, opens_line: Flags) -> Floats:
    """Like `smoothed`, but EM fits two transition probabilities: inside a line, and between lines."""
    blocks = _Blocks(probabilities)
    has_step = blocks.inside & (blocks.places > 0)
    kinds = [has_step & (opens_line[blocks.places] == kind) for kind in (False, True)]
    switch = np.full(blocks.places.shape, 1 - 1 / probabilities.shape[1])  # at which neighbours say nothing
    for _ in range(_ROUNDS):
        changes = blocks.passes(switch)[1]
        for steps in kinds:
            rate = ((changes * steps).sum(axis=0) + _SWITCHES) / (steps.sum(axis=0) + _SWITCHES + _STAYS)
            switch = np.where(steps, rate, switch)
    return blocks.joined(blocks.passes(switch)[0])


class _Blocks:
    """Arrays are (steps, blocks) or (steps, blocks, K)."""

    def __init__(self, probabilities: Floats) -> None:
        self._size, self._classes = probabilities.shape
        self._margin = _MARGIN if self._size > _BLOCK else 0
        steps = np.arange(-self._margin, min(self._size, _BLOCK) + self._margin)
        places = steps[:, None] + np.arange(0, self._size, _BLOCK)
        self.inside = (places >= 0) & (places < self._size)
        self.places = places.clip(0, self._size - 1)
        self._own = np.where(self.inside[..., None], probabilities[self.places] + _FLOOR, 1)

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

    def joined(self, values: Floats) -> Floats:
        middles = values[self._margin : len(values) - self._margin]
        return middles.swapaxes(0, 1).reshape(-1, self._classes)[: self._size]


def _normalised(values: Floats) -> Floats:
    return values / values.sum(axis=-1, keepdims=True)
