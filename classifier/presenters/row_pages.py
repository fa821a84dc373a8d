"""Pages of rows by id, which cost the same however deep they lie."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from django.http import QueryDict

ROWS_PER_PAGE = 50


@dataclass(frozen=True)
class RowPage:
    rows: Sequence[Any]
    has_earlier: bool
    has_later: bool


def row_page(rows: QuerySet[Any], query: QueryDict) -> RowPage:
    after, before = (
        int(value) if value.isdecimal() else 0
        for value in (query.get(name, "")[:18] for name in ("after", "before"))
    )
    if before or "last" in query:
        found = list((rows.filter(pk__lt=before) if before else rows).order_by("-pk")[: ROWS_PER_PAGE + 1])
        return RowPage(found[:ROWS_PER_PAGE][::-1], len(found) > ROWS_PER_PAGE, bool(before))
    found = list(rows.filter(pk__gt=after).order_by("pk")[: ROWS_PER_PAGE + 1])
    return RowPage(found[:ROWS_PER_PAGE], bool(after), len(found) > ROWS_PER_PAGE)
