"""The screen for filters that keep a text by its sentences. screen.py says how its limits were set.

A text is cut into *segments* wherever a passage could start or end, and a *window* is a run of segments.
"""

import sys
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from classifier.engine.arrays import Flags, Floats, Integers, gather
from classifier.engine.documents.screen import STEPS_PER_BIT, Screen
from classifier.engine.documents.windows import MAX_CLAUSE_LENGTH
from classifier.engine.scoring.model import Model
from classifier.engine.text.batch import Batch
from classifier.engine.text.features import prepared
from classifier.engine.text.normalise import Kind, code_points
from classifier.engine.text.positions import TITLE_END

# A window that is estimated under the first of these, in bits, is modern. One that reaches the second sends
# its whole text to the model. In between, the model is asked for the window's score.
_MODERN_WINDOW = -12
_CLASSICAL_WINDOW = 16
# The model's score for some window must reach the first of these, or the second if it has to be sure.
# The lowest training pages that are kept score −0.1 at any probability, and 2.5 at a sure one.
LOWEST_WINDOW = -4
LOWEST_SURE_WINDOW = 1
_SURE = 0.9

_MODERN_SEGMENT = -4  # bits
# The segments that are not plainly modern must make up the share that is asked for, divided by this.
# The lowest training pages that are kept have 0.17 where 0.2 is asked for, and 0.47 where 0.5 is.
SHARE_MARGIN = 2
SHARE_WINDOW = 50  # characters
FEWEST_IN_A_SHARE = 60  # One misjudged sentence could make up a share of fewer characters.

_CUT_MARKS = f'。｡︒﹒！？!?︕︖﹗﹖.．“”‘’「」『』﹁﹂﹃﹄"\n\r\v\f\x85\u2028\u2029{TITLE_END}'
_BARRIER = 2**36  # more steps than any text scores


class Segments(NamedTuple):
    """Texts laid end to end, and cut wherever a passage could start or end."""

    cuts: Integers  # Segment i runs from position cuts[i] to cuts[i + 1].
    steps: Integers  # each segment's estimated score
    bounds: Integers  # the position of the line break before each text, and of the last one

    @property
    def firsts(self) -> Integers:
        """Return each text's first segment."""
        return np.searchsorted(self.cuts, self.bounds[:-1])

    def doubtful_shares(self) -> Floats:
        """Return the share of each text that lies in segments which are not plainly modern."""
        doubtful_lengths = np.diff(self.cuts) * (self.steps > _MODERN_SEGMENT * STEPS_PER_BIT)
        return np.add.reduceat(doubtful_lengths, self.firsts) / np.diff(self.bounds)


class _Windows(NamedTuple):
    """Runs of segments, with their offsets in their own texts."""

    owners: Integers
    starts: Integers
    ends: Integers
    bits: Floats


def passes_by_sentence(
    model: Model, screen: Screen, texts: Sequence[str], *, passages: int, min_share: float, least: float
) -> Flags:
    """Say which texts might have both a passage of this length and this share. 0 asks for nothing.

    `least` is the probability that a sentence needs.
    """
    segments = segments_of(screen, texts)
    lowest = LOWEST_SURE_WINDOW if least >= _SURE else LOWEST_WINDOW
    passes = np.ones(len(texts), bool)
    if passages:
        passes &= passage_scores(model, texts, segments, passages) >= lowest
    if min_share:
        has_window = passage_scores(model, texts, segments, SHARE_WINDOW) >= lowest
        # Short sentences can make up a share without filling a window.
        has_share = segments.doubtful_shares() >= min_share / SHARE_MARGIN
        is_short = np.diff(segments.bounds) * min_share < FEWEST_IN_A_SHARE
        passes &= has_window | has_share | is_short
    return passes


