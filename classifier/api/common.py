"""What every part of the API shares: who may call, paging, and the types of ids and names."""

from typing import Annotated, Any

import msgspec
from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Field, Schema
from ninja.pagination import PaginationBase
from ninja.security import HttpBearer
from pydantic import ConfigDict, StringConstraints

from classifier.models.labels import LABEL_LENGTH
from classifier.models.projects import NAME_LENGTH

Id = Annotated[int, Field(ge=0, le=2**53)]
# PostgreSQL cannot store a NUL.
Text = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^[^\x00]*$")]
_ONE_LINE = r"^[^\x00-\x1f]*$"
Name = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=NAME_LENGTH, pattern=_ONE_LINE)
]
Label = Annotated[str, StringConstraints(strip_whitespace=True, max_length=LABEL_LENGTH, pattern=_ONE_LINE)]
Search = Annotated[str, StringConstraints(max_length=200, pattern=_ONE_LINE)]


class Token(HttpBearer):
    """Admits a call whose token is valid. Middleware looks it up, because the rate limit needs the user."""

    def authenticate(self, request: HttpRequest, token: str) -> bool:
        return request.user.is_authenticated


def no_token(request: HttpRequest) -> bool:
    """Admit a call that sends no token. One that sends a wrong token is still refused."""
    return not request.headers.get("Authorization", "").lower().startswith("bearer")


def json_items(container: object) -> bytes:
    """Return a list or an object as JSON, without its brackets."""
    return msgspec.json.encode(container)[1:-1]


class Body(Schema):
    """A misspelt field is an error, and not a default."""

    model_config = ConfigDict(extra="forbid")


class Named(Body):
    name: Name


class Error(Schema):
    error: str


class ById(PaginationBase):
    """A page costs the same however deep it lies, and rows that come or go shift nothing."""

    class Input(Schema):
        after: Id = Field(0, description="The `next` of the page before.")
        limit: int = Field(100, ge=1, le=1000)

    class Output(Schema):
        items: list[Any]
        next: int | None

    def paginate_queryset(self, queryset: QuerySet, pagination: Any, **parameters: Any) -> dict[str, Any]:  # type: ignore[override]
        with_one_more = list(queryset.filter(pk__gt=pagination.after).order_by("pk")[: pagination.limit + 1])
        items = with_one_more[: pagination.limit]
        has_more = len(with_one_more) > len(items)
        return {"items": items, "next": items[-1].pk if has_more else None}
