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
    """Return the page that the query asks for with `after`, `before` or `last`, or else the first."""
    after = _row_id(query, "after")
    before = _row_id(query, "before")
    # One row more than a page holds tells whether there is another page.
    if before or "last" in query:
        if before:
            rows = rows.filter(pk__lt=before)
        fetched = list(rows.order_by("-pk")[: ROWS_PER_PAGE + 1])
        return RowPage(
            fetched[:ROWS_PER_PAGE][::-1], has_earlier=len(fetched) > ROWS_PER_PAGE, has_later=bool(before)
        )
    fetched = list(rows.filter(pk__gt=after).order_by("pk")[: ROWS_PER_PAGE + 1])
    return RowPage(fetched[:ROWS_PER_PAGE], has_earlier=bool(after), has_later=len(fetched) > ROWS_PER_PAGE)


def _row_id(query: QueryDict, name: str) -> int:
    digits = query.get(name, "")[:18]  # More would overflow the database's integers.
    return int(digits) if digits.isdecimal() else 0
