"""Compositions with their marks and the teacher's notes, and what a class has in common."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from classifier.engine.proofreading.marks import Flag, Proofreading, Strictness, measured, shown
from classifier.engine.proofreading.proofreader import RawFlags
from classifier.engine.text.normalise import normalise
from classifier.formats.compositions import Composition
from classifier.workflows.marking.built_in_proofreader import built_in_proofreader
from classifier.workflows.marking.notes import WHOLE, Note


class Mark(NamedTuple):
    """A place that has a flag, a remark or both. A remark stays when its flag goes."""

    start: int
    end: int
    text: str
    flag: Flag | None
    dismissed: bool
    remark: str

    @property
    def stands(self) -> bool:
        """Return whether it has a flag that the teacher has not dismissed."""
        return bool(self.flag) and not self.dismissed

    @property
    def is_clause(self) -> bool:
        return bool(self.flag and self.flag.kind == "clause")


@dataclass(frozen=True)
class MarkedComposition:
    key: int  # its id in a project, or else its place in the class
    composition: Composition
    findings: RawFlags
    notes: Sequence[Note] = ()
    strictness: Strictness = "normal"
    allowed: tuple[str, ...] = ()

    @cached_property
    def marks(self) -> list[Mark]:
        """List the marks by their starts, with a clause before the words in it."""
        text = self.composition.text
        shown_flags = shown(text, self.findings.flags, self.strictness, self.allowed)
        flags = {(flag.start, flag.end): flag for flag in shown_flags}
        notes = {(note.start, note.end): note for note in self.notes if note.start < note.end <= len(text)}
        spans = set(flags) | {span for span, note in notes.items() if note.remark}
        marks = []
        for start, end in spans:
            note = notes.get((start, end), Note(start, end))
            marks.append(
                Mark(start, end, text[start:end], flags.get((start, end)), note.dismissed, note.remark)
            )
        return sorted(marks, key=lambda mark: (mark.start, -mark.end))

    @cached_property
    def result(self) -> Proofreading:
        """Measure the composition, without the flags that the teacher dismissed."""
        flags = [mark.flag for mark in self.marks if mark.flag and mark.stands]
        return measured(self.composition.text, flags, self.findings.reason)

    @property
    def remark(self) -> str:
        """Return the teacher's remark on the whole composition."""
        return next((note.remark for note in self.notes if (note.start, note.end) == WHOLE), "")


def mark_all(
    compositions: Sequence[Composition], strictness: Strictness, allowed: tuple[str, ...]
) -> list[MarkedComposition]:
    all_findings = built_in_proofreader().find([composition.text for composition in compositions])
    return [
        MarkedComposition(key, composition, findings, strictness=strictness, allowed=allowed)
        for key, (composition, findings) in enumerate(zip(compositions, all_findings, strict=True))
    ]


class Slip(NamedTuple):
    word: str
    pupils: int
    times: int
    suggestions: list[str]


def commonest_slips(compositions: Iterable[MarkedComposition]) -> list[Slip]:
    """Return the class's slips, with those that the most pupils made first."""
    flags_by_word = defaultdict[str, list[Flag]](list)
    pupils_by_word = defaultdict[str, set[int]](set)
    for marked in compositions:
        for flag in marked.result.flags:
            if flag.kind == "word":
                word = normalise(flag.text)
                flags_by_word[word].append(flag)
                pupils_by_word[word].add(marked.key)
    slips = []
    for word, flags in flags_by_word.items():
        matches = sorted(flags[0].matches, key=lambda match: -match.count)
        suggestions = [match.word for match in matches]
        slips.append(Slip(flags[0].text, len(pupils_by_word[word]), len(flags), suggestions))
    return sorted(slips, key=lambda slip: (-slip.pupils, -slip.times))
