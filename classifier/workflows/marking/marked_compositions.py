"""Compositions with their marks and the teacher's notes, and what a class has in common."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from msgspec import structs

from classifier.common.chunking import chunks
from classifier.engine.proofreading.marks import (
    Flag,
    FlagKind,
    Match,
    Proofreading,
    Strictness,
    measured,
    shown,
)
from classifier.engine.proofreading.proofreader import RawFlags
from classifier.engine.text.batch import Batch
from classifier.engine.text.normalise import normalise
from classifier.engine.text.sentences import Span
from classifier.engine.text.word_lists import keyword_spans
from classifier.formats.compositions import Composition
from classifier.workflows.marking.built_in_proofreader import built_in_proofreader
from classifier.workflows.marking.notes import WHOLE, Note, Rule

CHARACTERS_PER_SECOND = 50_000
_PART_CHARACTERS = 20_000


class Mark(NamedTuple):
    """A place that has a flag, a remark or both. A remark stays when its flag goes."""

    start: int
    end: int
    text: str
    flag: Flag | None  # as the pupil sees it, with the teacher's kind and suggestion
    found: Flag | None  # as the proofreader gave it
    dismissed: bool
    remark: str
    suggestion: str | None  # the teacher's
    is_by_rule: bool

    @property
    def stands(self) -> bool:
        """Return whether it has a flag that the teacher has not dismissed."""
        return bool(self.flag) and not self.dismissed

    @property
    def is_clause(self) -> bool:
        return bool(self.flag and self.flag.kind == "clause")

    @property
    def is_teachers(self) -> bool:
        """Return whether the teacher made the mark, or changed its kind or suggestion."""
        return self.flag is not self.found


@dataclass(frozen=True)
class MarkedComposition:
    key: int  # tells it from the others in its class; in a project, its id
    composition: Composition
    findings: RawFlags
    notes: Sequence[Note] = ()
    strictness: Strictness = "normal"
    allowed: tuple[str, ...] = ()
    rules: Sequence[Rule] = ()

    @cached_property
    def marks(self) -> list[Mark]:
        """List the marks by their starts, with a longer one before those inside it."""
        text = self.composition.text
        all_flags = {(flag.start, flag.end): flag for flag in self.findings.flags}
        shown_flags = shown(text, self.findings.flags, self.strictness, self.allowed)
        notes = {(note.start, note.end): note for note in self.notes if note.start < note.end <= len(text)}
        rules = self._rules_by_span()
        flagged = {(flag.start, flag.end) for flag in shown_flags} | set(rules)
        flagged |= {span for span, note in notes.items() if note.is_mark}
        marks = []
        for span in flagged | {span for span, note in notes.items() if note.remark}:
            found = all_flags.get(span) if span in flagged else None
            marks.append(_mark(text, notes.get(span, Note(*span)), rules.get(span), found))
        return sorted(marks, key=lambda mark: (mark.start, -mark.end))

    def _rules_by_span(self) -> dict[Span, Rule]:
        """Find the rules' words, in either script, except inside one another or an allowed word."""
        if not self.rules:
            return {}
        text = self.composition.text
        by_word = {normalise(rule.word): rule for rule in self.rules}
        starts, ends = keyword_spans(Batch([text]), tuple(by_word))
        flags: list[Flag] = []
        # A batch has a line break before its text.
        for start, end in zip((starts - 1).tolist(), (ends - 1).tolist(), strict=True):
            if not flags or flags[-1].end <= start:
                flags.append(Flag(start, end, text[start:end], "word", 1.0, "lenient"))
        return {
            (flag.start, flag.end): by_word[normalise(flag.text)]
            for flag in shown(text, flags, self.strictness, self.allowed)
        }

    @cached_property
    def result(self) -> Proofreading:
        """Measure the composition, with the teacher's own marks and without the dismissed ones."""
        flags = [mark.flag for mark in self.marks if mark.flag and mark.stands]
        return measured(self.composition.text, flags, self.findings.reason)

    @cached_property
    def slips(self) -> Counter[FlagKind]:
        """Count the slips by kind. A modern thing's name is none, nor is a clause with a slip inside it."""
        flags = [flag for flag in self.result.flags if not flag.is_modern_thing]
        starts = {flag.start for flag in flags if flag.kind != "clause"}
        return Counter(
            flag.kind
            for flag in flags
            if flag.kind != "clause" or starts.isdisjoint(range(flag.start, flag.end))
        )

    def slip_rate(self, kind: FlagKind | None = None) -> float | None:
        """Return the slips per hundred characters, of one kind or all, or None if the text is not Chinese."""
        if self.result.reason:
            return None
        count = self.slips[kind] if kind else self.slips.total()
        return 100 * count / self.result.characters

    @property
    def remark(self) -> str:
        """Return the teacher's remark on the whole composition."""
        return next((note.remark for note in self.notes if (note.start, note.end) == WHOLE), "")


