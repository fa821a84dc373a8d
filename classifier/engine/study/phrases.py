"""Finds a phrase as a reader sees it: in any script or variant form, and through spaces, pinyin and tags."""

import re
from itertools import pairwise

import numpy as np

from classifier.engine.arrays import as_spans, covered
from classifier.engine.study.variant_forms import fold_for_search
from classifier.engine.text.layout import without_layout
from classifier.engine.text.sentences import Span

# Matches a folded character that may begin layout. No Han character or mark of a clause's end does.
_LAYOUT_START = "[^\u3400-\u9fff,。、;:?!“”\n]"


class Phrase:
    def __init__(self, text: str) -> None:
        self._typed = fold_for_search(text)
        self.bare = fold_for_search(without_layout(text)[0]) or self._typed
        self._as_typed = _expression(self._typed)
        self._as_bare = _expression(self.bare)

    def spans(self, text: str) -> list[Span]:
        """Return the hits' spans in the text, in order. A span takes in the layout inside the phrase."""
        folded = fold_for_search(text)
        as_typed = [match.span() for match in self._as_typed.finditer(folded)]
        if self.bare == self._typed and not self._may_be_parted(folded):
            return as_typed
        bare_text, offsets = without_layout(text)
        spans = [
            (int(offsets[match.start()]), int(offsets[match.end() - 1]) + 1)
            for match in self._as_bare.finditer(fold_for_search(bare_text))
        ]
        # The layout itself can be searched for too, as a word of pinyin may be.
        is_taken = covered(*as_spans(spans), len(text) + 1)
        return sorted(spans + [(start, end) for start, end in as_typed if not np.any(is_taken[start:end])])

    def _may_be_parted(self, folded: str) -> bool:
        """Say whether layout may follow a character of the phrase. It is far quicker than finding layout."""
        return any(
            re.search(re.escape(character) + _LAYOUT_START, folded) for character in set(self.bare[:-1])
        )


def _expression(phrase: str) -> re.Pattern[str]:
    """Return an expression for the phrase that allows spaces beside its punctuation, as in `乎 ？`."""
    parts = [re.escape(phrase[:1])]
    for before, character in pairwise(phrase):
        pair = before + character
        if not (pair.isalnum() or pair.isascii() or " " in pair):
            parts.append(" *")
        parts.append(re.escape(character))
    return re.compile("".join(parts))
