"""A class's compositions as a table."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from django.utils.translation import gettext_lazy as _

from classifier.workflows.marking.marked_compositions import MarkedComposition, commonest_slips

_SLIPS = 20


def _naturally(name: str) -> list[str]:
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", name)]


_COLUMNS: dict[str, tuple[Any, Callable[[MarkedComposition], Any]]] = {
    # GB 18030 has the common characters in the order of their pinyin.
    "name": (
        _("Pupil"),
        lambda each: [part.encode("gb18030", "replace") for part in _naturally(each.composition.name)],
    ),
    "length": (_("Characters written"), lambda each: each.result.characters),
    "marks": (_("Marks"), lambda each: len(each.result.flags)),
    "share": (_("Share of 文言"), lambda each: -1 if each.result.share is None else each.result.share),
}


class Heading(NamedTuple):
    title: str
    sort: str  # what a click asks for
    direction: str  # as aria-sort has it


class ClassTable:
    def __init__(self, compositions: Sequence[MarkedComposition], sort: str) -> None:
        """`sort` is a column's key, with a minus for the highest first. Any other keeps the order."""
        key, is_reversed = sort.removeprefix("-"), sort.startswith("-")
        self.sort = sort if key in _COLUMNS else ""
        self.rows = (
            sorted(compositions, key=_COLUMNS[key][1], reverse=is_reversed) if self.sort else compositions
        )
        direction = "descending" if is_reversed else "ascending"
        self.headings = [
            Heading(
                title,
                name if sort == f"-{name}" or (name == "name" != sort) else f"-{name}",
                direction * (name == key),
            )
            for name, (title, _order) in _COLUMNS.items()
        ]
        slips = commonest_slips(compositions)
        self.slips, self.other_slips = slips[:_SLIPS], max(len(slips) - _SLIPS, 0)


def neighbours(keys: Sequence[int], key: int) -> dict[str, int | None]:
    place = keys.index(key)
    return {"previous": keys[place - 1] if place else None, "next": next(iter(keys[place + 1 :]), None)}
