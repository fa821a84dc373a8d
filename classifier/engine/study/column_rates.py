"""A concordance's rate in each group of one or two columns, with intervals between documents or units."""

from array import array
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from msgspec import Struct

from classifier.common.errors import InputError
from classifier.common.messages import StudyMessage
from classifier.engine.study.grouping import Scale, ValueGroup, bin_width, grouping
from classifier.engine.study.intervals import Interval, ratio_interval
from classifier.engine.study.keyness import PER

MAX_VALUES = 50_000  # different values, or pairs of them


@dataclass(frozen=True)
class RatesBy:
    columns: tuple[str, ...]  # one or two
    bin: str = ""  # a width for the first
    interval_unit: str = ""  # a column. Without one, each document is a unit.

    def __post_init__(self) -> None:
        bin_width(self.bin)  # A bad width is refused now.


class GroupRate(Struct):
    groups: list[ValueGroup]  # one for each column
    documents: int
    units: int
    characters: int
    hits: int
    rate: float  # per 10,000 characters
    interval: Interval | None


class ColumnRates(Struct):
    scale: Scale  # of the first column
    rates: list[GroupRate]


class RateCounter:
    """Keeps three numbers for each document, under its values of the columns."""

    def __init__(self, by: RatesBy) -> None:
        self._by = by
        self._documents: dict[tuple[str, ...], array] = defaultdict(lambda: array("q"))
        self._units: dict[str, int] = {}
        self._count = 0

    def add(self, cells: Mapping[str, str], hits: int, characters: int) -> None:
        self._count += 1
        name = cells.get(self._by.interval_unit, "").strip()
        # A document that names no unit is a unit of its own.
        unit = self._units.setdefault(name, self._count) if name else self._count
        values = tuple(cells.get(column, "") for column in self._by.columns)
        self._documents[values].extend((unit, hits, characters))
        if len(self._documents) > MAX_VALUES:
            raise InputError(StudyMessage.TOO_MANY_VALUES, limit=f"{MAX_VALUES:,}")

    def rates(self) -> ColumnRates:
        if not self._documents:
            return ColumnRates("name", [])
        groupings = [
            grouping(column, (values[place] for values in self._documents), "" if place else self._by.bin)
            for place, column in enumerate(self._by.columns)
        ]
        ranks = [{group: rank for rank, group in enumerate(each.groups)} for each in groupings]
        merged: dict[tuple[ValueGroup, ...], array] = defaultdict(lambda: array("q"))
        for values, documents in self._documents.items():
            groups = tuple(each.of_value[value] for each, value in zip(groupings, values, strict=True))
            merged[groups].extend(documents)
        in_order = sorted(merged, key=lambda groups: [ranks[place][g] for place, g in enumerate(groups)])
        return ColumnRates(groupings[0].scale, [_rate(groups, merged[groups]) for groups in in_order])


def _rate(groups: tuple[ValueGroup, ...], documents: array) -> GroupRate:
    units, hits, characters = np.array(documents).reshape(-1, 3).T
    distinct, owners = np.unique(units, return_inverse=True)
    interval = ratio_interval(np.bincount(owners, hits), np.bincount(owners, characters))
    if interval:
        interval = round(PER * interval[0], 4), round(PER * interval[1], 4)
    return GroupRate(
        groups=list(groups),
        documents=len(units),
        units=len(distinct),
        characters=int(characters.sum()),
        hits=int(hits.sum()),
        rate=round(float(PER * hits.sum() / max(characters.sum(), 1)), 4),
        interval=interval,
    )
