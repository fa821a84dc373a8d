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
        """Lay the composition out. Without `words`, the text between the marks is not cut into words."""
        self.marked = marked
        self._cuts_words = words
        self._text = marked.composition.text
        body_start = min([heading_end(self._text), *(mark.start for mark in marked.marks)])
        self.heading = self._text[:body_start]
        self.remark_field = remark_field("0-0", marked.remark)

    @cached_property
    def marks(self) -> list[ShownMark]:
        """Return the marks in the order in which their signs stand in the text."""
        shown = []
        returned_count = 0
        for mark in sorted(self.marked.marks, key=lambda mark: (mark.end, -mark.start)):
            if mark.stands or mark.remark:
                returned_count += 1
                shown.append(ShownMark(mark, returned_count))
            else:
                shown.append(ShownMark(mark, 0))
        return shown

    @property
    def stretches(self) -> Iterator[Stretch]:
        word_marks, clause_marks = self._layers()

        def is_inside_a_word(cut: int) -> bool:
            if not 0 < cut < len(word_marks):
                return False
            return word_marks[cut] is not None and word_marks[cut] is word_marks[cut - 1]

        def clause_of(span: tuple[int, int]) -> ShownMark | None:
            start, _end = span
            return clause_marks[start]

        cuts = {len(self.heading), len(self._text)}
        for mark in self.marked.marks:
            cuts.update((mark.start, mark.end))
        spans = pairwise(sorted(cut for cut in cuts if not is_inside_a_word(cut)))
        for clause, members in groupby(spans, clause_of):
            words = [word for start, end in members for word in self._words(start, end, word_marks[start])]
            yield Stretch(words, clause)

    def _layers(self) -> tuple[list[ShownMark | None], list[ShownMark | None]]:
        """Return each character's word mark and clause mark. A remark across marks counts as a clause's."""
        word_marks: list[ShownMark | None] = [None] * len(self._text)
        clause_marks = word_marks.copy()
        for shown in sorted(self.marks, key=lambda shown: (not shown.mark.flag, shown.mark.start)):
            start, end = shown.mark.start, shown.mark.end
            is_outer = shown.mark.is_clause or any(word_marks[start:end])
            layer = clause_marks if is_outer else word_marks
            if not any(layer[start:end]):
                layer[start:end] = [shown] * (end - start)
        return word_marks, clause_marks

    def _words(self, start: int, end: int, mark: ShownMark | None) -> Iterator[Word]:
        text = self._text[start:end]
        if mark or not self._cuts_words:
            yield Word(text, mark=mark)
            return
        is_han = han_flags(text)
        for first, last in word_spans(text, built_in_proofreader().lexicon):
            yield Word(text[first:last], bool(is_han[first]))
