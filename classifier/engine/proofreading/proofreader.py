"""Finds the slips and 白话 clauses of 文言 texts."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from msgspec import structs

from classifier.common.checkpoints import checkpoint
from classifier.common.chunking import chunks
from classifier.engine.arrays import as_spans, covered
from classifier.engine.documents.pieces import SpanVerdict, classify_documents
from classifier.engine.proofreading.lexicon import ClassicalWord, Lexicon
from classifier.engine.proofreading.marks import (
    LEVELS,
    Flag,
    Match,
    Proofreading,
    Strictness,
    han_flags,
    in_order,
    measured,
    shown,
)
from classifier.engine.proofreading.names import heading_end, title_spans
from classifier.engine.proofreading.plain_text import plain_text
from classifier.engine.proofreading.script import script_of
from classifier.engine.proofreading.slips import THRESHOLDS, SlipFinder
from classifier.engine.proofreading.suggestions import suggestions_for
from classifier.engine.scoring.model import Model
from classifier.engine.text.normalise import as_text, code_points
from classifier.engine.text.sentences import Span, sentences

# A longer text is read in parts, each with its own rate of slips, so that memory stays bounded.
PART_CHARACTERS = 10_000
_BATCH_CHARACTERS = 50_000
_UNREAD_WORD = "0"  # To the tagger a title is a word. As a pause, it would make 《论语》之言 begin with 之.
_VERNACULAR = "白话"
_MIN_CLAUSE_LENGTH = 3
_NOT_CHINESE = "garbled", "other_language"


class RawFlags(NamedTuple):
    """A text's flags at the highest strictness, and with no word allowed. `marks.shown` narrows them."""

    flags: list[Flag]
    reason: str | None


class _Part(NamedTuple):
    owner: int  # the number of its text
    start: int  # in that text
    text: str
    unchecked: list[Span]  # the heading, and the titles of works


@dataclass(frozen=True)
class Proofreader:
    finder: SlipFinder
    model: Model  # judges the clauses

    @property
    def lexicon(self) -> Lexicon:
        return self.finder.lexicon

    def proofread(
        self, texts: Sequence[str], strictness: Strictness = "normal", allowed: tuple[str, ...] = ()
    ) -> list[Proofreading]:
        return [
            measured(text, shown(text, flags, strictness, allowed), reason)
            for text, (flags, reason) in zip(texts, self.find(texts), strict=True)
        ]

    def find(self, texts: Sequence[str]) -> list[RawFlags]:
        """Return all that could be flagged in each text. Headings and the titles of works are not checked."""
        flags: list[list[Flag]] = [[] for _ in texts]
        for parts in chunks(_parts(texts), attrgetter("text"), characters=_BATCH_CHARACTERS):
            slips = [list(self._slip_flags(part)) for part in parts]
            for part, part_flags in zip(parts, slips, strict=True):
                flags[part.owner] += (_moved(flag, part.start) for flag in part_flags)
            for part, flag in self._clause_flags(parts, slips):
                flags[part.owner].append(_moved(flag, part.start))
        verdicts = self.model.classify([text[:PART_CHARACTERS] for text in texts])
        return [
            RawFlags(in_order(text_flags), verdict.reason if verdict.reason in _NOT_CHINESE else None)
            for text_flags, verdict in zip(flags, verdicts, strict=True)
        ]

    def _slip_flags(self, part: _Part) -> Iterator[Flag]:
        """Yield the flags of the part's words, particles and patterns, in order."""
        checkpoint()
        plain = plain_text(_blanked(part.text, part.unchecked, _UNREAD_WORD))
        slips = self.finder.find(plain.text)
        if not slips:
            return
        in_script = script_of(part.text, self.lexicon)
        for suspect, probability in slips:
            if not suspect.suggestions:
                word = plain.text[suspect.start : suspect.end]
                suggestions = suggestions_for(word, self.lexicon, self.finder.everyday)
            else:
                suggestions = [ClassicalWord(word, count=0) for word in suspect.suggestions]
            matches = [
                Match(in_script(suggestion.word), suggestion.count, list(map(in_script, suggestion.phrases)))
                for suggestion in suggestions
            ]
            start, end = int(plain.offsets[suspect.start]), int(plain.offsets[suspect.end - 1]) + 1
            yield Flag(
                start=start,
                end=end,
                text=part.text[start:end],
                kind=suspect.kind,
                probability=round(probability, 4),
                strictness=next((level for level in LEVELS if probability > THRESHOLDS[level]), LEVELS[-1]),
                suggestions=[match.word for match in matches],
                matches=matches,
                cause=suspect.cause,
            )

    def _clause_flags(self, parts: list[_Part], words: list[list[Flag]]) -> Iterator[tuple[_Part, Flag]]:
        """Yield each clause that is wholly 白话, with its part. `words` has each part's other flags.

        A clause that is 白话 by one word alone is not wholly so, and gets only that word's mark.
        """
        marked = [owner for owner, flags in enumerate(words) if flags]
        if not marked:
            return
        document = classify_documents(
            self.model,
            [_blanked(parts[owner].text, parts[owner].unchecked) for owner in marked],
            unit="clause",
            neighbours=True,
        )
        owners = np.repeat(marked, document.sizes).tolist()
        clauses = [
            (owner, clause, _inside(words[owner], clause))
            for owner, clause in zip(owners, document.verdicts(), strict=True)
            if clause.label == _VERNACULAR
            and clause.decided
            and han_flags(clause.text).sum() >= _MIN_CLAUSE_LENGTH
        ]
        rests = self.model.classify([_without_surest(clause, inside) for _, clause, inside in clauses])
        for (owner, clause, inside), rest in zip(clauses, rests, strict=True):
            slips = [word for word in inside if word.is_slip]
            rest_is_vernacular = rest.label == _VERNACULAR and (rest.decided or len(slips) != 1)
            is_mostly_marked = sum(len(word.text) for word in slips) > han_flags(clause.text).sum() / 2
            if rest_is_vernacular or (is_mostly_marked and len(slips) > 1):
                text = parts[owner].text[clause.start : clause.end]
                probability = round(clause.probabilities[_VERNACULAR], 4)
                yield parts[owner], Flag(clause.start, clause.end, text, "clause", probability, LEVELS[0])


