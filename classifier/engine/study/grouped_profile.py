"""The shares and the degree of a table's documents, for each value of one or two columns."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from msgspec import Struct
from scipy import sparse

from classifier.common.checkpoints import checkpoint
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
from classifier.engine.study.group_by import DocumentGroup, GroupBy, group_documents
from classifier.engine.study.grouping import Scale, ValueGroup
from classifier.engine.study.intervals import typical_sizes

_UNKNOWN = (0.0, 1.0)  # the interval of a group with one unit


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
    values: list[ValueGroup]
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
    grouped = group_documents(by, counts.values, len(counts.by_class))
    groups = [_in_units(group, counts) for group in grouped.groups]
    labels = list(model.labels)

    share_sizes = np.transpose(
        [
            typical_sizes([(group.by_class[:, column], group.judged) for group in groups])
            for column in range(len(labels))
        ]
    )
    degree_sizes = typical_sizes([_degree_ratio(group, scale) for group in groups])
    profiles, listed = [], []
    for number, group in enumerate(groups):
        checkpoint()
        profiles.append(_group_profile(group, labels, scale, share_sizes[number], degree_sizes[number]))
        for place in group.members:
            if place in counts.listed:
                counts.listed[place].group = number
                listed.append(counts.listed[place])
    return GroupedProfile(labels, by, grouped.scales, profiles, listed, grouped.without_unit)


def _in_units(group: DocumentGroup, counts: DocumentCounts) -> _Group:
    """Return a group with its documents' counts added up by unit."""
    members = group.members
    summing = sparse.csr_array((np.ones(len(members), np.int64), (group.units, np.arange(len(members)))))
    by_class = summing @ counts.by_class[members]
    function_words = summing @ counts.function_words[members]
    return _Group(group.values, members.tolist(), by_class, function_words, counts.squares[members].sum())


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
        values=group.values,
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
