"""The JSON API. Every error is {"error": "what went wrong"}."""

from typing import Any, NamedTuple

import msgspec
from django.core.exceptions import PermissionDenied, RequestDataTooBig
from django.http import Http404, HttpRequest, HttpResponse
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, HttpError, ValidationError
from ninja.renderers import BaseRenderer

from classifier.api import (
    classify,
    corpora,
    jobs,
    labelling,
    models,
    projects,
    proofreading,
    reports,
    sample_checks,
    studies,
    word_lists,
)
from classifier.api.common import Error, Token
from classifier.common.errors import ConflictError, InputError, UnreadableModelError
from classifier.common.surrogates import without_surrogates


class _Renderer(BaseRenderer):
    media_type = "application/json"

    def render(self, request: HttpRequest, data: Any, *, response_status: int) -> bytes:
        return msgspec.json.encode(data, enc_hook=str)


class _Api(NinjaAPI):
    def get_openapi_schema(self, **options: Any) -> Any:
        """Return the API's description, adding that any operation may be refused, and in what form."""
        schema = super().get_openapi_schema(**options)
        schema["components"]["schemas"]["Error"] = Error.model_json_schema()
        content = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
        for operations in schema["paths"].values():
            for operation in operations.values():
                operation["responses"]["4XX"] = {"description": "Refused", "content": content}
        for path, method in (("classify", "post"), ("proofread", "post"), ("renderings", "get")):
            schema["paths"][f"/api/v1/{path}"][method]["security"].append({})  # Its token is optional.
        return schema


api = _Api(
    title="Wenbai",
    version="1",
    description="Make a token under **API tokens** in the user menu. Proofreading needs none, and nor does "
    "classifying with a built-in or published model.",
    auth=Token(),
    renderer=_Renderer(),
)
for part in (
    classify,
    proofreading,
    projects,
    corpora,
    word_lists,
    models,
    jobs,
    reports,
    studies,
    labelling,
    sample_checks,
):
    api.add_router("", part.router, tags=[part.__name__.rpartition(".")[2].replace("_", " ")])


class _ErrorReply(NamedTuple):
    status: int
    message: str = ""  # If it is empty, the error's own words are used.


_REFUSALS: dict[type[Exception], _ErrorReply] = {
    InputError: _ErrorReply(400),
    AuthenticationError: _ErrorReply(401, "This needs a valid token, sent as: Authorization: Bearer TOKEN"),
    PermissionDenied: _ErrorReply(403, "Your role in this project does not allow that."),
    Http404: _ErrorReply(404, "There is no such object, or it is in a project that you do not belong to."),
    ConflictError: _ErrorReply(409),
    RequestDataTooBig: _ErrorReply(413, "The request is too large."),
    UnreadableModelError: _ErrorReply(422),
}


def _reply_to(error: Any) -> _ErrorReply:
    if isinstance(error, ValidationError):
        first = error.errors[0]
        # A location begins with the part of the request, and in a body with the argument's name too.
        place = first["loc"][2:] if first["loc"][0] == "body" else first["loc"][1:]
        field = ".".join(map(str, place)) or "body"
        return _ErrorReply(400, f"{field}: {first['msg']}")
    for error_class in type(error).__mro__:
        if error_class in _REFUSALS:
            return _REFUSALS[error_class]
    return _ErrorReply(error.status_code)


def _refuse(request: HttpRequest, error: Any) -> HttpResponse:
    status, message = _reply_to(error)
    text = without_surrogates(message or str(error))
    response = api.create_response(request, {"error": text}, status=status)
    if status == 401:
        response["WWW-Authenticate"] = "Bearer"
    return response


for kind in (*_REFUSALS, HttpError, ValidationError):
    api.add_exception_handler(kind, _refuse)
