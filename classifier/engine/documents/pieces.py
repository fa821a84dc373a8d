"""Classifies a long text piece by piece. A piece is a sentence, a clause or a window."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np

from classifier.common.checkpoints import checkpoint
from classifier.common.errors import InputError
from classifier.common.messages import ModelMessage
from classifier.engine.arrays import Flags, Floats, Integers, as_spans, covered
from classifier.engine.documents.hmm import smoothed, smoothed_with_fitted_transitions
from classifier.engine.documents.windows import window_cuts
from classifier.engine.scoring.model import Model, Predictions, Verdict
from classifier.engine.scoring.recipe import Rule
from classifier.engine.scoring.rules import REFUSALS, TEXT_RULES, Outcome, apply_rule
from classifier.engine.text import sentences
from classifier.engine.text.layout import without_layout
from classifier.engine.text.normalise import Kind, character_tables, code_points
from classifier.engine.text.sentences import LINE_END, Span
from classifier.structure.headings import heading_text
from classifier.structure.wrapping import Unwrapped

Unit = Literal["sentence", "clause"]

MAX_CELLS = 2**22  # pieces × classes
_SWITCH_AT_A_QUOTATION = 0.05


class TooManyPiecesError(InputError):
    pass


class SpanVerdict(Verdict, kw_only=True, omit_defaults=True, gc=False):
    start: int
    end: int
    text: str
    own_label: str | None = None  # what it would be alone, where its neighbours changed that


@dataclass(frozen=True)
class Document:
    """Its pieces' places are in `text`, which has no hard wraps. Verdicts give them in the user's texts."""

    model: Model
    original: str
    unwrapped: Unwrapped
    starts: Integers
    ends: Integers
    alone: Predictions
    predictions: Predictions  # with the neighbours, if they were asked
    bounds: Integers  # where each of the texts that it was made from starts, and one past the end

    @property
    def text(self) -> str:
        return self.unwrapped.text

    @property
    def paragraphs(self) -> Integers:
        """The number of each piece's paragraph, from 0."""
        return np.cumsum(_opens_line(self.text, self.starts)) - 1

    @property
    def sizes(self) -> list[int]:
        return _sizes(self.starts, self.bounds).tolist()

    def characters(self) -> Integers:
        """In each piece, without white space. Shares are of these."""
        running = np.append(0, np.cumsum(character_tables()[1].take(code_points(self.text)) != Kind.SPACE))
        return running[self.ends] - running[self.starts]

    def verdicts(self, part: slice = slice(None), *, top: int | None = None) -> list[SpanVerdict]:
        """A piece's offsets count from the start of its own text."""
        predictions, own = self.predictions.part(part), self.alone.favoured[part]
        labels, starts = np.array([*self.model.labels, None], object), self.starts[part]
        bases = self.bounds[np.searchsorted(self.bounds, starts, "right") - 1]
        columns = (
            self.model.verdicts(predictions, top=top),
            map(self.unwrapped.original_start, starts.tolist()),
            map(self.unwrapped.original_end, self.ends[part].tolist()),
            map(self.unwrapped.original_start, bases.tolist()),
            labels[np.where(own == predictions.favoured, -1, own)],
        )
        return [
            SpanVerdict(
                *(verdict.label, verdict.decided, verdict.probabilities, verdict.reason, verdict.calibrated),
                start=start - base,
                end=end - base,
                text=self.original[start:end],
                own_label=own_label,
            )
            for verdict, start, end, base, own_label in zip(*columns, strict=True)
        ]

    def text_of(self, column: int, headings: Collection[str] = ()) -> str:
        """One class's pieces, undecided ones too, and the lines that are `headings`.

        A piece with no evidence goes with its neighbour.
        """
        favoured = self.predictions.favoured
        known = np.flatnonzero(favoured >= 0)
        if not len(known):
            return ""
        nearest = known[np.maximum(np.searchsorted(known, np.arange(len(favoured)), "right") - 1, 0)]
        lines = re.finditer(r"[^\r\n]+", self.text) if headings else ()
        spans = as_spans([line.span() for line in lines if heading_text(line[0]) in headings])
        is_heading = covered(*spans, len(self.text))[self.starts]
        edges = np.diff((favoured[nearest] == column) | is_heading, prepend=False, append=False).nonzero()[0]
        runs = zip(self.starts[edges[::2]].tolist(), self.ends[edges[1::2] - 1].tolist(), strict=True)
        return "".join(LINE_END.sub("\n", self.text[start:end]) + "\n" for start, end in runs)


def piece_rule(model: Model) -> Rule:
    """The top-k rule and the vote are about whole texts, so their models' pieces go by probability."""
    return Rule() if model.recipe.rule.name in TEXT_RULES else model.recipe.rule


