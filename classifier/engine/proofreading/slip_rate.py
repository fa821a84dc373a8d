"""Estimates how often a writer slips. That rate is the prior for each doubtful place in their text."""

import numpy as np
from scipy.special import expit, logit

from classifier.engine.arrays import Flags, Floats

# Before reading, the writer is taken to have written this many characters, with this share of them in slips.
PRIOR_CHARACTERS = 20
PRIOR_RATE = 0.0025
_MAX_RATE = 0.3  # Even in plain 白话, many characters would be sound 文言.
_ROUNDS = 10
_OWN_REACH = 3  # Characters this near to a place may be in the same slip.


def prior_log_odds(evidence: Floats, is_counted: Flags) -> Floats:
    """Return, for each character, the log odds of a slip that the rest of the text gives it.

    `evidence` has each character's log likelihood ratio. The writer's rate is found as by EM: given a rate,
    Bayes' rule gives each character's probability, and those give the next rate. They are squared, or the
    many faint doubts of an unusual but sound text would add up to a high rate. A place's own are taken out
    at the end, or a lone doubt in a short text would confirm itself.
    """
    counted = np.where(is_counted, evidence, -np.inf)
    characters = is_counted.sum() + PRIOR_CHARACTERS
    rate = PRIOR_RATE
    for _ in range(_ROUNDS):
        weights = expit(counted + logit(rate)) ** 2
        slips = weights.sum() + PRIOR_RATE * PRIOR_CHARACTERS
        rate = min(slips / characters, _MAX_RATE)
    window = np.ones(2 * _OWN_REACH + 1)
    own = np.convolve(np.append(weights, 0), window)[_OWN_REACH : _OWN_REACH + len(evidence)]
    return logit(np.minimum((slips - own) / characters, _MAX_RATE))
