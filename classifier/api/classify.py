from typing import Any

import msgspec
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from ninja import Field, Router, Schema
from ninja.errors import HttpError
from pydantic import StrictBool, StrictInt, StrictStr

from classifier import access
from classifier.api.common import Body, Token, no_token
from classifier.engine.documents.pieces import MAX_CELLS, Unit, classify_document
from classifier.library import strongest_phrases
from classifier.services.trained_models import built_in

router = Router()


class ClassifyIn(Body):
    texts: list[StrictStr] = Field(fail_fast=True, examples=[["学而时习之，不亦说乎？"]])
    model: StrictStr | StrictInt | None = Field(
        None, description='An id, or "classic".', examples=["default"]
    )
    evidence: StrictBool = Field(False, description="Add each text's strongest phrases.")
    spans: Unit | None = Field(None, description="Add a verdict for each sentence or clause.")
    neighbours: StrictBool = Field(True, description="Let neighbours inform each span.")


class Phrase(Schema):
    text: str
    start: int
    end: int
    label: str
    bits: float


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
    evidence: list[Phrase] | None = None
    spans: list[Span] | None = None


class Verdicts(Schema):
    results: list[Verdict]


@router.post("classify", response=Verdicts, auth=[Token(), no_token])
def classify(request: HttpRequest, body: ClassifyIn) -> HttpResponse:
    """A verdict for each text, in order. Offsets count code points, and exclude the end."""
    check_limits(body.texts)
    model = access.usable_model(request, built_in.DEFAULT if body.model is None else str(body.model)).model
    results: list[Any] = model.classify(body.texts)
    if body.evidence or body.spans:
        results = msgspec.to_builtins(results)
    if body.evidence:
        for result, phrases in zip(results, strongest_phrases(model, body.texts), strict=True):
            result["evidence"] = phrases
    if body.spans:
        pieces = 0
        for result, text in zip(results, body.texts, strict=True):
            result["spans"] = classify_document(
                model, text, unit=body.spans, neighbours=body.neighbours
            ).verdicts()
            pieces += len(result["spans"])
            if pieces * len(model.labels) > MAX_CELLS:
                raise HttpError(413, "The texts have too many spans for one call. Send fewer.")
    # Checking 10,000 verdicts against the schema would take longer than making them.
    return HttpResponse(msgspec.json.encode({"results": results}), content_type="application/json")


def check_limits(texts: list[str]) -> None:
    limits = settings.LIMITS
    if len(texts) > limits.api_texts:
        raise HttpError(413, f"One call takes at most {limits.api_texts:,} texts.")
    for place, text in enumerate(texts):
        if len(text) > limits.text_characters:
            raise HttpError(413, f"texts.{place}: a text has at most {limits.text_characters:,} characters.")