def classify_document(
    model: Model, text: str, *, unit: Unit = "sentence", neighbours: bool = True
) -> Document:
    return classify_documents(model, [text], unit=unit, neighbours=neighbours)


def classify_documents(model: Model, texts: Sequence[str], *, unit: Unit, neighbours: bool) -> Document:
    """As one document with a line break between the texts, across which no piece informs another."""
    unwrapped = Unwrapped(texts)
    text, bounds = unwrapped.text, np.array(unwrapped.bounds)
    bare, offsets = without_layout(text) if model.recipe.features.ignore_layout else (text, bounds)
    if len(bare) == len(text):
        spans = _cut(model, text, bounds, unit, at_changes=neighbours)
    else:
        spans = _cut(
            model, bare, np.searchsorted(np.append(offsets, len(text)), bounds), unit, at_changes=neighbours
        )
        line_ends = [match.end() for match in LINE_END.finditer(text)]
        spans = sentences.recut(text, [], [*offsets[as_spans(spans)[0]].tolist(), *line_ends])
    starts, ends = as_spans(spans)
    alone = predictions = _predict(model, text, spans)
    sizes = _sizes(starts, bounds)
    if neighbours and sizes.max(initial=0) > 1:
        informed = smoothed_with_fitted_transitions(_informative(alone), _opens_line(text, starts), sizes)
        predictions = _decided_again(alone, informed, piece_rule(model), is_only=np.repeat(sizes == 1, sizes))
    return Document(model, "\n".join(texts), unwrapped, starts, ends, alone, predictions, bounds)


def _cut(model: Model, text: str, bounds: Integers, unit: Unit, *, at_changes: bool) -> list[Span]:
    spans = sentences.clauses(text) if unit == "clause" else sentences.sentences(text)
    checkpoint()
    cuts = window_cuts(model, text, at_changes=at_changes)
    cuts += _quotation_cuts(model, text, spans, bounds) if unit == "sentence" else []
    return sentences.recut(text, spans, cuts) if cuts else spans


def _sizes(starts: Integers, bounds: Integers) -> Integers:
    """How many pieces each text has."""
    return np.diff(np.searchsorted(starts, bounds))


def _predict(model: Model, text: str, spans: list[Span]) -> Predictions:
    if len(spans) * len(model.labels) > MAX_CELLS:
        raise TooManyPiecesError(ModelMessage.TOO_MANY_PIECES, limit=f"{MAX_CELLS // len(model.labels):,}")
    return model.predict([text[start:end] for start, end in spans], rule=piece_rule(model)).without_junk()


def _informative(predictions: Predictions) -> Floats:
    return np.where(predictions.favoured[:, None] < 0, 1, predictions.probabilities)


def _decided_again(alone: Predictions, probabilities: Floats, rule: Rule, *, is_only: Flags) -> Predictions:
    """A text's only piece has no neighbours, and stays as it was."""
    favoured, outcomes = apply_rule(rule, np.log2(probabilities), probabilities)
    # Neighbours can tip evidence, but cannot stand in for it.
    stands = np.isin(alone.outcomes, (*REFUSALS, Outcome.IMPOSSIBLE))
    stays = is_only | (alone.favoured < 0)
    return Predictions(
        alone.scores,
        np.where(stays[:, None], alone.probabilities, probabilities),
        np.where(stays, alone.favoured, favoured),
        np.where(stands | is_only, alone.outcomes, outcomes),
    )


def _quotation_cuts(model: Model, text: str, whole_sentences: list[Span], bounds: Integers) -> list[int]:
    """A quotation is set apart only where it is clearly of another class than the words around it."""
    openings, parts = {start for start, _ in whole_sentences}, sentences.quoted_parts(text)
    is_inner = np.array([start not in openings for start, _ in parts], bool)
    if not is_inner.any():
        return []
    chosen = np.flatnonzero(is_inner | np.append(is_inner[1:], False))
    spans = [parts[place] for place in chosen.tolist()]
    switch = np.where(is_inner[chosen], _SWITCH_AT_A_QUOTATION, 1 - 1 / len(model.labels))
    sizes = _sizes(as_spans(spans)[0], bounds)
    classes = smoothed(_informative(_predict(model, text, spans)), switch, sizes).argmax(axis=1)
    return [
        start for (start, _), pair in zip(spans[1:], pairwise(classes), strict=True) if pair[0] != pair[1]
    ]


def _opens_line(text: str, starts: Integers) -> Flags:
    line_ends = np.array([match.start() for match in LINE_END.finditer(text)], np.int64)
    return np.diff(np.searchsorted(line_ends, starts), prepend=-1) > 0