def _parts(texts: Sequence[str]) -> Iterator[_Part]:
    """Cut the texts into parts, at the start of a sentence where there is one."""
    for owner, text in enumerate(texts):
        heading = heading_end(text)
        start = 0
        while start < len(text):
            part = text[start : start + PART_CHARACTERS]
            if start + len(part) < len(text):
                last_sentence = max((first for first, _ in sentences(part)), default=0)
                part = part[: last_sentence or len(part)]
            unchecked = [(0, min(max(heading - start, 0), len(part))), *title_spans(part)]
            yield _Part(owner, start, part, unchecked)
            start += len(part)


def _moved(flag: Flag, shift: int) -> Flag:
    return structs.replace(flag, start=flag.start + shift, end=flag.end + shift) if shift else flag


def _blanked(text: str, spans: list[Span], blank: str = "，") -> str:
    """Return the text with the blank in these spans, but for line ends. Spaces could pass for layout."""
    if all(start == end for start, end in spans):
        return text
    points = code_points(text)
    return as_text(np.where(covered(*as_spans(spans), len(text)) & (points > ord(" ")), ord(blank), points))


def _inside(words: list[Flag], clause: SpanVerdict) -> list[Flag]:
    """Return the flagged words that start in the clause."""
    first = bisect_left(words, clause.start, key=attrgetter("start"))
    stop = bisect_left(words, clause.end, key=attrgetter("start"))
    return words[first:stop]


def _without_surest(clause: SpanVerdict, words: list[Flag]) -> str:
    """Return the clause's text with the surest of its slips blanked, and the names of modern things."""
    blanks = [word for word in words if word.is_modern_thing]
    slips = [word for word in words if word.is_slip]
    if slips:
        blanks.append(max(reversed(slips), key=attrgetter("probability")))  # the last, if several are as sure
    spans = [(word.start - clause.start, min(word.end, clause.end) - clause.start) for word in blanks]
    return _blanked(clause.text, spans)
