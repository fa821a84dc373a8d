"""The columns that describe a long text better than one verdict can: its shares and its degree of 文言."""

from contextlib import suppress

from classifier.common.chunking import chunks
from classifier.engine.documents.pieces import LONG_TEXT, MAX_CELLS, TooManyPiecesError
from classifier.engine.scoring.model import Model
from classifier.engine.study.profile import Shares, largest_shares, shares_of
from classifier.workflows.annotating.annotations import AnnotationColumns, AnnotationParams
from classifier.workflows.degree_scale import degree_scale


def add_long_text_columns(
    columns: AnnotationColumns, model: Model, texts: list[str], params: AnnotationParams
) -> None:
    shares_by_text = _shares_by_text(model, texts)
    columns.shares = [_in_words(shares) if shares else "" for shares in shares_by_text]
    if params.share_labels:
        columns.class_cells = [
            [shares[label] for label in params.share_labels] if shares else None for shares in shares_by_text
        ]
    if params.degree:
        columns.degree = [degree.value if degree else None for degree in degree_scale().measure_texts(texts)]


def _shares_by_text(model: Model, texts: list[str]) -> list[Shares | None]:
    """Return each long text's shares, and None for the others."""
    found: list[Shares | None] = [None] * len(texts)
    long_places = [place for place, text in enumerate(texts) if len(text) >= LONG_TEXT]
    for places in chunks(long_places, texts.__getitem__, characters=MAX_CELLS // len(model.labels) // 4):
        with suppress(TooManyPiecesError):
            long_texts = [texts[place] for place in places]
            for place, shares in zip(places, shares_of(model, long_texts), strict=True):
                found[place] = shares
    return found


def _in_words(shares: Shares) -> str:
    """Return a cell such as "文言 80.0% / 白话 20.0%"."""
    return " / ".join(f"{label} {share:.1%}" for label, share in largest_shares(shares))
