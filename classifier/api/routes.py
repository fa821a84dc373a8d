"""The JSON API. Every error is {"error": "what went wrong"}."""

from typing import Any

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


class _Renderer(BaseRenderer):
    media_type = "application/json"

    def render(self, request: HttpRequest, data: Any, *, response_status: int) -> bytes:
        return msgspec.json.encode(data, enc_hook=str)


class _Api(NinjaAPI):
    def get_openapi_schema(self, **options: Any) -> Any:
        """Any operation may be refused, and always in the same form."""
        schema = super().get_openapi_schema(**options)
        schema["components"]["schemas"]["Error"] = Error.model_json_schema()
        content = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
        for operation in (operation for path in schema["paths"].values() for operation in path.values()):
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

_REFUSALS: dict[type[Exception], tuple[int, str]] = {
    InputError: (400, ""),
    AuthenticationError: (401, "This needs a valid token, sent as: Authorization: Bearer TOKEN"),
    PermissionDenied: (403, "Your role in this project does not allow that."),
    Http404: (404, "There is no such object, or it is in a project that you do not belong to."),
    ConflictError: (409, ""),
    RequestDataTooBig: (413, "The request is too large."),
    UnreadableModelError: (422, ""),
}


def _refuse(request: HttpRequest, error: Any) -> HttpResponse:
    if isinstance(error, ValidationError):
        first = error.errors[0]
        place = first["loc"][2:] if first["loc"][0] == "body" else first["loc"][1:]
        status, message = 400, f"{'.'.join(map(str, place)) or 'body'}: {first['msg']}"
    else:
        known = next((_REFUSALS[kind] for kind in type(error).__mro__ if kind in _REFUSALS), None)
        status, message = known or (error.status_code, "")
    text = (message or str(error)).encode(errors="replace").decode()
    response = api.create_response(request, {"error": text}, status=status)
    if status == 401:
        response["WWW-Authenticate"] = "Bearer"
    return response


for kind in (*_REFUSALS, HttpError, ValidationError):
    api.add_exception_handler(kind, _refuse)
