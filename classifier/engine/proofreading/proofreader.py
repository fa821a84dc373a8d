"""Finds the 白话 words and clauses of 文言 texts."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np

from classifier.engine.arrays import Floats, Integers, as_spans, covered
from classifier.engine.documents.pieces import SpanVerdict, classify_documents
from classifier.engine.proofreading.candidates import Candidates
from classifier.engine.proofreading.character_model import CharacterModel
from classifier.engine.proofreading.detector import Detector, Strictness
from classifier.engine.proofreading.lexicon import MAX_SUGGESTIONS, MAX_WORD_LENGTH, Lexicon
from classifier.engine.proofreading.marks import (
    LEVELS,
    Flag,
    Match,
    Proofreading,
    han_flags,
    in_order,
    measured,
    shown,
)
from classifier.engine.proofreading.names import heading_end, title_spans
from classifier.engine.proofreading.script import script_of
from classifier.engine.scoring.model import Model
from classifier.engine.text.batch import batches
from classifier.engine.text.normalise import as_text, code_points
from classifier.engine.text.sentences import Span

_VERNACULAR = "白话"
_WHOLENESS = 1.2  # above 1, so that one word beats its parts
_MIN_CLAUSE_LENGTH = 3
_NOT_CHINESE = "garbled", "other_language"


class RawFlags(NamedTuple):
    """At the highest strictness, and with no word allowed. `marks.shown` narrows them."""

    flags: list[Flag]
    reason: str | None


@dataclass(frozen=True)
class Proofreader:
    lexicon: Lexicon
    characters: CharacterModel
    detector: Detector
    model: Model  # judges the clauses, and has its say on words

    def proofread(
        self, texts: Sequence[str], strictness: Strictness = "normal", allowed: tuple[str, ...] = ()
    ) -> list[Proofreading]:
        return [
            measured(text, shown(text, flags, strictness, allowed), reason)
            for text, (flags, reason) in zip(texts, self.find(texts), strict=True)
        ]

    def find(self, texts: Sequence[str]) -> list[RawFlags]:
        bodies = [_blanked(text, [(0, heading_end(text)), *title_spans(text)]) for text in texts]
        flags: list[list[Flag]] = [[] for _ in texts]
        for owner, flag in self._word_flags(texts, bodies):
            flags[owner].append(flag)
        for owner, flag in list(self._clause_flags(texts, bodies, flags)):
            flags[owner].append(flag)
        reasons = (
            each.reason if each.reason in _NOT_CHINESE else None for each in self.model.classify(texts)
        )
        return list(map(RawFlags, map(in_order, flags), reasons))

    def _word_flags(self, texts: Sequence[str], bodies: list[str]) -> Iterator[tuple[int, Flag]]:
        first, thresholds = 0, self.detector.thresholds
        for batch in (each.without_layout() for each in batches(bodies)):
            found = Candidates(batch, self.lexicon, self.characters, self.model)
            chosen = _whole_words(
                *found.spans, self.detector.probabilities(found.evidence()), min(thresholds.values())
            )
            rows = np.array(list(chosen), np.int64)
            starts, ends = (each[rows] for each in found.spans)
            owners = np.searchsorted(batch.bounds, starts) - 1
            places = first + owners, rows, batch.offsets(starts, owners), batch.offsets(ends - 1, owners) + 1
            for owner, members in groupby(np.column_stack(places).tolist(), lambda each: each[0]):
                written = script_of(texts[owner], self.lexicon)
                for _, row, start, end in members:
                    matches = [
                        Match(written(each.word), each.count, list(map(written, each.phrases)))
                        for each in found.ranked_suggestions(row)[:MAX_SUGGESTIONS]
                    ]
                    level = next(level for level in LEVELS if chosen[row] > thresholds[level])
                    about = round(chosen[row], 4), level, [each.word for each in matches], matches
                    yield owner, Flag(start, end, texts[owner][start:end], "word", *about)
            first += batch.size

    def _clause_flags(
        self, texts: Sequence[str], bodies: list[str], words: list[list[Flag]]
    ) -> Iterator[tuple[int, Flag]]:
        """A clause that is 白话 by one word alone is not wholly so, and gets only that word's mark."""
        marked = [owner for owner, its in enumerate(words) if its]
        if not marked:
            return
        document = classify_documents(
            self.model, [bodies[each] for each in marked], unit="clause", neighbours=True
        )
        clauses = [
            (owner, clause, _inside(words[owner], clause))
            for owner, clause in zip(
                np.repeat(marked, document.sizes).tolist(), document.verdicts(), strict=True
            )
            if clause.label == _VERNACULAR
            and clause.decided
            and han_flags(clause.text).sum() >= _MIN_CLAUSE_LENGTH
        ]
        rests = self.model.classify([_without_surest(clause, inside) for _, clause, inside in clauses])
        for (owner, clause, inside), rest in zip(clauses, rests, strict=True):
            is_mostly_marked = 2 * sum(len(each.text) for each in inside) > han_flags(clause.text).sum()
            if (rest.label == _VERNACULAR and (rest.decided or len(inside) != 1)) or (
                is_mostly_marked and inside[1:]
            ):
                text, probability = texts[owner][clause.start : clause.end], clause.probabilities[_VERNACULAR]
                yield owner, Flag(clause.start, clause.end, text, "clause", round(probability, 4), LEVELS[0])


def _blanked(text: str, spans: list[Span]) -> str:
    """With commas in these places, except for the line ends. Spaces could be taken for layout."""
    if all(start == end for start, end in spans):
        return text
    points = code_points(text)
    return as_text(np.where(covered(*as_spans(spans), len(text)) & (points > ord(" ")), ord("，"), points))


def _inside(words: list[Flag], clause: SpanVerdict) -> list[Flag]:
    first, last = (
        bisect_left(words, edge, key=lambda each: each.start) for edge in (clause.start, clause.end)
    )
    return words[first:last]


def _without_surest(clause: SpanVerdict, words: list[Flag]) -> str:
    surest = sorted(words, key=lambda each: each.probability)[-1:]
    return _blanked(
        clause.text,
        [(each.start - clause.start, min(each.end, clause.end) - clause.start) for each in surest],
    )


def _whole_words(starts: Integers, ends: Integers, probabilities: Floats, least: float) -> dict[int, float]:
    """The best rows that do not overlap, in order. Each is as sure as the surest word within it."""
    likely = np.flatnonzero(probabilities > least)
    rows = likely[np.argsort(ends[likely], kind="stable")].tolist()
    spans = list(zip(starts[rows].tolist(), ends[rows].tolist(), strict=True))
    sure, stops = dict(zip(spans, probabilities[rows].tolist(), strict=True)), [end for _, end in spans]
    totals = [0.0]  # the best for the first n rows
    for start, end in spans:
        with_it = totals[bisect_right(stops, start)] + sure[start, end] * (end - start) ** _WHOLENESS
        totals.append(max(totals[-1], with_it))
    chosen, place = [], len(rows)
    while place:
        if totals[place] == totals[place - 1]:
            place -= 1
            continue
        start, end = spans[place - 1]
        parts = ((a, b) for a in range(start, end) for b in range(a + 1, min(a + MAX_WORD_LENGTH, end) + 1))
        chosen.append((rows[place - 1], max(sure.get(part, 0) for part in parts)))
        place = bisect_right(stops, start)
    return dict(reversed(chosen))
