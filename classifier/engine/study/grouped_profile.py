"""The shares and the degree of a table's documents, for each value of one or two columns."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from msgspec import Struct
from scipy import sparse

from classifier.common.checkpoints import checkpoint
from classifier.common.errors import InputError
from classifier.common.messages import StudyMessage
from classifier.engine.arrays import Floats
from classifier.engine.degree.scale import DegreeScale
from classifier.engine.scoring.model import Model
from classifier.engine.study.document_counts import (
    MAX_LISTED,
    DocumentCounts,
    DocumentProfile,
    TableDocument,
    count_documents,
)
from classifier.engine.study.estimates import (
    Estimates,
    degree_as_ratio,
    degree_with_interval,
    share_intervals,
    shares_from,
)
from classifier.engine.study.grouping import Grouping, Scale, ValueGroup, bin_width, grouping
from classifier.engine.study.intervals import typical_sizes

MAX_COLUMNS = 2
MAX_GROUPS = 5_000
_UNKNOWN = (0.0, 1.0)  # the interval of a group with one unit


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
            if column not in available:
                raise InputError(
                    StudyMessage.NO_COLUMN_TO_PROFILE, column=column, columns=", ".join(available) or "–"
                )


class GroupProfile(Estimates, kw_only=True):
    group: str
    values: list[ValueGroup]  # one for each column
    documents: int
    units: int  # those with judged text, which the intervals rest on
    largest_unit: float  # its share of the judged characters


class GroupedProfile(Struct):
    labels: list[str]
    by: GroupBy
    scales: list[Scale]  # one for each column
    groups: list[GroupProfile]
    documents: list[DocumentProfile]  # in the order of their groups
    without_unit: int  # documents whose cell is empty in the column of units
    front_matter: int = 0  # rows that were left out as such


@dataclass
class _Group:
    values: tuple[ValueGroup, ...]
    members: list[int]  # the places of its documents
    by_class: Floats  # (units, classes + 1)
    function_words: sparse.csr_array  # (units, words)
    squares: float

    @property
    def judged(self) -> Floats:
        return self.by_class[:, :-1].sum(axis=1)


def grouped_profile(
    model: Model,
    scale: DegreeScale,
    documents: Iterable[TableDocument],
    by: GroupBy,
    max_listed: float = MAX_LISTED,
) -> GroupedProfile:
    counts = count_documents(model, scale, documents, by.needed_columns, max_listed)
    return profile_of_counts(counts, by, model.labels, scale)


def profile_of_counts(
    counts: DocumentCounts, by: GroupBy, labels: Sequence[str], scale: DegreeScale
) -> GroupedProfile:
    groupings = _groupings(counts, by)
    members = _members(counts, by, groupings)
    if len(members) > MAX_GROUPS:
        raise InputError(StudyMessage.TOO_MANY_GROUPS, count=f"{len(members):,}", limit=f"{MAX_GROUPS:,}")
    units = _units(counts, by)
    groups = [_in_units(values, places, counts, units) for values, places in members.items()]

    share_sizes = np.transpose(
        [
            typical_sizes([(group.by_class[:, column], group.judged) for group in groups])
            for column in range(len(labels))
        ]
    )
    degree_sizes = typical_sizes([_degree_ratio(group, scale) for group in groups])
    profiles, documents = [], []
    for number, group in enumerate(groups):
        checkpoint()
        profiles.append(_group_profile(group, labels, scale, share_sizes[number], degree_sizes[number]))
        for place in group.members:
            if place in counts.listed:
                counts.listed[place].group = number
                documents.append(counts.listed[place])
    without_unit = sum(not cell.strip() for cell in counts.values.get(by.interval_unit, ()))
    scales = [column.scale for column in groupings]
    return GroupedProfile(list(labels), by, scales, profiles, documents, without_unit)


def axis_column(scales: Sequence[Scale]) -> int:
    """Return the place of the column that takes the bins and the chart's axis."""
    for scale in ("time", "number"):
        if scale in scales:
            return scales.index(scale)
    return 0


def _groupings(counts: DocumentCounts, by: GroupBy) -> list[Grouping]:
    groupings = [grouping(column, counts.values[column]) for column in by.columns]
    if by.bin and groupings:
        place = axis_column([column.scale for column in groupings])
        groupings[place] = grouping(by.columns[place], counts.values[by.columns[place]], by.bin)
    return groupings


def _members(
    counts: DocumentCounts, by: GroupBy, groupings: Sequence[Grouping]
) -> dict[tuple[ValueGroup, ...], list[int]]:
    """Return the places of each group's documents, with the groups in order."""
    columns = [(found, counts.values[name]) for found, name in zip(groupings, by.columns, strict=True)]
    members = defaultdict(list)
    for place in range(len(counts.by_class)):
        members[tuple(found.of_value[cells[place]] for found, cells in columns)].append(place)
    ranks = [{group: rank for rank, group in enumerate(found.groups)} for found in groupings]
    in_order = sorted(members, key=lambda values: [ranks[place][value] for place, value in enumerate(values)])
    return {values: members[values] for values in in_order}


def _units(counts: DocumentCounts, by: GroupBy) -> np.ndarray:
    """Return a number for each document's unit. Empty cells are one unit, since they may well be."""
    if not by.interval_unit:
        return np.arange(len(counts.by_class))
    cells = counts.values[by.interval_unit]
    found = grouping(by.interval_unit, cells)
    numbers = {group: number for number, group in enumerate(found.groups)}
    return np.array([numbers[found.of_value[cell]] for cell in cells])


def _in_units(
    values: tuple[ValueGroup, ...], members: list[int], counts: DocumentCounts, units: np.ndarray
) -> _Group:
    """Return a group with its documents' counts added up by unit."""
    _, own_units = np.unique(units[members], return_inverse=True)
    summing = sparse.csr_array((np.ones(len(members), np.int64), (own_units, np.arange(len(members)))))
    by_class = summing @ counts.by_class[members]
    function_words = summing @ counts.function_words[members]
    return _Group(values, members, by_class, function_words, counts.squares[members].sum())


def _degree_ratio(group: _Group, scale: DegreeScale) -> tuple[Floats, Floats]:
    degree = scale.estimate(group.function_words.sum(axis=0))
    if degree is None:
        return np.zeros(0), np.zeros(0)
    return degree_as_ratio(scale, group.function_words, degree)


def _group_profile(
    group: _Group, labels: Sequence[str], scale: DegreeScale, share_sizes: Floats, degree_size: float
) -> GroupProfile:
    totals = group.by_class.sum(axis=0)
    judged = group.judged.sum()
    unit_count = int(np.count_nonzero(group.judged))
    by_sentences = judged**2 / max(group.squares, 1)
    intervals = share_intervals(group.by_class[:, :-1], labels, np.minimum(share_sizes, by_sentences))
    degree, degree_interval = degree_with_interval(scale, group.function_words, degree_size)
    if unit_count < 2:
        intervals = dict.fromkeys(intervals, _UNKNOWN)
        degree_interval = None if degree is None else _UNKNOWN
    return GroupProfile(
        group=" · ".join(value.name for value in group.values),
        values=list(group.values),
        documents=len(group.members),
        units=unit_count,
        largest_unit=round(float(group.judged.max() / max(judged, 1)), 4),
        characters=int(totals.sum()),
        judged=int(judged),
        shares=shares_from(totals, labels),
        intervals=intervals,
        degree=degree,
        degree_interval=degree_interval,
    )
