"""Finds mixed texts: those whose parts clearly belong to different classes. See docs/methods.md.

Stored models depend on these rules and on text/parts.py, so neither may change.
"""

import re
from typing import NamedTuple

import numpy as np

from classifier.engine.arrays import Flags, Floats, Integers, as_spans, covered
from classifier.engine.text.batch import Batch
from classifier.engine.text.normalise import Kind, as_text
from classifier.engine.text.parts import Parts

# A part counts for a class that has this probability.
SURE = 0.9
# A class is one side of a mixed text if it has this share of the characters that count, and this many.
MIN_SHARE = 0.15
_MIN_CHARACTERS = 8
# An in-between class resembles the others, so it disagrees with one only if both have this share.
_MIN_SHARE_IN_BETWEEN = 0.35
# Up to this many characters in quotation marks are a quoted line, which is no side of the text.
_LONGEST_QUOTED_LINE = 40
_QUOTATION = re.compile(r'“[^“”]*+”|‘[^‘’]*+’|「[^「」]*+」|『[^『』]*+』|"[^"]*+"')
# A table of every part's score in every class must fit in memory.
MAX_CLASSES = 12


class JudgedParts(NamedTuple):
    parts: Parts
    classes: Integers  # the class that each part counts for, or −1 if it is not sure enough of any


def sure_classes(probabilities: Floats, known: Integers) -> Integers:
    """Return the class that each part counts for, or −1."""
    classes = np.full(len(known), -1)
    for column, of_class in enumerate(probabilities.T):
        classes[(of_class >= SURE) & (known > 0)] = column
    return classes


def mixed_shares(batch: Batch, judged: JudgedParts, scores: Floats, is_in_between: Flags) -> Floats:
    """Return each class's share of each mixed text, with shape (texts, K). Other texts' rows are all 0.

    `scores` are those of the whole texts, and `is_in_between` has an entry for each class.
    """
    parts = judged.parts
    texts, classes = scores.shape
    owners = np.repeat(np.arange(texts), np.diff(parts.firsts, append=len(judged.classes)))
    # The table's first column is for the parts that count for no class.
    table = np.bincount((judged.classes + 1) * texts + owners, parts.characters, (classes + 1) * texts)
    characters = table.reshape(classes + 1, texts).T[:, 1:]
    # Nearly every text has enough characters of one class at most.
    rows = np.flatnonzero((characters >= _MIN_CHARACTERS).sum(axis=1) > 1)
    characters = characters[rows]
    shares = characters / characters.sum(axis=1, keepdims=True)
    is_side = (shares >= MIN_SHARE) & (characters >= _MIN_CHARACTERS)

    could_be_quoted = is_side & (characters <= _LONGEST_QUOTED_LINE)
    could_be_quoted[np.arange(len(rows)), scores[rows].argmax(axis=1)] = False
    for place, column in np.argwhere(could_be_quoted).tolist():
        if _is_mostly_quoted(batch, judged, int(rows[place]), column):
            is_side[place, column] = False

    has_two_plain_sides = (is_side & ~is_in_between).sum(axis=1) > 1
    has_two_large_sides = (is_side & (shares >= _MIN_SHARE_IN_BETWEEN)).sum(axis=1) > 1
    is_mixed = has_two_plain_sides | has_two_large_sides
    result = np.zeros(scores.shape)
    result[rows[is_mixed]] = shares[is_mixed]
    return result


def _is_mostly_quoted(batch: Batch, judged: JudgedParts, row: int, column: int) -> bool:
    """Say whether most of a class's characters in one text stand inside quotation marks."""
    start, end = batch.bounds[row : row + 2]
    positions = slice(start + 1, end + 1)
    quotations = [match.span() for match in _QUOTATION.finditer(as_text(batch.points[positions]))]
    if not quotations:
        return False
    first, stop = np.searchsorted(judged.parts.bounds, [start, end])
    classes = np.repeat(judged.classes[first:stop], np.diff(judged.parts.bounds[first : stop + 1]))
    is_counted = (classes == column) & (batch.kinds[positions] == Kind.HAN)
    is_quoted = covered(*as_spans(quotations), len(classes))
    return bool(is_quoted[is_counted].mean() > 0.5)
