"""A text as the slip tagger reads it: folded, with little punctuation and no layout."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from classifier.engine.arrays import Integers
from classifier.engine.text.batch import Batch
from classifier.engine.text.normalise import Kind, as_text, character_tables, code_points

STOPS = ",。?!:、"
FOREIGN = "x"  # stands for any letter or digit
_QUOTATION_MARKS = "“”‘’「」『』\"'"
_FULL_STOPS = ".｡\n\r"


class PlainText(NamedTuple):
    text: str
    offsets: Integers  # where each of its characters stands in the original


def plain_text(text: str) -> PlainText:
    """Return the text with only Han characters, `FOREIGN` and `STOPS`, and never two stops together."""
    batch = Batch([text]).without_layout()
    points = batch.points[1:-1]
    plain = _plain_forms().take(points)
    places = np.flatnonzero(plain)
    is_stop = batch.kinds[1:-1][places] <= Kind.PUNCTUATION
    follows_stop = np.append(True, is_stop)[:-1]
    places = places[~(is_stop & follows_stop)]
    return PlainText(as_text(plain[places]), batch.offsets(places + 1, 0))


@cache
def _plain_forms() -> NDArray[np.uint32]:
    """Return each code point's plain form, which is 0 for a quotation mark."""
    folds, kinds = character_tables()
    forms = np.full(len(folds), ord(","), np.uint32)
    forms[(kinds == Kind.LETTER) | (kinds == Kind.DIGIT)] = ord(FOREIGN)
    han = np.flatnonzero(kinds == Kind.HAN)
    forms[han] = han
    forms[code_points(STOPS)] = code_points(STOPS)
    forms[code_points(_FULL_STOPS)] = ord("。")
    forms[code_points(_QUOTATION_MARKS)] = 0
    return forms.take(folds)
