"""What is added to each row of a file, and why a row is left out."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, count
from typing import Annotated, Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from classifier.common.chunking import chunks
from classifier.common.errors import InputError
from classifier.common.messages import LabellingMessage, ModelMessage
from classifier.engine.explanation.phrases import supporting_phrases
from classifier.engine.scoring.model import REASONS, Model, Predictions
from classifier.engine.scoring.rules import REFUSALS, Outcome
from classifier.engine.text.batch import Batch
from classifier.engine.text.features import prepared
from classifier.engine.text.normalise import class_named
from classifier.engine.text.sentences import Span

_COLUMNS = "label", "probability", "decided", "evidence", "shares", "share", "passages", "reason"
_CHUNK_CHARACTERS, _CHUNK_CELLS = 500_000, 2**20
Share = Annotated[float, msgspec.Meta(ge=0, le=1)]


class AnnotationParams(msgspec.Struct, frozen=True):
    keep: str | None = None  # the one class to keep
    min_probability: Share | None = None  # or else the model's own rule
    add_columns: bool = True
    shares: bool = False  # for a table that has long texts
    # With either of these, a row is kept by its sentences.
    min_share: Share | None = None
    passages: int = 0  # It is cut down to its passages of that class which have this many characters.

    def checked(self, model: Model) -> "AnnotationParams":
        if not all(0 <= (each or 0) <= 1 for each in (self.min_probability, self.min_share)):
            raise InputError(ModelMessage.SHARE_OUT_OF_RANGE)
        if self.keep is None:
            if self.min_probability is not None or not self.add_columns or self.is_by_sentence:
                raise InputError(ModelMessage.NO_CLASS_TO_KEEP)
            return self
        if not (keep := class_named(self.keep, model.labels)):
            raise InputError(LabellingMessage.NO_SUCH_CLASS, label=self.keep, labels=", ".join(model.labels))
        return msgspec.structs.replace(self, keep=keep)

    @property
    def is_by_sentence(self) -> bool:
        return self.min_share is not None or bool(self.passages)

    @property
    def kept_columns(self) -> list[str]:
        extra = {"shares": self.shares, "share": self.is_by_sentence, "passages": self.passages}
        return [*_COLUMNS[:4], *filter(extra.get, extra)] if self.add_columns else []

    @property
    def rejected_columns(self) -> list[str]:
        return ["reason", "label", "probability"] if self.add_columns else ["reason"]


# Its reason (None if it is kept), its passages, and then the values of `kept_columns`, or the first three.
Annotation = tuple[Any, ...]
FIRST_CELL = 2


class VerdictCounts(msgspec.Struct):
    written: int = 0
    undecided: int = 0
    decided: dict[str, int] = msgspec.field(default_factory=Counter)

    @property
    def rows(self) -> int:
        return self.undecided + sum(self.decided.values())


def column_prefix(taken: Sequence[object]) -> str:
    """A file that is classified twice keeps both sets of columns."""
    prefixes = (f"wenbai{number if number > 1 else ''}_" for number in count(1))
    return next(each for each in prefixes if not any(each + name in taken for name in _COLUMNS))


def in_chunks(model: Model, texts: Iterable[str]) -> Iterator[list[str]]:
    return chunks(texts, str, characters=_CHUNK_CHARACTERS, rows=_CHUNK_CELLS // len(model.labels))


def annotate(
    model: Model,
    texts: Iterable[str],
    params: AnnotationParams,
    on_rows: Callable[[int], None] = lambda rows: None,
) -> Iterator[Annotation]:
    def annotations(chunk: list[str]) -> Iterator[Annotation]:
        on_rows(len(chunk))
        return zip(*judged(model, chunk, params), strict=True)

    return chain.from_iterable(map(annotations, in_chunks(model, texts)))


def judged(model: Model, texts: list[str], params: AnnotationParams) -> list[list[Any]]:
    """The texts' annotations, by column. With passages, a verdict is that of the text as it is cut down."""
    shares, spans = _by_sentence(model, texts, params)
    if params.passages:
        texts = [cut_down(text, own) or text for text, own in zip(texts, spans, strict=True)]
    batches: Iterable[Batch] = prepared(texts, model.recipe.features)
    batches = batches if params.keep else list(batches)  # All of them will be explained.
    predictions = model.predict_prepared(texts, batches).without_junk()
    reasons, favoured = _reasons(model, texts, predictions, params), predictions.favoured
    if params.is_by_sentence:
        is_open = ~np.isin(predictions.outcomes, REFUSALS)
        reasons[is_open] = None
        reasons[is_open & np.array([bool(params.passages) and not own for own in spans])] = "no_passage"
        reasons[is_open & (np.array(shares) < (params.min_share or 0))] = "low_share"
    probabilities = predictions.probabilities[np.arange(len(texts)), favoured].round(6).astype(object)
    probabilities[favoured < 0] = None
    columns = [
        reasons.tolist(),
        spans if params.passages else [None] * len(texts),
        np.array([*model.labels, None], object)[favoured].tolist(),
        probabilities.tolist(),
        (predictions.outcomes == Outcome.DECIDED).tolist(),
    ]
    if params.add_columns:
        kept, evidence = np.flatnonzero(~reasons.astype(bool)), np.full(len(texts), "", object)
        if params.keep:
            batches = prepared([texts[each] for each in kept.tolist()], model.recipe.features)
        evidence[kept] = supporting_phrases(model, batches, predictions.part(kept))
        columns += [evidence.tolist(), *([_shares(model, texts)] if params.shares else [])]
        columns += [shares] * params.is_by_sentence + [spans] * bool(params.passages)
    return columns


