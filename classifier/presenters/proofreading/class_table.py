"""A class's compositions as a table."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from django.utils.translation import gettext_lazy as _

from classifier.workflows.marking.marked_compositions import MarkedComposition, commonest_slips

_SLIPS = 20


def _name_order(marked: MarkedComposition) -> list[bytes]:
    """Return a key that sorts numbers by value, and common characters by pinyin, as GB 18030 has them."""
    parts = re.split(r"(\d+)", marked.composition.name)
    padded = [part.zfill(20) if part.isdecimal() else part for part in parts]
    return [part.encode("gb18030", "replace") for part in padded]


def _share_order(marked: MarkedComposition) -> float:
    return -1 if marked.result.share is None else marked.result.share


class _SortableColumn(NamedTuple):
    title: Any
    order: Callable[[MarkedComposition], Any]
    starts_descending: bool = True


_COLUMNS = {
    "name": _SortableColumn(_("Pupil"), _name_order, starts_descending=False),
    "length": _SortableColumn(_("Characters written"), lambda marked: marked.result.characters),
    "marks": _SortableColumn(_("Marks"), lambda marked: len(marked.result.flags)),
    "share": _SortableColumn(_("Share of 文言"), _share_order),
}


class ColumnHeading(NamedTuple):
    title: str
    sort: str  # what a click asks for
    direction: str  # as aria-sort has it


class ClassTable:
    """Sorts by `sort`: a column's key, with a minus for the highest first. Any other keeps the order."""

    def __init__(self, compositions: Sequence[MarkedComposition], sort: str) -> None:
        key = sort.removeprefix("-")
        self.sort = ""
        self.rows = compositions
        if key in _COLUMNS:
            self.sort = sort
            self.rows = sorted(compositions, key=_COLUMNS[key].order, reverse=sort.startswith("-"))
        self.headings = [self._heading(name, column) for name, column in _COLUMNS.items()]
        slips = commonest_slips(compositions)
        self.slips = slips[:_SLIPS]
        self.other_slips = len(slips) - len(self.slips)

    def _heading(self, name: str, column: _SortableColumn) -> ColumnHeading:
        ascending, descending = name, f"-{name}"
        if self.sort == ascending:
            return ColumnHeading(column.title, descending, "ascending")
        if self.sort == descending:
            return ColumnHeading(column.title, ascending, "descending")
        return ColumnHeading(column.title, descending if column.starts_descending else ascending, "")


def neighbours(keys: Sequence[int], key: int) -> dict[str, int | None]:
    place = keys.index(key)
    return {
        "previous": keys[place - 1] if place > 0 else None,
        "next": keys[place + 1] if place + 1 < len(keys) else None,
    }
