"""Finds the 白话 words and clauses of 文言 texts."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter, itemgetter
from typing import NamedTuple

import numpy as np

from classifier.engine.arrays import Floats, Integers, as_spans, covered
from classifier.engine.documents.pieces import SpanVerdict, classify_documents
from classifier.engine.proofreading.candidates import Candidates
from classifier.engine.proofreading.character_model import CharacterModel
from classifier.engine.proofreading.detector import Detector
from classifier.engine.proofreading.lexicon import MAX_SUGGESTIONS, MAX_WORD_LENGTH, Lexicon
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
    """A text's flags at the highest strictness, and with no word allowed. `marks.shown` narrows them."""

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
        """Return all that could be flagged in each text. Headings and the titles of works are not checked."""
        bodies = [_blanked(text, [(0, heading_end(text)), *title_spans(text)]) for text in texts]
        flags: list[list[Flag]] = [[] for _ in texts]
        for owner, flag in self._word_flags(texts, bodies):
            flags[owner].append(flag)
        clause_flags = list(self._clause_flags(texts, bodies, flags))
        for owner, flag in clause_flags:
            flags[owner].append(flag)
        return [
            RawFlags(in_order(text_flags), verdict.reason if verdict.reason in _NOT_CHINESE else None)
            for text_flags, verdict in zip(flags, self.model.classify(texts), strict=True)
        ]

    def _word_flags(self, texts: Sequence[str], bodies: list[str]) -> Iterator[tuple[int, Flag]]:
        """Yield each flagged word, with the number of its text."""
        thresholds = self.detector.thresholds
        first_text = 0
        for laid_out in batches(bodies):
            batch = laid_out.without_layout()
            candidates = Candidates(batch, self.lexicon, self.characters, self.model)
            starts, ends = candidates.spans
            probabilities = self.detector.probabilities(candidates.evidence())
            chosen = _whole_words(starts, ends, probabilities, min(thresholds.values()))
            rows = np.array(list(chosen), np.int64)
            owners = np.searchsorted(batch.bounds, starts[rows]) - 1
            text_starts = batch.offsets(starts[rows], owners)
            text_ends = batch.offsets(ends[rows] - 1, owners) + 1
            places = np.column_stack([first_text + owners, rows, text_starts, text_ends]).tolist()
            for owner, in_text in groupby(places, itemgetter(0)):
                in_script = script_of(texts[owner], self.lexicon)
                for _, row, start, end in in_text:
                    matches = [
                        Match(
                            in_script(suggestion.word),
                            suggestion.count,
                            list(map(in_script, suggestion.phrases)),
                        )
                        for suggestion in candidates.ranked_suggestions(row)[:MAX_SUGGESTIONS]
                    ]
                    flag = Flag(
                        start=start,
                        end=end,
                        text=texts[owner][start:end],
                        kind="word",
                        probability=round(chosen[row], 4),
                        strictness=next(level for level in LEVELS if chosen[row] > thresholds[level]),
                        suggestions=[match.word for match in matches],
                        matches=matches,
                    )
                    yield owner, flag
            first_text += batch.size

    def _clause_flags(
        self, texts: Sequence[str], bodies: list[str], words: list[list[Flag]]
    ) -> Iterator[tuple[int, Flag]]:
        """Yield each clause that is wholly 白话, with the number of its text.

        A clause that is 白话 by one word alone is not wholly so, and gets only that word's mark.
        """
        marked = [owner for owner, flags in enumerate(words) if flags]
        if not marked:
            return
        document = classify_documents(
            self.model, [bodies[owner] for owner in marked], unit="clause", neighbours=True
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
            rest_is_vernacular = rest.label == _VERNACULAR and (rest.decided or len(inside) != 1)
            is_mostly_marked = sum(len(word.text) for word in inside) > han_flags(clause.text).sum() / 2
            if rest_is_vernacular or (is_mostly_marked and len(inside) > 1):
                text = texts[owner][clause.start : clause.end]
                probability = round(clause.probabilities[_VERNACULAR], 4)
                yield owner, Flag(clause.start, clause.end, text, "clause", probability, LEVELS[0])


def _blanked(text: str, spans: list[Span]) -> str:
    """Return the text with commas in these spans, except for line ends. Spaces could be taken for layout."""
    if all(start == end for start, end in spans):
        return text
    points = code_points(text)
    return as_text(np.where(covered(*as_spans(spans), len(text)) & (points > ord(" ")), ord("，"), points))


def _inside(words: list[Flag], clause: SpanVerdict) -> list[Flag]:
    """Return the flagged words that start in the clause."""
    first = bisect_left(words, clause.start, key=attrgetter("start"))
    stop = bisect_left(words, clause.end, key=attrgetter("start"))
    return words[first:stop]


def _without_surest(clause: SpanVerdict, words: list[Flag]) -> str:
    """Return the clause's text with the surest of its flagged words blanked."""
    if not words:
        return clause.text
    surest = max(reversed(words), key=attrgetter("probability"))  # the last, if several are as sure
    return _blanked(clause.text, [(surest.start - clause.start, min(surest.end, clause.end) - clause.start)])


def _whole_words(starts: Integers, ends: Integers, probabilities: Floats, least: float) -> dict[int, float]:
    """Choose the best candidates that do not overlap, by weighted interval scheduling.

    The result maps their rows, in the text's order, to the probability of the surest word within each.
    """
    likely = np.flatnonzero(probabilities > least)
    rows = likely[np.argsort(ends[likely], kind="stable")].tolist()
    spans = list(zip(starts[rows].tolist(), ends[rows].tolist(), strict=True))
    probability_of = dict(zip(spans, probabilities[rows].tolist(), strict=True))
    stops = [end for _, end in spans]
    totals = [0.0]  # the best for the first n rows
    for start, end in spans:
        with_it = (
            totals[bisect_right(stops, start)] + probability_of[start, end] * (end - start) ** _WHOLENESS
        )
        totals.append(max(totals[-1], with_it))
    chosen = []
    place = len(rows)
    while place:
        if totals[place] == totals[place - 1]:
            place -= 1
            continue
        start, end = spans[place - 1]
        parts = (
            (first, stop)
            for first in range(start, end)
            for stop in range(first + 1, min(first + MAX_WORD_LENGTH, end) + 1)
        )
        chosen.append((rows[place - 1], max(probability_of.get(part, 0) for part in parts)))
        place = bisect_right(stops, start)
    return dict(reversed(chosen))