def _mark(text: str, note: Note, rule: Rule | None, found: Flag | None) -> Mark:
    """Return the mark at a place. A note there outranks a rule, which outranks the proofreader."""
    words = text[note.start : note.end]
    kind, suggestion, remark = note.kind, note.suggestion, note.remark
    if rule and not note.dismissed:
        remark = remark or rule.remark
    if rule:
        kind = kind or rule.kind
        suggestion = rule.suggestion if suggestion is None else suggestion
    flag = found
    if kind and (not found or found.kind != kind or found.is_modern_thing):
        flag = Flag(note.start, note.end, words, kind, 1.0, "lenient")
    if suggestion is not None:
        flag = flag or Flag(note.start, note.end, words, "word", 1.0, "lenient")
        match = next((match for match in flag.matches if match.word == suggestion), Match(suggestion, 0, []))
        flag = structs.replace(flag, suggestions=[suggestion], matches=[match])
    return Mark(note.start, note.end, words, flag, found, note.dismissed, remark, suggestion, bool(rule))


def findings_in(texts: Iterable[str]) -> Iterator[RawFlags]:
    """Proofread the texts a part at a time, so that memory is bounded and the work can be stopped."""
    for part in chunks(texts, str, characters=_PART_CHARACTERS):
        yield from built_in_proofreader().find(part)


def mark_all(
    compositions: Sequence[Composition], strictness: Strictness, allowed: tuple[str, ...]
) -> list[MarkedComposition]:
    all_findings = findings_in(composition.text for composition in compositions)
    return [
        MarkedComposition(key, composition, findings, strictness=strictness, allowed=allowed)
        for key, (composition, findings) in enumerate(zip(compositions, all_findings, strict=True))
    ]


class Slip(NamedTuple):
    word: str
    pupils: int
    times: int
    suggestions: list[str]
    kind: FlagKind
    is_modern_thing: bool
    is_automatic: bool  # Allowing the word would take some of these marks away.


def _for_any_sentence(flag: Flag) -> list[str]:
    """Return the flag's suggestions with the commonest first, if translators' counts back them all."""
    if all(match.count for match in flag.matches):
        return [match.word for match in sorted(flag.matches, key=lambda match: -match.count)]
    return flag.suggestions


def commonest_slips(compositions: Iterable[MarkedComposition]) -> list[Slip]:
    """Return the class's slips, with those that the most pupils made first, and modern things last."""
    marks_by_slip = defaultdict[tuple[str, FlagKind], list[Mark]](list)
    pupils_by_slip = defaultdict[tuple[str, FlagKind], set[int]](set)
    for marked in compositions:
        for mark in marked.marks:
            if mark.flag and mark.stands and (mark.is_teachers or not mark.is_clause):
                slip = normalise(mark.text), mark.flag.kind
                marks_by_slip[slip].append(mark)
                pupils_by_slip[slip].add(marked.key)
    slips = []
    for slip, marks in marks_by_slip.items():
        first = marks[0].flag
        assert first
        chosen = [mark.suggestion for mark in marks if mark.suggestion is not None]
        slips.append(
            Slip(
                word=first.text,
                pupils=len(pupils_by_slip[slip]),
                times=len(marks),
                suggestions=list(dict.fromkeys(chosen or _for_any_sentence(first))),
                kind=first.kind,
                is_modern_thing=first.is_modern_thing,
                is_automatic=any(mark.is_by_rule or not mark.is_teachers for mark in marks),
            )
        )
    return sorted(slips, key=lambda slip: (slip.is_modern_thing, -slip.pupils, -slip.times))
