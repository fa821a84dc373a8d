"""A composition with its marks in place."""

from collections.abc import Iterator
from functools import cached_property
from itertools import groupby, pairwise
from typing import NamedTuple

from classifier.common.messages import Message
from classifier.engine.proofreading.marks import han_flags
from classifier.engine.proofreading.names import heading_end
from classifier.engine.proofreading.reading import word_spans
from classifier.workflows.marking.built_in_proofreader import built_in_proofreader
from classifier.workflows.marking.hand_back import advice
from classifier.workflows.marking.marked_compositions import Mark, MarkedComposition
from classifier.workflows.marking.notes import digest


class ShownMark(NamedTuple):
    mark: Mark
    number: int  # among those that go back to the pupil, from 1; or else 0

    @property
    def place(self) -> str:
        return f"{self.mark.start}-{self.mark.end}"

    @property
    def remark_field(self) -> str:
        return remark_field(self.place, self.mark.remark)

    @property
    def advice(self) -> Message:
        return advice(self.mark)


class Word(NamedTuple):
    text: str
    is_han: bool = False
    mark: ShownMark | None = None


class Stretch(NamedTuple):
    """Words in a marked clause, or between such clauses."""

    words: list[Word]
    clause: ShownMark | None


def remark_field(place: str, remark: str) -> str:
    return f"remark {place} {digest(remark)}"


class MarkedText:
    def __init__(self, marked: MarkedComposition, *, words: bool = True) -> None:
        """Without `words`, the text between the marks is not cut up."""
        self.marked, self._cuts_words, self._text = marked, words, marked.composition.text
        self.heading = self._text[: min([heading_end(self._text), *(mark.start for mark in marked.marks)])]
        self.remark_field = remark_field("0-0", marked.remark)

    @cached_property
    def marks(self) -> list[ShownMark]:
        """In the order in which their signs stand in the text."""
        shown, number = [], 0
        for mark in sorted(self.marked.marks, key=lambda each: (each.end, -each.start)):
            number += (is_returned := mark.stands or bool(mark.remark))
            shown.append(ShownMark(mark, number * is_returned))
        return shown

    @property
    def stretches(self) -> Iterator[Stretch]:
        inner, clauses = self._layers()
        cuts = {len(self.heading), len(self._text), *(edge for each in self.marks for edge in each.mark[:2])}
        spans = pairwise(
            sorted(
                cut
                for cut in cuts
                if not (0 < cut < len(inner) and inner[cut] is inner[cut - 1] and inner[cut])
            )
        )
        for clause, members in groupby(spans, lambda span: clauses[span[0]]):
            yield Stretch(
                [word for start, end in members for word in self._words(start, end, inner[start])], clause
            )

    def _layers(self) -> tuple[list[ShownMark | None], list[ShownMark | None]]:
        """At each character, its word's mark and its clause's. A remark may lie across several marks."""
        inner: list[ShownMark | None] = [None] * len(self._text)
        outer = inner.copy()
        for each in sorted(self.marks, key=lambda each: (not each.mark.flag, each.mark.start)):
            start, end = each.mark[:2]
            is_outer = each.mark.is_clause or any(inner[start:end])
            layer = outer if is_outer else inner
            if not any(layer[start:end]):
                layer[start:end] = [each] * (end - start)
        return inner, outer

    def _words(self, start: int, end: int, mark: ShownMark | None) -> Iterator[Word]:
        text = self._text[start:end]
        if mark or not self._cuts_words:
            yield Word(text, mark=mark)
            return
        is_han = han_flags(text)
        for first, last in word_spans(text, built_in_proofreader().lexicon):
            yield Word(text[first:last], bool(is_han[first]))
