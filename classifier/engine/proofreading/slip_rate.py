"""Estimates how often a writer slips. That rate is the prior for each doubtful place in their text."""

from scipy.special import expit, logit

from classifier.engine.arrays import Floats

# Before reading, the writer is taken to have written this many characters, with this share of them in slips.
PRIOR_CHARACTERS = 60
PRIOR_RATE = 0.005
_MAX_RATE = 0.3  # Even in plain 白话, many characters would be sound 文言.
_ROUNDS = 10


def slip_log_odds(evidence: Floats) -> float:
    """Return the log odds that one of the writer's characters is in a slip.

    `evidence` has each character's log likelihood ratio. EM finds the rate: given a rate, Bayes' rule gives
    each character's probability, and the mean of those is the next rate.
    """
    rate = PRIOR_RATE
    for _ in range(_ROUNDS):
        expected = expit(evidence + logit(rate)).sum()
        rate = min((expected + PRIOR_RATE * PRIOR_CHARACTERS) / (len(evidence) + PRIOR_CHARACTERS), _MAX_RATE)
    return float(logit(rate))
