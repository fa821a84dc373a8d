"""Runs a model over texts, and decides which of them a filter keeps."""

from collections.abc import Iterable, Iterator

import numpy as np
from msgspec import structs
from numpy.typing import NDArray

from classifier.common.chunking import chunks
from classifier.engine.explanation.phrases import supporting_phrases
from classifier.engine.multi_label.model import AnyModel
from classifier.engine.scoring.model import REASONS, Model, Predictions
from classifier.engine.scoring.rules import UNREADABLE, Outcome
from classifier.engine.text.batch import Batch
from classifier.engine.text.features import prepared
from classifier.workflows.annotating.annotations import (
    SCREENED,
    AnnotationColumns,
    AnnotationParams,
    Passages,
    cut_down,
)
from classifier.workflows.annotating.screening import can_screen, passes_screen

_CHUNK_CHARACTERS = 1_000_000
_CHARACTERS_BY_SENTENCE = 500_000  # Sentences take more memory than whole texts do.
_CHUNK_CELLS = 2**20  # texts times classes


def in_chunks(model: AnyModel, texts: Iterable[str]) -> Iterator[list[str]]:
    """Cut the texts into lists that are small enough for `judge`."""
    return chunks(texts, str, characters=_CHUNK_CHARACTERS, rows=_CHUNK_CELLS // len(model.labels))


def judge(model: Model, texts: list[str], params: AnnotationParams) -> AnnotationColumns:
    """Return one chunk's annotations. With passages, a verdict is that of the text as it is cut down."""
    if not can_screen(model, params):
        return _judge_by_model(model, texts, params)
    places = np.flatnonzero(passes_screen(model, texts, params)).tolist()
    columns = _all_screened(len(texts), params)
    if not places:
        return columns
    passed = _judge_by_model(model, [texts[place] for place in places], params)
    for column, values in zip(structs.astuple(columns), structs.astuple(passed), strict=True):
        for place, value in zip(places, values, strict=False):  # A column that is not asked for is empty.
            column[place] = value
    return columns


def _all_screened(rows: int, params: AnnotationParams) -> AnnotationColumns:
    """Return the annotations of this many screened rows, with the columns that the settings ask for."""
    columns = AnnotationColumns([SCREENED] * rows, [None] * rows, [None] * rows, [False] * rows)
    if params.is_by_sentence:
        columns.share = [0.0] * rows
    if params.passages:
        columns.passages = [[] for _ in range(rows)]
    if params.add_columns:
        columns.evidence = [""] * rows
        if params.shares:
            columns.shares = [""] * rows
            columns.degree = [None] * rows if params.degree else []
            columns.class_cells = [None] * rows if params.share_labels else []
    return columns


def _judge_by_model(model: Model, texts: list[str], params: AnnotationParams) -> AnnotationColumns:
    columns = AnnotationColumns()
    if params.is_by_sentence:
        columns.share, passages = _judge_sentences(model, texts, params)
        if params.passages:
            columns.passages = passages
            texts = [cut_down(text, spans) or text for text, spans in zip(texts, passages, strict=True)]

    batches: Iterable[Batch] = prepared(texts, model.recipe.features)
    if not params.keep:
        batches = list(batches)  # Every text will be explained, so they are used again.
    predictions = model.predict_prepared(texts, batches).without_junk()
    reasons = _reasons_to_reject(model, texts, predictions, params, columns)

    favoured = predictions.favoured  # It is -1 for a text with no verdict, which picks the None below.
    probabilities = predictions.probabilities[np.arange(len(texts)), favoured].round(6).astype(object)
    probabilities[favoured < 0] = None
    columns.reason = reasons.tolist()
    columns.label = np.array([*model.labels, None], object)[favoured].tolist()
    columns.probability = probabilities.tolist()
    columns.decided = (predictions.outcomes == Outcome.DECIDED).tolist()

    if params.add_columns:
        kept = np.flatnonzero(~reasons.astype(bool))
        if params.keep:
            batches = prepared([texts[place] for place in kept.tolist()], model.recipe.features)
        evidence = np.full(len(texts), "", object)
        evidence[kept] = supporting_phrases(model, batches, predictions.part(kept))
        columns.evidence = evidence.tolist()
        if params.shares:
            # Most runs should not wait for this import.
            from classifier.workflows.annotating.long_texts import add_long_text_columns

            add_long_text_columns(columns, model, texts, params)
    return columns


def _reasons_to_reject(
    model: Model,
    texts: list[str],
    predictions: Predictions,
    params: AnnotationParams,
    by_sentence: AnnotationColumns,
) -> NDArray:
    """Return each text's reason, or None if it is kept. A later assignment outranks an earlier one."""
    if params.keep is None:
        return np.full(len(texts), None)
    reasons = REASONS[predictions.outcomes]
    is_judged = ~np.isin(predictions.outcomes, UNREADABLE)
    if params.is_by_sentence:
        reasons[is_judged] = None
        if params.passages:
            reasons[is_judged & np.array([not spans for spans in by_sentence.passages], bool)] = "no_passage"
        reasons[is_judged & (np.array(by_sentence.share) < (params.min_share or 0))] = "low_share"
    else:
        kept_class = model.labels.index(params.keep)
        if params.min_probability is not None:
            reasons[is_judged] = "low_confidence"
        reasons[is_judged & (predictions.favoured != kept_class)] = "other_class"
        reasons[predictions.outcomes == Outcome.MIXED] = "mixed"
        reasons[predictions.sure_of(kept_class, params.min_probability)] = None
    blank = [place for place in np.flatnonzero(~is_judged).tolist() if not texts[place].strip()]
    reasons[blank] = "no_text"
    return reasons


def _judge_sentences(
    model: Model, texts: list[str], params: AnnotationParams
) -> tuple[list[float], list[Passages]]:
    """Return the kept class's share of each text, and its passages there that are long enough."""
    from classifier.engine.documents.class_runs import class_runs  # Most runs should not wait for it.

    assert params.keep
    kept_class = model.labels.index(params.keep)
    shares = []
    passages = []
    for chunk in chunks(texts, str, characters=_CHARACTERS_BY_SENTENCE):
        for runs in class_runs(model, chunk, kept_class, params.min_probability):
            shares.append(round(runs.share, 6))
            passages.append([[start, end] for start, end in runs.spans if end - start >= params.passages])
    return shares, passages
