"""Cuts a batch's texts into parts, with no loop in Python. A part is a sentence, or a window of a long one.

`sentences.py` knows more about punctuation, but takes several times as long as scoring does.
"""

import sys
from functools import cache
from typing import NamedTuple

import numpy as np

from classifier.engine.arrays import Flags, Integers, divide_up, gather
from classifier.engine.text.batch import Batch
from classifier.engine.text.normalise import Kind, code_points
from classifier.engine.text.positions import TITLE_END

_STOPS = f"。｡︒﹒！？!?︕︖﹗﹖\n\r\v\f\x85\u2028\u2029{TITLE_END}"
_DOTS = ".．"  # These end a sentence only after a Han character, so 3.5 stays whole.
# In Han characters. Anything longer is taken for several sentences whose stops are missing.
_LONGEST_SENTENCE = 120
_LONGEST_UNPUNCTUATED = 40
_WINDOW = 20


class Parts(NamedTuple):
    """Part i has the characters after position bounds[i], up to and including bounds[i + 1].

    So each part comes after a stop, as each text comes after a line break, and scores as it would alone.
    """

    bounds: Integers
    firsts: Integers  # each text's first part
    characters: Integers  # each part's Han characters
    is_window: Flags


def parts_of(batch: Batch) -> Parts:
    # Most characters are Han, so it is quicker to work on the positions of the others.
    others = np.flatnonzero(batch.kinds != Kind.HAN)
    opens_text = np.zeros(len(batch.points), bool)
    opens_text[batch.bounds] = True
    places = _sentence_bounds(batch, others, opens_text)
    bounds = gather(others, places)
    han_before = bounds - places
    characters = np.diff(han_before)

    is_mark = gather(batch.kinds, others) == Kind.PUNCTUATION
    is_punctuated = np.add.reduceat(is_mark[1:], places[:-1], dtype=np.int32) > 1  # One may be its stop.
    is_window = characters > np.where(is_punctuated, _LONGEST_SENTENCE, _LONGEST_UNPUNCTUATED)
    if is_window.any():
        sentences, han_before_cuts = _window_cuts(np.flatnonzero(is_window), han_before)
        # A cut stands on the last character of a window.
        others_before_cuts = np.searchsorted(others - np.arange(len(others)), han_before_cuts)
        bounds = np.insert(bounds, sentences + 1, han_before_cuts + others_before_cuts - 1)
        characters = np.diff(np.insert(han_before, sentences + 1, han_before_cuts))
        is_window = np.insert(is_window, sentences + 1, True)
    return Parts(bounds, np.flatnonzero(gather(opens_text, bounds[:-1])), characters, is_window)


@cache
def _stop_table() -> Flags:
    is_stop = np.zeros(sys.maxunicode + 1, bool)
    is_stop[code_points(_STOPS + _DOTS)] = True
    return is_stop


def _sentence_bounds(batch: Batch, others: Integers, opens_text: Flags) -> Integers:
    """Return the place in `others` of the stop or line break before each sentence, and of the batch's end."""
    points = gather(batch.points, others)
    is_stop = gather(_stop_table(), points)
    for dot in _DOTS:
        dots = np.flatnonzero(points == ord(dot))
        is_stop[dots] = batch.kinds[others[dots] - 1] == Kind.HAN
    places = np.flatnonzero(is_stop)
    stops = gather(others, places)
    # What has no Han characters joins the sentence before it, if that is in the same text.
    is_bound = gather(opens_text, stops)
    is_bound[:-1] |= np.diff(stops) > np.diff(places)
    return places.compress(is_bound)


def _window_cuts(sentences: Integers, han_before: Integers) -> tuple[Integers, Integers]:
    """Cut these sentences evenly. Return each cut's sentence, and the batch's Han characters before it."""
    starts = han_before[sentences]
    lengths = han_before[sentences + 1] - starts
    windows = divide_up(lengths, _WINDOW)
    cuts = windows - 1
    owners = np.repeat(np.arange(len(sentences)), cuts)
    numbers = 1 + np.arange(len(owners)) - (np.cumsum(cuts) - cuts)[owners]
    return sentences[owners], starts[owners] + numbers * lengths[owners] // windows[owners]
