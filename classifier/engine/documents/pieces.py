"""Classifies a long text piece by piece. A piece is a sentence, a clause or a window."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from classifier.common.checkpoints import checkpoint
from classifier.common.errors import InputError
from classifier.common.messages import ModelMessage
from classifier.engine.arrays import Flags, Floats, Integers, as_spans, covered, true_runs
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

LONG_TEXT = 200  # characters, from which one verdict hides too much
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
    """Texts that have been cut into pieces and classified.

    `starts` and `ends` are places in `text`, which has no hard wraps. Verdicts give places in the user's
    texts.
    """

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
        """Return the number of each piece's paragraph, from 0."""
        return np.cumsum(_opens_line(self.text, self.starts)) - 1

    @property
    def sizes(self) -> list[int]:
        """Return how many pieces each text has."""
        return _sizes(self.starts, self.bounds).tolist()

    def characters(self) -> Integers:
        """Count each piece's characters, without white space. Shares are of these."""
        running = np.append(0, np.cumsum(character_tables()[1].take(code_points(self.text)) != Kind.SPACE))
        return running[self.ends] - running[self.starts]

    def verdicts(self, part: slice = slice(None), *, top: int | None = None) -> list[SpanVerdict]:
        """Return these pieces' verdicts. A piece's offsets count from the start of its own text."""
        predictions = self.predictions.part(part)
        verdicts = self.model.verdicts(predictions, top=top)
        owners = np.searchsorted(self.bounds, self.starts[part], "right") - 1
        bases = map(self.unwrapped.original_start, self.bounds[owners].tolist())
        starts = map(self.unwrapped.original_start, self.starts[part].tolist())
        ends = map(self.unwrapped.original_end, self.ends[part].tolist())
        favoured_alone = self.alone.favoured[part]
        labels = np.array([*self.model.labels, None], object)  # so that column −1 gives None
        own_labels = labels[np.where(favoured_alone == predictions.favoured, -1, favoured_alone)]
        return [
            SpanVerdict(
                label=verdict.label,
                decided=verdict.decided,
                probabilities=verdict.probabilities,
                reason=verdict.reason,
                calibrated=verdict.calibrated,
                start=start - base,
                end=end - base,
                text=self.original[start:end],
                own_label=own_label,
            )
            for verdict, start, end, base, own_label in zip(
                verdicts, starts, ends, bases, own_labels, strict=True
            )
        ]

    def text_of(self, column: int, headings: Collection[str] = ()) -> str:
        """Return the text of one class's pieces, undecided ones too, and the lines that are `headings`.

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
        firsts, stops = true_runs((favoured[nearest] == column) | is_heading)
        runs = zip(self.starts[firsts].tolist(), self.ends[stops - 1].tolist(), strict=True)
        return "".join(LINE_END.sub("\n", self.text[start:end]) + "\n" for start, end in runs)


def piece_rule(model: Model) -> Rule:
    """Return the rule that decides a piece.

    The top-k rule and the vote are about whole texts, so their models' pieces go by probability.
    """
    return Rule() if model.recipe.rule.name in TEXT_RULES else model.recipe.rule


def classify_document(
    model: Model, text: str, *, unit: Unit = "sentence", neighbours: bool = True
) -> Document:
    return classify_documents(model, [text], unit=unit, neighbours=neighbours)


def classify_documents(model: Model, texts: Sequence[str], *, unit: Unit, neighbours: bool) -> Document:
    """Classify the texts as one document, joined by line breaks. No text's pieces inform another's."""
    unwrapped = Unwrapped(texts)
    text = unwrapped.text
    bounds = np.array(unwrapped.bounds)
    spans = _cut_ignoring_layout(model, text, bounds, unit, at_changes=neighbours)
    starts, ends = as_spans(spans)
    alone = _predict(model, text, spans)
    predictions = alone
    sizes = _sizes(starts, bounds)
    if neighbours and sizes.max(initial=0) > 1:
        informed = smoothed_with_fitted_transitions(_informative(alone), _opens_line(text, starts), sizes)
        predictions = _decided_again(alone, informed, piece_rule(model), is_only=np.repeat(sizes == 1, sizes))
    return Document(model, "\n".join(texts), unwrapped, starts, ends, alone, predictions, bounds)


def _cut_ignoring_layout(
    model: Model, text: str, bounds: Integers, unit: Unit, *, at_changes: bool
) -> list[Span]:
    """Cut the text where it would be cut without spaces or pinyin between its characters."""
    if model.recipe.features.ignore_layout:
        bare, offsets = without_layout(text)
        if len(bare) != len(text):
            bare_bounds = np.searchsorted(np.append(offsets, len(text)), bounds)
            bare_starts, _ = as_spans(_cut(model, bare, bare_bounds, unit, at_changes=at_changes))
            line_ends = [match.end() for match in LINE_END.finditer(text)]
            return sentences.recut(text, [], [*offsets[bare_starts].tolist(), *line_ends])
    return _cut(model, text, bounds, unit, at_changes=at_changes)


def _cut(model: Model, text: str, bounds: Integers, unit: Unit, *, at_changes: bool) -> list[Span]:
    cuts = window_cuts(model, text, at_changes=at_changes)
    checkpoint()
    if unit == "clause":
        return sentences.clauses(text, cuts)
    spans = sentences.sentences(text)
    cuts += _quotation_cuts(model, text, spans, bounds)
    return sentences.recut(text, spans, cuts) if cuts else spans


def _sizes(starts: Integers, bounds: Integers) -> Integers:
    """Count each text's pieces."""
    return np.diff(np.searchsorted(starts, bounds))


