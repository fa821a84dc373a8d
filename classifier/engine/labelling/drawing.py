"""Which rows the queue draws at random, and when."""

import numpy as np

from classifier.engine.arrays import Floats, Integers
from classifier.engine.training.sampling import mixed

FIRST_RANDOM = 40  # This many rows are drawn at random before any is picked.
RANDOM_EVERY = 3  # After them, one row in this many is.


def lots(ids: Integers, seed: int) -> Floats:
    """Return a number from 0 to 1 for each row, which other rows never change. The lowest is drawn first."""
    return mixed(ids.astype(np.uint64) ^ mixed(np.array([seed], np.uint64))) / 2.0**64


def is_random_turn(random: int, picked: int) -> bool:
    """Say whether to draw the next row at random, given how many rows of each kind have been labelled."""
    if random < FIRST_RANDOM:
        return True
    return (random - FIRST_RANDOM) * (RANDOM_EVERY - 1) < picked
