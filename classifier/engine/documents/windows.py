"""Cuts long stretches that have no punctuation into windows, where their class seems to change."""

from collections.abc import Iterator
from itertools import accumulate, pairwise
from math import ceil
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from msgspec import structs

from classifier.common.chunking import chunks
from classifier.engine.arrays import Floats, Integers, softmax2, true_runs
from classifier.engine.documents.hmm import smoothed
from classifier.engine.scoring.model import Model
from classifier.engine.scoring.scorer import sums_in_parts
from classifier.engine.text.batch import BATCH_CHARACTERS
from classifier.engine.text.features import prepared
from classifier.engine.text.normalise import Kind, character_tables, code_points
from classifier.engine.text.sentences import LINE_END

# In tokens: a Han character, or a word of another script.
MAX_CLAUSE_LENGTH = 40
_PLAIN_WINDOW = 16
_SWITCH = 0.02
# A token's score is softened as a sentence with this many features would be.
_FEATURES_OF_A_SENTENCE = 30
_UNCALIBRATED_TEMPERATURE = 6.0
_PART_CELLS = 2**20


class _Stretch(NamedTuple):
    tokens: Integers  # where each starts
    end: int


def window_cuts(model: Model, text: str, *, at_changes: bool) -> list[int]:
    """Return the places at which to cut. Without `at_changes`, the windows are just short and even."""
    stretches = _long_stretches(text)
    longest = MAX_CLAUSE_LENGTH if at_changes else _PLAIN_WINDOW
    all_changes = _changes(model, text, stretches) if at_changes else ([] for _ in stretches)
    cuts: list[int] = []
    for stretch, changes in zip(stretches, all_changes, strict=True):
        for first, last in pairwise([0, *changes, len(stretch.tokens)]):
            windows = ceil((last - first) / longest)
            places = np.linspace(first, last, windows, endpoint=False).astype(int)
            cuts += stretch.tokens[places[places > 0]].tolist()
    return cuts


def _long_stretches(text: str) -> list[_Stretch]:
    """Return the stretches without punctuation that are too long to be one clause."""
    kinds = character_tables()[1].take(code_points(text))
    goes_on = kinds != Kind.PUNCTUATION
    goes_on[[match.start() for match in LINE_END.finditer(text)]] = False
    in_word = (kinds == Kind.LETTER) | (kinds == Kind.DIGIT)
    opens_token = kinds == Kind.HAN
    word_starts, _ = true_runs(in_word)
    opens_token[word_starts] = True
    tokens = np.flatnonzero(opens_token)
    starts, ends = true_runs(goes_on)
    firsts, lasts = np.searchsorted(tokens, starts), np.searchsorted(tokens, ends)
    long = np.flatnonzero(lasts - firsts > MAX_CLAUSE_LENGTH)
    return [_Stretch(tokens[firsts[run] : lasts[run]], int(ends[run])) for run in long.tolist()]


def _changes(model: Model, text: str, stretches: list[_Stretch]) -> Iterator[list[int]]:
    """Yield, for each stretch, the numbers of the tokens at which the class changes."""
    part_size = _PART_CELLS // len(model.labels)
    parts = (part for stretch in stretches for part in _parts(stretch, part_size))
    classes_by_group = [np.empty(0, np.int64)]
    for group in chunks(parts, attrgetter("tokens"), characters=min(part_size, BATCH_CHARACTERS)):
        probabilities = softmax2(_token_scores(model, text, group))
        sizes = np.array([len(part.tokens) for part in group])
        switch = np.full(len(probabilities), _SWITCH)
        classes_by_group.append(smoothed(probabilities, switch, sizes).argmax(axis=1))
    classes = np.concatenate(classes_by_group)
    for first, last in pairwise(accumulate((len(stretch.tokens) for stretch in stretches), initial=0)):
        yield (np.flatnonzero(np.diff(classes[first:last])) + 1).tolist()


def _parts(stretch: _Stretch, size: int) -> Iterator[_Stretch]:
    """Cut a stretch into parts of at most `size` tokens, so that their scores fit in memory."""
    for first in range(0, len(stretch.tokens), size):
        stop = first + size
        end = int(stretch.tokens[stop]) if stop < len(stretch.tokens) else stretch.end
        yield _Stretch(stretch.tokens[first:stop], end)


def _token_scores(model: Model, text: str, parts: list[_Stretch]) -> Floats:
    """Return scores of shape (tokens, classes). Each feature counts for the token in its middle."""
    features = structs.replace(model.recipe.features, ignore_layout=False)  # It has been taken out.
    (batch,) = prepared([text[tokens[0] : end] for tokens, end in parts], features, 2 * len(text))
    ids, starts, ends, values = model.scorer.items(batch)
    middles = (starts + ends - 1) // 2
    order = np.argsort(middles, kind="stable")
    # In the batch, a line break stands before each part. It goes with the part's first token.
    places = [
        np.append(bound, tokens[1:] - tokens[0] + bound + 1)
        for (tokens, _), bound in zip(parts, batch.bounds, strict=False)
    ]
    bounds = np.append(np.searchsorted(middles[order], np.concatenate(places)), len(ids))
    sums = sums_in_parts(model.weights, ids[order], values[order], bounds)
    if not model.calibration:
        return sums / _UNCALIBRATED_TEMPERATURE
    return model.calibration.apply(sums, np.full(len(sums), _FEATURES_OF_A_SENTENCE))