def _predict(model: Model, text: str, spans: list[Span]) -> Predictions:
    if len(spans) * len(model.labels) > MAX_CELLS:
        raise TooManyPiecesError(ModelMessage.TOO_MANY_PIECES, limit=f"{MAX_CELLS // len(model.labels):,}")
    return model.predict_pieces([text[start:end] for start, end in spans], piece_rule(model)).without_junk()


def _informative(predictions: Predictions) -> Floats:
    """Return the probabilities, made equal for a piece that has no evidence."""
    return np.where(predictions.favoured[:, None] < 0, 1, predictions.probabilities)


def _decided_again(alone: Predictions, probabilities: Floats, rule: Rule, *, is_only: Flags) -> Predictions:
    """Apply the rule to the smoothed probabilities. A text's only piece stays as it was."""
    favoured, outcomes = apply_rule(rule, np.log2(probabilities), probabilities)
    # Neighbours can tip evidence, but cannot stand in for it.
    keeps_outcome = np.isin(alone.outcomes, (*REFUSALS, Outcome.IMPOSSIBLE))
    keeps_class = is_only | (alone.favoured < 0)
    return Predictions(
        alone.scores,
        np.where(keeps_class[:, None], alone.probabilities, probabilities),
        np.where(keeps_class, alone.favoured, favoured),
        np.where(keeps_outcome | is_only, alone.outcomes, outcomes),
    )


def _quotation_cuts(model: Model, text: str, whole_sentences: list[Span], bounds: Integers) -> list[int]:
    """Return the cuts that set apart quotations of clearly another class than the words around them."""
    openings = {start for start, _ in whole_sentences}
    parts = sentences.quoted_parts(text)
    is_inner = np.array([start not in openings for start, _ in parts], bool)
    if not is_inner.any():
        return []
    # Only sentences of several parts are judged: the inner parts, and the part before each.
    chosen = np.flatnonzero(is_inner | np.append(is_inner[1:], False))
    spans = [parts[place] for place in chosen.tolist()]
    switch = np.where(is_inner[chosen], _SWITCH_AT_A_QUOTATION, 1 - 1 / len(model.labels))
    starts, _ = as_spans(spans)
    sizes = _sizes(starts, bounds)
    classes = smoothed(_informative(_predict(model, text, spans)), switch, sizes).argmax(axis=1)
    return starts[1:][classes[1:] != classes[:-1]].tolist()


def _opens_line(text: str, starts: Integers) -> Flags:
    """Say which pieces are the first on their lines."""
    line_ends = np.array([match.start() for match in LINE_END.finditer(text)], np.int64)
    return np.diff(np.searchsorted(line_ends, starts), prepend=-1) > 0