def segments_of(screen: Screen, texts: Sequence[str]) -> Segments:
    cuts, steps, bounds = ([np.empty(0, np.int64)] for _ in range(3))
    size = 0
    for batch, position_steps in screen.estimates(texts):
        starts = _possible_cuts(batch)[:-1]
        steps.append(np.add.reduceat(position_steps, starts, dtype=np.int64))
        cuts.append(starts + size)
        bounds.append(batch.bounds[:-1] + size)
        size += int(batch.bounds[-1])
    return Segments(np.concatenate([*cuts, [size]]), np.concatenate(steps), np.concatenate([*bounds, [size]]))


def passage_scores(model: Model, texts: Sequence[str], segments: Segments, shortest: int) -> Floats:
    """Return the score of each text's best window of this length or more, in bits.

    It is infinite where the whole text must go to the model, and −infinity where no window comes near.
    """
    windows = _likely_windows(segments, shortest)
    # Windows overlap, so asking about them all could take longer than judging their text.
    asked = np.bincount(windows.owners, windows.ends - windows.starts, len(texts))
    scores = np.where(asked > 2 * np.diff(segments.bounds), np.inf, -np.inf)
    scores[windows.owners[windows.bits >= _CLASSICAL_WINDOW]] = np.inf
    is_open = scores[windows.owners] < np.inf
    owners = windows.owners[is_open]
    places = np.column_stack([owners, windows.starts[is_open], windows.ends[is_open]])
    window_texts = [texts[owner][start:end] for owner, start, end in places.tolist()]
    np.maximum.at(scores, owners, _model_scores(model, window_texts))
    return scores


def _likely_windows(segments: Segments, shortest: int) -> _Windows:
    """Return, for each cut, the best window that ends there, unless that is plainly modern."""
    cuts, steps, bounds = segments
    owners = np.repeat(np.arange(len(bounds) - 1), np.diff(segments.firsts, append=len(steps)))
    # The barriers make a window that starts in an earlier text lose more than it could gain.
    after = np.cumsum(steps) - owners * _BARRIER
    before = after - steps
    # The best window starts where the running sum was lowest.
    is_lowest = before == np.minimum.accumulate(before)
    lowest_so_far = np.maximum.accumulate(np.arange(len(steps)) * is_lowest)
    # A passage may take in the mark before it, so one character fewer will do.
    latest_firsts = np.searchsorted(cuts, cuts[1:] - max(shortest - 1, 1), "right") - 1
    firsts = lowest_so_far[latest_firsts]
    bits = (after - before[firsts]) / STEPS_PER_BIT
    lasts = np.flatnonzero((latest_firsts >= 0) & (bits >= _MODERN_WINDOW))
    owners = owners[lasts]
    text_starts = bounds[owners] + 1
    starts = np.maximum(cuts[firsts[lasts]] - text_starts, 0)
    return _Windows(owners, starts, cuts[lasts + 1] - text_starts, bits[lasts])


def _model_scores(model: Model, texts: list[str]) -> Floats:
    """Return by how many bits each text's features favour the model's first class."""
    sums = [model.scorer.score(batch)[0] for batch in prepared(texts, model.recipe.features)]
    first, second = np.concatenate([np.empty((0, 2)), *sums]).T
    return first - second


@cache
def _cut_mark_table() -> Flags:
    is_cut_mark = np.zeros(sys.maxunicode + 1, bool)
    is_cut_mark[code_points(_CUT_MARKS)] = True
    return is_cut_mark


def _possible_cuts(batch: Batch) -> Integers:
    """Return every position at which pieces.py could cut, and some more. The texts' bounds are among them."""
    others = np.flatnonzero(batch.kinds != Kind.HAN)
    is_cut = np.zeros(len(batch.points), bool)
    follows_other = np.diff(others, prepend=0) == 1  # as a closing bracket or a Latin letter does
    is_cut[others] = gather(_cut_mark_table(), gather(batch.points, others)) | follows_other
    # A long stretch without punctuation may be cut anywhere.
    marks = np.concatenate([[0], others[gather(batch.kinds, others) == Kind.PUNCTUATION], batch.bounds[-1:]])
    for place in np.flatnonzero(np.diff(marks) > MAX_CLAUSE_LENGTH).tolist():
        is_cut[marks[place] : marks[place + 1] + 1] = True
    return np.flatnonzero(is_cut)
