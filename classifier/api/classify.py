from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

import msgspec
from django.conf import settings
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from ninja import Field, Router, Schema
from ninja.errors import HttpError
from pydantic import StrictBool, StrictInt, StrictStr

from classifier.api.common import Body, Token, json_items, no_token
from classifier.common.chunking import chunks
from classifier.engine.documents.pieces import (
    MAX_CELLS,
    Document,
    TooManyPiecesError,
    Unit,
    classify_documents,
)
from classifier.engine.multi_label.model import AnyModel, MultiLabelModel
from classifier.library.degrees import degrees_of
from classifier.library.phrases import phrases_of_labels, strongest_phrases
from classifier.requests import access
from classifier.responses.downloads import reply_of_any_size
from classifier.workflows import built_in

# The reply is written a part at a time. A cell is one class's probability for one text or span.
_PART_CHARACTERS = 250_000
_PART_CELLS = 2**17
_CELLS_PER_SECOND = 2_000_000

router = Router()


class ClassifyIn(Body):
    texts: list[StrictStr] = Field(fail_fast=True, examples=[["学而时习之，不亦说乎？"]])
    model: StrictStr | StrictInt | None = Field(
        None, description='An id, "registers" or "classic".', examples=["default"]
    )
    evidence: StrictBool = Field(False, description="Add each text's strongest phrases.")
    degree: StrictBool = Field(False, description="Add each text's degree of 文言, whatever the model.")
    spans: Unit | None = Field(None, description="Add a verdict for each sentence or clause.")
    neighbours: StrictBool = Field(True, description="Let neighbours inform each span.")
    top: StrictInt | None = Field(None, ge=1, le=2**31, description="Give only the highest probabilities.")


class Phrase(Schema):
    text: str
    start: int
    end: int
    label: str
    bits: float = Field(description="Negative where it speaks against a multi-label model's label.")
    seed_word_of: list[str] = Field([], description="The labels whose seed word it is.")


class _Verdict(Schema):
    label: str | None
    decided: bool
    probabilities: dict[str, float]
    reason: str | None = None
    calibrated: bool = True


class Span(_Verdict):
    start: int
    end: int
    text: str
    own_label: str | None = None


class Verdict(_Verdict):
    labels: list[str] | None = Field(None, description="From a multi-label model, the likeliest first.")
    shares: dict[str, float] | None = None
    evidence: list[Phrase] | None = None
    degree: float | None = Field(None, description="From 0 to 1, or null for junk or too short a text.")
    degree_interval: tuple[float, float] | None = None
    spans: list[Span] | None = None


class Verdicts(Schema):
    results: list[Verdict]


@router.post("classify", response=Verdicts, auth=[Token(), no_token])
def classify(request: HttpRequest, body: ClassifyIn) -> HttpResponseBase:
    """Return a verdict for each text, in order. Offsets count code points, and exclude the end."""
    check_limits(body.texts)
    key = built_in.DEFAULT if body.model is None else str(body.model)
    model = access.any_usable_model(request, key).model
    if body.spans and isinstance(model, MultiLabelModel):
        raise HttpError(400, "spans: a multi-label model judges whole texts. Send each span as a text.")
    access.expect_cost(request, len(body.texts) * len(model.labels) / _CELLS_PER_SECOND)
    # Checking 10,000 verdicts against the schema would take longer than making them.
    return reply_of_any_size(lambda out: out.writelines(_reply(model, body)), "application/json")


def _reply(model: AnyModel, body: ClassifyIn) -> Iterator[bytes]:
    """Yield the reply's JSON, classifying one part of the texts at a time."""
    yield b'{"results":['
    span_count = 0
    part_size = _PART_CELLS // len(model.labels) + 1
    for number, texts in enumerate(chunks(body.texts, str, characters=_PART_CHARACTERS, rows=part_size)):
        if number > 0:
            yield b","
        results = _results(model, texts, body)
        if not body.spans or isinstance(model, MultiLabelModel):
            yield json_items(results)
            continue
        try:
            document = classify_documents(model, texts, unit=body.spans, neighbours=body.neighbours)
        except TooManyPiecesError:
            if len(texts) == 1:
                raise
            raise _too_many_spans() from None
        span_count += len(document.starts)
        if span_count * len(model.labels) > MAX_CELLS:
            raise _too_many_spans()
        yield from _with_spans(results, document, part_size, body.top)
    yield b"]}"


def _verdicts(model: AnyModel, texts: list[str], top: int | None) -> list[Any]:
    predictions: Any = model.predict(texts)  # Each kind of model takes back its own kind.
    return model.verdicts(predictions, top=top)


def _results(model: AnyModel, texts: list[str], body: ClassifyIn) -> list[Any]:
    """Return each text's verdict, with its evidence and its degree if the call asks for those."""
    verdicts = _verdicts(model, texts, body.top)
    if not (body.evidence or body.degree):
        return verdicts
    results = msgspec.to_builtins(verdicts)
    if body.evidence:
        if isinstance(model, MultiLabelModel):
            phrases_by_text = phrases_of_labels(model, texts, [result["labels"] for result in results])
        else:
            phrases_by_text = strongest_phrases(model, texts)
        for result, phrases in zip(results, phrases_by_text, strict=True):
            result["evidence"] = phrases
    if body.degree:
        for result, degree in zip(results, degrees_of(texts), strict=True):
            result["degree"] = degree.value if degree else None
            result["degree_interval"] = degree.interval if degree else None
    return results


def _with_spans(results: list[Any], document: Document, part_size: int, top: int | None) -> Iterator[bytes]:
    """Yield the results as JSON, each with its spans. At most `part_size` spans are encoded at once."""
    parts = (slice(first, first + part_size) for first in range(0, len(document.starts), part_size))
    spans = chain.from_iterable(document.verdicts(part, top=top) for part in parts)
    for number, (result, span_count) in enumerate(zip(results, document.sizes, strict=True)):
        if number > 0:
            yield b","
        yield b'{%b,"spans":[' % json_items(result)
        for first in range(0, span_count, part_size):
            if first > 0:
                yield b","
            yield json_items(list(islice(spans, min(part_size, span_count - first))))
        yield b"]}"


def _too_many_spans() -> HttpError:
    return HttpError(413, "The texts have too many spans for one call. Send fewer.")


def check_limits(texts: list[str]) -> None:
    limits = settings.LIMITS
    if len(texts) > limits.api_texts:
        raise HttpError(413, f"One call takes at most {limits.api_texts:,} texts.")
    for place, text in enumerate(texts):
        if len(text) > limits.text_characters:
            raise HttpError(413, f"texts.{place}: a text has at most {limits.text_characters:,} characters.")
