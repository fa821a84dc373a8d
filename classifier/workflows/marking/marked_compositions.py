"""Compositions with their marks and the teacher's notes, and what a class has in common."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from classifier.engine.proofreading.detector import Strictness
from classifier.engine.proofreading.marks import Flag, Proofreading, measured, shown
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
        """By their starts, with a clause before the words in it."""
        text = self.composition.text
        flags = {
            (each.start, each.end): each
            for each in shown(text, self.findings.flags, self.strictness, self.allowed)
        }
        notes = {(each.start, each.end): each for each in self.notes if each.start < each.end <= len(text)}
        spans = sorted(
            {*flags, *(span for span, note in notes.items() if note.remark)}, key=lambda s: (s[0], -s[1])
        )
        return [
            Mark(*span, text[slice(*span)], flags.get(span), note.dismissed, note.remark)
            for span in spans
            for note in [notes.get(span, Note(*span))]
        ]

    @cached_property
    def result(self) -> Proofreading:
        """Without what was dismissed."""
        flags = [mark.flag for mark in self.marks if mark.flag and mark.stands]
        return measured(self.composition.text, flags, self.findings.reason)

    @property
    def remark(self) -> str:
        return next((each.remark for each in self.notes if (each.start, each.end) == WHOLE), "")


def mark_all(
    compositions: Sequence[Composition], strictness: Strictness, allowed: tuple[str, ...]
) -> list[MarkedComposition]:
    findings = built_in_proofreader().find([each.text for each in compositions])
    return [
        MarkedComposition(key, each, found, (), strictness, allowed)
        for key, (each, found) in enumerate(zip(compositions, findings, strict=True))
    ]


class Slip(NamedTuple):
    word: str
    pupils: int
    times: int
    suggestions: list[str]


def commonest_slips(compositions: Iterable[MarkedComposition]) -> list[Slip]:
    """Those that the most pupils made come first."""
    found = defaultdict(list)
    for each in compositions:
        for flag in each.result.flags:
            if flag.kind == "word":
                found[normalise(flag.text)].append((each.key, flag))
    slips = (
        Slip(first.text, len({key for key, _ in its}), len(its), [each.word for each in by_count])
        for its in found.values()
        for first in [its[0][1]]
        for by_count in [sorted(first.matches, key=lambda each: -each.count)]
    )
    return sorted(slips, key=lambda each: (-each.pupils, -each.times))
