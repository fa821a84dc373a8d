"""Classifies a long text piece by piece. A piece is a sentence, a clause or a window."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np

from classifier.engine.arrays import Flags, Floats, Integers, as_spans
from classifier.engine.documents.hmm import smoothed, smoothed_with_fitted_transitions
from classifier.engine.documents.windows import window_cuts
from classifier.engine.scoring.model import Model, Predictions, Verdict
from classifier.engine.scoring.recipe import Rule
from classifier.engine.scoring.rules import TEXT_RULES, Outcome, apply_rule
from classifier.engine.text import sentences
from classifier.engine.text.sentences import LINE_END, Span
from classifier.errors import InputError, gettext_noop

Unit = Literal["sentence", "clause"]

MAX_CELLS = 2**22  # pieces × classes
_SWITCH_AT_A_QUOTATION = 0.05


class SpanVerdict(Verdict, kw_only=True, omit_defaults=True, gc=False):
    start: int
    end: int
    text: str
    own_label: str | None = None  # what it would be alone, where its neighbours changed that


@dataclass(frozen=True)
class Document:
    model: Model
    text: str
    starts: Integers
    ends: Integers
    alone: Predictions
    predictions: Predictions  # with the neighbours, if they were asked

    @property
    def paragraphs(self) -> Integers:
        """The number of each piece's paragraph, from 0."""
        return np.cumsum(_opens_line(self.text, self.starts)) - 1

    def verdicts(self) -> list[SpanVerdict]:
        own, labels = self.alone.favoured, np.array([*self.model.labels, None], object)
        own_labels = labels[np.where(own == self.predictions.favoured, -1, own)]
        columns = self.model.verdicts(self.predictions), self.starts.tolist(), self.ends.tolist(), own_labels
        return [
            SpanVerdict(
                *(verdict.label, verdict.decided, verdict.probabilities, verdict.reason, verdict.calibrated),
                start=start,
                end=end,
                text=self.text[start:end],
                own_label=own_label,
            )
            for verdict, start, end, own_label in zip(*columns, strict=True)
        ]

    def text_of(self, column: int) -> str:
        """One class's pieces, undecided ones too. A piece with no evidence goes with its neighbour."""
        favoured = self.predictions.favoured
        known = np.flatnonzero(favoured >= 0)
        if not len(known):
            return ""
        nearest = known[np.maximum(np.searchsorted(known, np.arange(len(favoured)), "right") - 1, 0)]
        edges = np.diff(favoured[nearest] == column, prepend=False, append=False).nonzero()[0]
        runs = zip(self.starts[edges[::2]].tolist(), self.ends[edges[1::2] - 1].tolist(), strict=True)
        return "".join(LINE_END.sub("\n", self.text[start:end]) + "\n" for start, end in runs)


def piece_rule(model: Model) -> Rule:
    """The top-k rule and the vote are about whole texts, so their models' pieces go by probability."""
    return Rule() if model.recipe.rule.name in TEXT_RULES else model.recipe.rule


def classify_document(
    model: Model, text: str, *, unit: Unit = "sentence", neighbours: bool = True
) -> Document:
    spans = sentences.clauses(text) if unit == "clause" else sentences.sentences(text)
    cuts = window_cuts(model, text, at_changes=neighbours)
    cuts += _quotation_cuts(model, text, spans) if unit == "sentence" else []
    spans = sentences.recut(text, spans, cuts) if cuts else spans
    starts, ends = as_spans(spans)
    alone = predictions = _predict(model, text, spans)
    if neighbours and len(spans) > 1:
        informed = smoothed_with_fitted_transitions(_informative(alone), _opens_line(text, starts))
        predictions = _decided_again(alone, informed, piece_rule(model))
    return Document(model, text, starts, ends, alone, predictions)


def _predict(model: Model, text: str, spans: list[Span]) -> Predictions:
    if len(spans) * len(model.labels) > MAX_CELLS:
        raise InputError(
            gettext_noop("A model with so many classes can judge at most %(limit)s pieces. Split the text."),
            limit=f"{MAX_CELLS // len(model.labels):,}",
        )
    return model.predict([text[start:end] for start, end in spans], rule=piece_rule(model))


def _informative(predictions: Predictions) -> Floats:
    return np.where(predictions.favoured[:, None] < 0, 1, predictions.probabilities)


def _decided_again(alone: Predictions, probabilities: Floats, rule: Rule) -> Predictions:
    favoured, outcomes = apply_rule(rule, np.log2(probabilities), probabilities)
    # Neighbours can tip evidence, but cannot stand in for it.
    stands = np.isin(alone.outcomes, (Outcome.NO_EVIDENCE, Outcome.SCRAMBLED, Outcome.IMPOSSIBLE))
    return Predictions(
        alone.scores,
        np.where(alone.favoured[:, None] < 0, alone.probabilities, probabilities),
        np.where(alone.favoured < 0, -1, favoured),
        np.where(stands, alone.outcomes, outcomes),
    )


def _quotation_cuts(model: Model, text: str, whole_sentences: list[Span]) -> list[int]:
    """A quotation is set apart only where it is clearly of another class than the words around it."""
    openings, parts = {start for start, _ in whole_sentences}, sentences.quoted_parts(text)
    is_inner = np.array([start not in openings for start, _ in parts], bool)
    if not is_inner.any():
        return []
    chosen = np.flatnonzero(is_inner | np.append(is_inner[1:], False))
    spans = [parts[place] for place in chosen.tolist()]
    switch = np.where(is_inner[chosen], _SWITCH_AT_A_QUOTATION, 1 - 1 / len(model.labels))
    classes = smoothed(_informative(_predict(model, text, spans)), switch).argmax(axis=1)
    return [
        start for (start, _), pair in zip(spans[1:], pairwise(classes), strict=True) if pair[0] != pair[1]
    ]


def _opens_line(text: str, starts: Integers) -> Flags:
    line_ends = np.array([match.start() for match in LINE_END.finditer(text)], np.int64)
    return np.diff(np.searchsorted(line_ends, starts), prepend=-1) > 0
