"""A concordance's rate in each group of one or two columns, with intervals between documents or units."""

import sys
from array import array
from collections.abc import Mapping

import numpy as np
from msgspec import Struct

from classifier.engine.arrays import Floats, Integers
from classifier.engine.study.group_by import DocumentGroup, GroupBy, group_documents
from classifier.engine.study.grouping import Scale, ValueGroup
from classifier.engine.study.intervals import Interval, ratio_interval, typical_sizes
from classifier.engine.study.keyness import PER


class GroupRate(Struct):
    values: list[ValueGroup]  # one for each column
    documents: int
    units: int
    characters: int
    hits: int
    rate: float  # per 10,000 characters
    interval: Interval | None  # None if it rests on one unit


class ColumnRates(Struct):
    by: GroupBy
    scales: list[Scale]  # one for each column
    rates: list[GroupRate]
    without_unit: int


class RateCounter:
    """Keeps each document's hits, its length, and its cells in the columns that are needed."""

    def __init__(self, by: GroupBy) -> None:
        self._by = by
        self._cells: dict[str, list[str]] = {column: [] for column in by.needed_columns}
        self._hits = array("q")
        self._characters = array("q")

    def add(self, cells: Mapping[str, str], hits: int, characters: int) -> None:
        for column, values in self._cells.items():
            values.append(sys.intern(cells.get(column, "")))  # Many documents then share one string.
        self._hits.append(hits)
        self._characters.append(characters)

    def rates(self) -> ColumnRates:
        if not self._hits:
            return ColumnRates(self._by, [], [], 0)
        grouped = group_documents(self._by, self._cells, len(self._hits))
        hits, characters = np.array(self._hits), np.array(self._characters)
        by_unit = [(_by_unit(group, hits), _by_unit(group, characters)) for group in grouped.groups]
        rates = [
            _rate(group, *counts, size)
            for group, counts, size in zip(grouped.groups, by_unit, typical_sizes(by_unit), strict=True)
        ]
        return ColumnRates(self._by, grouped.scales, rates, grouped.without_unit)


def _by_unit(group: DocumentGroup, counts: Integers) -> Floats:
    """Return the sum for each of the group's units, given a count for every document."""
    return np.bincount(group.units, counts[group.members]).astype(float)


def _rate(group: DocumentGroup, hits: Floats, characters: Floats, max_size: float) -> GroupRate:
    """Return the group's rate, given the hits and the characters of each of its units."""
    unit_count = int(np.count_nonzero(characters))
    interval = None
    if unit_count > 1:
        low, high = ratio_interval(hits, characters, max_size)
        interval = round(PER * low, 4), round(PER * high, 4)
    return GroupRate(
        values=group.values,
        documents=len(group.members),
        units=unit_count,
        characters=int(characters.sum()),
        hits=int(hits.sum()),
        rate=round(float(PER * hits.sum() / max(characters.sum(), 1)), 4),
        interval=interval,
    )