def cut_down(text: str, spans: Iterable[Span]) -> str:
    return "\n".join(text[start:end] for start, end in spans)


def _reasons(model: Model, texts: list[str], predictions: Predictions, params: AnnotationParams) -> NDArray:
    if params.keep is None:
        return np.full(len(texts), None)
    column, outcomes = model.labels.index(params.keep), predictions.outcomes
    reasons, is_open = REASONS[outcomes], ~np.isin(outcomes, REFUSALS)
    if params.min_probability is not None:
        reasons[is_open] = "low_confidence"
    reasons[is_open & (predictions.favoured != column)] = "other_class"
    reasons[predictions.sure_of(column, params.min_probability)] = None
    reasons[[place for place in np.flatnonzero(~is_open).tolist() if not texts[place].strip()]] = "no_text"
    return reasons


def _by_sentence(model: Model, texts: list[str], params: AnnotationParams) -> tuple[list, list]:
    if not (params.keep and params.is_by_sentence):
        return [], []
    from classifier.engine.documents.class_runs import class_runs  # Most runs should not wait for it.

    column = model.labels.index(params.keep)
    found = [
        each
        for part in in_chunks(model, texts)
        for each in class_runs(model, part, column, params.min_probability)
    ]
    spans = [[[start, end] for start, end in each.spans if end - start >= params.passages] for each in found]
    return [round(each.share, 6) for each in found], spans


def _shares(model: Model, texts: list[str]) -> list[str]:
    from classifier.engine.documents.pieces import MAX_CELLS, TooManyPiecesError
    from classifier.engine.study.profile import LONG_TEXT, largest_shares, shares_of

    long, written = [place for place, text in enumerate(texts) if len(text) >= LONG_TEXT], [""] * len(texts)
    for part in chunks(long, texts.__getitem__, characters=MAX_CELLS // len(model.labels) // 4):
        with suppress(TooManyPiecesError):
            for place, own in zip(part, shares_of(model, [texts[each] for each in part]), strict=True):
                written[place] = " / ".join(f"{label} {share:.1%}" for label, share in largest_shares(own))
    return written
