"""A class's compositions as a table."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from math import inf
from typing import Any, NamedTuple

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from classifier.engine.proofreading.marks import FlagKind
from classifier.workflows.marking.advice import KIND_NAMES, kind_name, listed
from classifier.workflows.marking.marked_compositions import MarkedComposition, Slip, commonest_slips

_SLIPS = 20


def _name_order(marked: MarkedComposition) -> list[bytes]:
    """Return a key that sorts numbers by value, and common characters by pinyin, as GB 18030 has them."""
    parts = re.split(r"(\d+)", marked.composition.name)
    padded = [part.zfill(20) if part.isdecimal() else part for part in parts]
    return [part.encode("gb18030", "replace") for part in padded]


def _rate_order(kind: FlagKind | None, marked: MarkedComposition) -> float:
    """Return the slips per hundred characters. A text that is not Chinese ranks as the worst."""
    rate = marked.slip_rate(kind)
    return inf if rate is None else rate


class _SortableColumn(NamedTuple):
    title: Any
    order: Callable[[MarkedComposition], Any]
    starts_descending: bool = True


_COLUMNS: dict[str, _SortableColumn] = {
    "name": _SortableColumn(_("Pupil"), _name_order, starts_descending=False),
    "slips": _SortableColumn(_("Slips per 100 characters"), partial(_rate_order, None)),
    **{str(kind): _SortableColumn(_(name), partial(_rate_order, kind)) for kind, name in KIND_NAMES.items()},
    "length": _SortableColumn(_("Characters written"), lambda marked: marked.result.characters),
}


class PupilRow(NamedTuple):
    marked: MarkedComposition
    rate: float | None  # slips per hundred characters
    rates_by_kind: list[float | None]


class SlipRow(NamedTuple):
    slip: Slip
    kind: str
    suggestions: str


class ColumnHeading(NamedTuple):
    title: str
    sort: str  # what a click asks for
    direction: str  # as aria-sort has it


class ClassTable:
    """Sorts by `sort`: a column's key, with a minus for the highest first. Any other keeps the order."""

    def __init__(self, compositions: Sequence[MarkedComposition], sort: str) -> None:
        key = sort.removeprefix("-")
        self.sort = ""
        if key in _COLUMNS:
            self.sort = sort
            compositions = sorted(compositions, key=_COLUMNS[key].order, reverse=sort.startswith("-"))
        self.keys = [marked.key for marked in compositions]
        self.rows = [
            PupilRow(marked, marked.slip_rate(), [marked.slip_rate(kind) for kind in KIND_NAMES])
            for marked in compositions
        ]
        self.headings = [self._heading(name, column) for name, column in _COLUMNS.items()]
        slips = commonest_slips(compositions)
        self.slips = [
            SlipRow(
                slip, kind_name(slip.kind, slip.is_modern_thing, gettext), listed(slip.suggestions, gettext)
            )
            for slip in slips[:_SLIPS]
        ]
        self.other_slips = len(slips) - len(self.slips)

    def _heading(self, name: str, column: _SortableColumn) -> ColumnHeading:
        ascending, descending = name, f"-{name}"
        if self.sort == ascending:
            return ColumnHeading(column.title, descending, "ascending")
        if self.sort == descending:
            return ColumnHeading(column.title, ascending, "descending")
        return ColumnHeading(column.title, descending if column.starts_descending else ascending, "")


def in_table_order(keys: Sequence[int], order: Sequence[int]) -> list[int]:
    """Sort the keys as the table last had them, with late work last.

    The table is not sorted afresh, since marking a pupil changes their rank, and others would be skipped.
    """
    places = {key: place for place, key in enumerate(order)}
    return sorted(keys, key=lambda key: places.get(key, inf))


def neighbours(keys: Sequence[int], key: int) -> dict[str, int | None]:
    place = keys.index(key)
    return {
        "pupil_number": place + 1,
        "pupil_count": len(keys),
        "previous": keys[place - 1] if place > 0 else None,
        "next": keys[place + 1] if place + 1 < len(keys) else None,
    }
