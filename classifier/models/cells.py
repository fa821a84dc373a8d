"""A row's kept columns: the cells that it had in its file, beside its text and label."""

from collections.abc import Mapping

import msgspec
from django.db import models
from django.db.models import Q, Value
from django.db.models.functions import Coalesce, StrIndex
from django.db.models.lookups import GreaterThan

MAX_FILTER_LENGTH = 200  # of a value that a page or the API filters by


def packed(columns: Mapping[str, str]) -> str | None:
    return msgspec.json.encode(columns).decode() if columns else None


def unpacked(cells: str | None) -> dict[str, str]:
    return msgspec.json.decode(cells) if cells else {}


def has_cell(name: str, value: str | None = None) -> Q:
    """Rows with this value in the column, or with any if it is None. An empty value is a missing cell."""
    if value == "":
        return ~has_cell(name)
    pair = msgspec.json.encode({name: value or ""}).decode()[1:-1]
    pair = pair[:-1] if value is None else pair
    # A quotation mark inside a name or a value is escaped, so only a real pair can match.
    first, later = (Coalesce(StrIndex("cells", Value(opening + pair)), 0) for opening in "{,")
    return Q(GreaterThan(first, 0)) | Q(GreaterThan(later, 0))


class WithCells(models.Model):
    # JSON in a text column. A JSONField would lose the columns' order, and take the name "1" for an index.
    cells = models.TextField(null=True)  # noqa: DJ001

    class Meta:
        abstract = True

    @property
    def columns(self) -> dict[str, str]:
        return unpacked(self.cells)

    @columns.setter
    def columns(self, columns: Mapping[str, str]) -> None:
        self.cells = packed({name: value for name, value in columns.items() if value})
