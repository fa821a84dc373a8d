"""Decision rules: which class is favoured, and whether that is sure enough to say."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from classifier.engine.arrays import Floats, Integers
from classifier.engine.scoring.recipe import Rule

# Sums taken in another order differ in their last digits, which must not tip a verdict.
ROUNDING = 1e-9


# These read the text itself, and always decide. See top_k.py and votes.py.
TEXT_RULES = ("top-k", "vote")


class Outcome(IntEnum):
    DECIDED = 0
    NO_EVIDENCE = 1
    SCRAMBLED = 2
    IMPOSSIBLE = 3
    TIE = 4
    LOW_RATIO = 5
    LOW_CONFIDENCE = 6
    OTHER_LANGUAGE = 7
    GARBLED = 8
    REPETITIVE = 9
    MIXED = 10


JUNK = (Outcome.OTHER_LANGUAGE, Outcome.GARBLED, Outcome.REPETITIVE)
UNREADABLE = (Outcome.NO_EVIDENCE, Outcome.SCRAMBLED, *JUNK)
# The cause lies in the text itself, so no threshold decides it.
REFUSALS = (*UNREADABLE, Outcome.MIXED)


class Decisions(NamedTuple):
    favoured: Integers
    outcomes: Integers


def lead(scores: Floats) -> Floats:
    """Return by how many bits each text's best class beats the next. It is 0 if no class is possible."""
    best = scores.max(axis=1)
    is_best = scores == best[:, None]
    second = np.where(is_best.sum(axis=1) > 1, best, np.where(is_best, -np.inf, scores).max(axis=1))
    return np.subtract(best, second, out=np.zeros(len(scores)), where=np.isfinite(best))


def apply_rule(rule: Rule, scores: Floats, probabilities: Floats) -> Decisions:
    """Return each text's favoured class and Outcome, from (texts, K) scores and probabilities."""
    if rule.name in TEXT_RULES:
        return Decisions(scores.argmax(axis=1), np.full(len(scores), Outcome.DECIDED))
    ranked_by = probabilities if rule.name == "confidence" else scores
    margin = lead(ranked_by)
    outcomes = np.where(margin > ROUNDING, Outcome.DECIDED, Outcome.TIE)
    if rule.name == "ratio":
        outcomes[margin < np.log2(rule.ratio) - ROUNDING] = Outcome.LOW_RATIO
    elif rule.name == "confidence":
        outcomes[probabilities.max(axis=1) < rule.confidence - ROUNDING] = Outcome.LOW_CONFIDENCE
    outcomes[np.isneginf(scores.max(axis=1))] = Outcome.IMPOSSIBLE
    return Decisions(ranked_by.argmax(axis=1), outcomes)
