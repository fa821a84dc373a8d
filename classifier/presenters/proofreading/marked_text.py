"""A composition with its marks in place."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

from django.utils.translation import gettext, pgettext_lazy

from classifier.engine.proofreading.marks import han_flags
from classifier.engine.proofreading.names import heading_end
from classifier.engine.proofreading.reading import word_spans
from classifier.engine.scoring.model import Verdict
from classifier.workflows import built_in
from classifier.workflows.marking.advice import correction, kind_name
from classifier.workflows.marking.built_in_proofreader import built_in_proofreader
from classifier.workflows.marking.marked_compositions import Mark, MarkedComposition

_SIGNS = {
    "word": pgettext_lazy("sign of a mark", "word"),
    "particle": pgettext_lazy("sign of a mark", "particle"),
    "pattern": pgettext_lazy("sign of a mark", "pattern"),
    "clause": pgettext_lazy("sign of a mark", "clause"),
    "modern": pgettext_lazy("sign of a mark", "modern"),
    "remark": "✎",
}


class ShownMark(NamedTuple):
    mark: Mark
    number: int  # among those that go back to the pupil, from 1; or else 0

    @property
    def place(self) -> str:
        return f"{self.mark.start}-{self.mark.end}"

    @property
    def look(self) -> str:
        """Return the CSS class of its kind."""
        flag = self.mark.flag
        if not flag:
            return "remark"
        return "modern" if flag.is_modern_thing else flag.kind

    @property
    def sign(self) -> str:
        return str(_SIGNS[self.look])

    @property
    def kind_name(self) -> str:
        flag = self.mark.flag
        return kind_name(flag.kind, flag.is_modern_thing, gettext) if flag else gettext("Remark")

    @property
    def correction(self) -> str:
        return correction(self.mark, gettext)

    @property
    def needs_explaining(self) -> bool:
        """Say whether a list should give its explanation. A plain 白话 word's would only repeat its kind."""
        flag = self.mark.flag
        return flag is not None and not (flag.cause == "word" and self.correction)


class Piece(NamedTuple):
    """Characters that are under the same marks. Marks may overlap, so one may take several pieces."""

    start: int
    text: str
    shown: ShownMark | None  # the shortest mark over it, other than a clause's
    is_in_clause: bool
    is_heading: bool
    is_han: bool
    signs: list[ShownMark]  # of the marks that end with it


class MarkedText:
    def __init__(self, marked: MarkedComposition, *, is_printed: bool = False) -> None:
        """Lay the composition out. In print it has no dismissed marks, and is not cut into words."""
        self.marked = marked
        self._is_printed = is_printed
        self._text = marked.composition.text
        self.heading_end = heading_end(self._text)
        self.slip_count = marked.slips.total()

    @cached_property
    def marks(self) -> list[ShownMark]:
        """Return the marks in the order in which their signs stand in the text."""
        shown = []
        returned_count = 0
        for mark in sorted(self.marked.marks, key=lambda mark: (mark.end, -mark.start)):
            if mark.stands or mark.remark:
                returned_count += 1
                shown.append(ShownMark(mark, returned_count))
            elif not self._is_printed:
                shown.append(ShownMark(mark, 0))
        return shown

    @cached_property
    def verdict(self) -> Verdict:
        """Return what the Classify page says of the same text."""
        return built_in.load(built_in.DEFAULT).classify([self._text])[0]

    @property
    def for_editor(self) -> dict[str, dict[str, Any]]:
        """Return what the editor starts from at each marked place."""
        return {
            shown.place: {
                "kind": shown.mark.flag.kind if shown.mark.flag else "",
                "suggestion": shown.mark.suggestion,
                "remark": shown.mark.remark,
                "dismissed": shown.mark.dismissed,
                "isAutomatic": bool(shown.mark.found) or shown.mark.is_by_rule,
            }
            for shown in self.marks
        }

    @property
    def pieces(self) -> Iterator[Piece]:
        size = len(self._text)
        shortest: list[ShownMark | None] = [None] * size
        is_in_clause = [False] * size
        signs = defaultdict[int, list[ShownMark]](list)
        cuts = {0, self.heading_end, size}
        for shown in sorted(self.marks, key=lambda shown: (shown.mark.stands, -len(shown.mark.text))):
            start, end = shown.mark.start, shown.mark.end
            cuts.update((start, end))
            if not shown.mark.is_clause:
                shortest[start:end] = [shown] * (end - start)
            elif shown.number:
                is_in_clause[start:end] = [True] * (end - start)
        for shown in self.marks:
            signs[shown.mark.end].append(shown)
        # A browser reads CR LF as one character, which would shift the offsets after it in a piece.
        cuts.update(place + 1 for place, character in enumerate(self._text) if character == "\r")
        if not self._is_printed:
            words = word_spans(self._text, built_in_proofreader().lexicon)
            cuts.update(start for start, _end in words if not shortest[start])
        is_han = han_flags(self._text)
        for start, end in pairwise(sorted(cuts)):
            yield Piece(
                start=start,
                text=self._text[start:end],
                shown=shortest[start],
                is_in_clause=is_in_clause[start],
                is_heading=start < self.heading_end,
                is_han=bool(is_han[start]),
                signs=signs[end],
            )
