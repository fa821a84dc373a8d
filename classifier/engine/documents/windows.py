"""Cuts long stretches that have no punctuation into windows, where their class seems to change."""

from itertools import pairwise

import numpy as np

from classifier.engine.arrays import Floats, Integers, softmax2, true_runs
from classifier.engine.documents.hmm import smoothed
from classifier.engine.scoring.model import Model
from classifier.engine.scoring.scorer import sums_in_parts
from classifier.engine.text.features import prepared
from classifier.engine.text.normalise import Kind, character_tables, code_points
from classifier.engine.text.sentences import LINE_END

# In tokens: a Han character, or a word of another script.
MAX_CLAUSE_LENGTH = 40
_PLAIN_WINDOW = 16
_SWITCH = 0.02
# A token's score is softened as a sentence with this many features would be.
_FEATURES = 30
_UNCALIBRATED = 6.0
_PIECE_CELLS = 2**20


def window_cuts(model: Model, text: str, *, at_changes: bool) -> list[int]:
    """Without `at_changes`, the windows are just short and even."""
    cuts: list[int] = []
    for tokens, end in _stretches(text):
        changes = _changes(model, text, tokens, end) if at_changes else []
        longest = MAX_CLAUSE_LENGTH if at_changes else _PLAIN_WINDOW
        for first, last in pairwise([0, *changes, len(tokens)]):
            places = np.linspace(first, last, -(-(last - first) // longest), endpoint=False).astype(int)
            cuts += tokens[places[places > 0]].tolist()
    return cuts


def _stretches(text: str) -> list[tuple[Integers, int]]:
    """For each stretch that is too long: where its tokens start, and where it ends."""
    kinds = character_tables()[1].take(code_points(text))
    goes_on = kinds != Kind.PUNCTUATION
    goes_on[[match.start() for match in LINE_END.finditer(text)]] = False
    in_word = (kinds == Kind.LETTER) | (kinds == Kind.DIGIT)
    tokens = np.union1d(np.flatnonzero(kinds == Kind.HAN), true_runs(in_word)[0])
    starts, ends = true_runs(goes_on)
    firsts, lasts = np.searchsorted(tokens, starts), np.searchsorted(tokens, ends)
    long = np.flatnonzero(lasts - firsts > MAX_CLAUSE_LENGTH)
    return [(tokens[firsts[run] : lasts[run]], int(ends[run])) for run in long.tolist()]


def _changes(model: Model, text: str, tokens: Integers, end: int) -> list[int]:
    size = _PIECE_CELLS // len(model.labels)
    classes = []
    for first in range(0, len(tokens), size):
        piece, rest = tokens[first : first + size], tokens[first + size :]
        scores = _token_scores(model, text[piece[0] : rest[0] if len(rest) else end], piece - piece[0])
        classes.append(smoothed(softmax2(scores), np.full(len(piece), _SWITCH)).argmax(axis=1))
    return (np.flatnonzero(np.diff(np.concatenate(classes))) + 1).tolist()


def _token_scores(model: Model, text: str, tokens: Integers) -> Floats:
    """Each feature counts for the token in its middle."""
    (batch,) = prepared([text], model.recipe.features)
    ids, starts, ends, values = model.scorer.items(batch)
    middles = (starts + ends - 1) // 2 - 1  # The batch begins with a line break.
    order = np.argsort(middles, kind="stable")
    bounds = np.append(np.searchsorted(middles[order], tokens), len(ids))
    bounds[0] = 0
    sums = sums_in_parts(model.weights, ids[order], values[order], bounds)
    if not model.calibration:
        return sums / _UNCALIBRATED
    return model.calibration.apply(sums, np.full(len(tokens), _FEATURES))
