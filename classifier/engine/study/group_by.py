"""Sorts documents into groups by one or two columns, and into the units that their intervals rest on."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from classifier.common.errors import InputError
from classifier.common.messages import StudyMessage
from classifier.engine.arrays import Integers
from classifier.engine.study.grouping import Grouping, Scale, ValueGroup, bin_width, grouping

MAX_COLUMNS = 2
MAX_GROUPS = 5_000
Cells = Mapping[str, Sequence[str]]  # every document's cell, by the name of its column


class GroupBy(Struct, frozen=True):
    columns: Sequence[str] = ()  # With none, all the documents are one group.
    bin: str = ""  # a width, for the first column that has dates or numbers
    interval_unit: str = ""  # a column; or else each document is a unit

    @property
    def needed_columns(self) -> list[str]:
        return [*self.columns, self.interval_unit] if self.interval_unit else list(self.columns)

    def check(self, available: Sequence[str]) -> None:
        """Refuse settings that cannot work on a table with these columns."""
        if len(self.columns) > MAX_COLUMNS or len(set(self.columns)) < len(self.columns):
            raise InputError(StudyMessage.TOO_MANY_COLUMNS)
        if bin_width(self.bin) and not self.columns:
            raise InputError(StudyMessage.NO_COLUMN_TO_GROUP_BY)
        for column in self.needed_columns:
            require_column(column, available)


class DocumentGroup(NamedTuple):
    values: list[ValueGroup]  # one for each column
    members: Integers  # the places of its documents
    units: Integers  # each member's unit, numbered from 0 within the group


class DocumentGroups(NamedTuple):
    scales: list[Scale]  # one for each column
    groups: list[DocumentGroup]  # in order
    without_unit: int  # documents whose cell is empty in the column of units


def require_column(column: str, available: Sequence[str]) -> None:
    if column not in available:
        raise InputError(StudyMessage.NO_SUCH_COLUMN, column=column, columns=", ".join(available) or "–")


def group_documents(by: GroupBy, cells: Cells, count: int) -> DocumentGroups:
    """Return the groups of `count` documents, given their cells in the columns that `by` needs."""
    groupings = _groupings(by, cells)
    members = _members(by, cells, groupings, count)
    if len(members) > MAX_GROUPS:
        raise InputError(StudyMessage.TOO_MANY_GROUPS, count=f"{len(members):,}", limit=f"{MAX_GROUPS:,}")
    units = _units(by.interval_unit, cells[by.interval_unit]) if by.interval_unit else np.arange(count)
    groups = []
    for values, places in members.items():
        _, own_units = np.unique(units[places], return_inverse=True)
        groups.append(DocumentGroup(list(values), np.array(places), own_units))
    without_unit = sum(not cell.strip() for cell in cells.get(by.interval_unit, ()))
    return DocumentGroups([column.scale for column in groupings], groups, without_unit)


def axis_column(scales: Sequence[Scale]) -> int:
    """Return the place of the column that takes the bins and the chart's axis."""
    for scale in ("time", "number"):
        if scale in scales:
            return scales.index(scale)
    return 0


def _groupings(by: GroupBy, cells: Cells) -> list[Grouping]:
    groupings = [grouping(column, cells[column]) for column in by.columns]
    if by.bin and groupings:
        place = axis_column([column.scale for column in groupings])
        groupings[place] = grouping(by.columns[place], cells[by.columns[place]], by.bin)
    return groupings


def _members(
    by: GroupBy, cells: Cells, groupings: Sequence[Grouping], count: int
) -> dict[tuple[ValueGroup, ...], list[int]]:
    """Return the places of each group's documents, with the groups in order."""
    columns = [(found, cells[name]) for found, name in zip(groupings, by.columns, strict=True)]
    members = defaultdict(list)
    for place in range(count):
        members[tuple(found.of_value[column[place]] for found, column in columns)].append(place)
    ranks = [{group: rank for rank, group in enumerate(found.groups)} for found in groupings]
    in_order = sorted(members, key=lambda values: [ranks[place][value] for place, value in enumerate(values)])
    return {values: members[values] for values in in_order}


def _units(column: str, cells: Sequence[str]) -> Integers:
    """Return a number for each document's unit. Empty cells are one unit, since they may well be."""
    found = grouping(column, cells)
    numbers = {group: number for number, group in enumerate(found.groups)}
    return np.array([numbers[found.of_value[cell]] for cell in cells], np.int64)
