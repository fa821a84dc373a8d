"""The JSON API. Every error is {"error": "what went wrong"}."""

import msgspec
from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from ninja import Field, NinjaAPI, Schema
from ninja.errors import HttpError, ValidationError
from pydantic import StrictInt, StrictStr

from classifier import access
from classifier.services import built_in

api = NinjaAPI(title="Wenbai", version="1", docs_url=None, openapi_url=None)


class ClassifyRequest(Schema):
    texts: list[StrictStr] = Field(fail_fast=True)
    model: StrictStr | StrictInt | None = None


@api.post("classify")
def classify(request: HttpRequest, body: ClassifyRequest) -> HttpResponse:
    limits = settings.LIMITS
    if len(body.texts) > limits.api_texts:
        raise HttpError(413, f"One call takes at most {limits.api_texts:,} texts.")
    for place, text in enumerate(body.texts):
        if len(text) > limits.text_characters:
            raise HttpError(413, f"texts.{place}: a text has at most {limits.text_characters:,} characters.")
    chosen = access.usable_model(request, built_in.DEFAULT if body.model is None else str(body.model))
    results = {"results": chosen.model.classify(body.texts)}
    return HttpResponse(msgspec.json.encode(results), content_type="application/json")


def _error(request: HttpRequest, status: int, message: str) -> HttpResponse:
    return api.create_response(request, {"error": message}, status=status)


@api.exception_handler(HttpError)
def _refused(request: HttpRequest, error: HttpError) -> HttpResponse:
    return _error(request, error.status_code, str(error))


@api.exception_handler(Http404)
def _not_found(request: HttpRequest, error: Http404) -> HttpResponse:
    return _error(request, 404, "There is no such model.")


@api.exception_handler(ValidationError)
def _invalid(request: HttpRequest, error: ValidationError) -> HttpResponse:
    first = error.errors[0]
    place = ".".join(map(str, first["loc"][2:])) or "body"
    return _error(request, 400, f"{place}: {first['msg']}")
