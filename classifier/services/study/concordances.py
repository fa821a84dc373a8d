"""A concordance over a project's corpora. Nothing is stored, and one page of rows is held at a time."""

from collections import deque
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import reduce
from operator import or_
from typing import Literal

from django.db.models import Q

from classifier.engine.study.column_rates import ColumnRates, RateCounter
from classifier.engine.study.concordance import (
    CONTEXT,
    Distribution,
    Hit,
    Order,
    Query,
    distribution,
    first_hits,
    hits,
)
from classifier.engine.study.group_by import GroupBy
from classifier.engine.study.passages import Contents, Passage
from classifier.formats.books import CHAPTER_COLUMN, MATTER
from classifier.models import Corpus, Project, Study
from classifier.models.cells import has_cell, unpacked
from classifier.services.db.snapshots import Snapshot, snapshot
from classifier.services.study import studies
from classifier.services.study.comparisons import KeynessParams, Sides
from classifier.services.study.corpus_passages import PlacedRow, in_works, placed_rows, study_columns
from classifier.services.study.groups import Group, Members

MAX_PAGED_HITS = 10_000
Side = Literal["a", "b"]


@dataclass(frozen=True)
class Scope:
    """The rows that are searched."""

    corpora: Sequence[Corpus]
    group: Group = field(default_factory=Group)
    with_front_matter: bool = False
    # With a comparison, only one of its groups is searched, and as it was counted: without headings.
    comparison: KeynessParams | None = None
    side: Side = "a"


def scope_of(
    project: Project,
    *,
    corpus: Corpus | None,
    group: Group,
    with_front_matter: bool,
    study: Study | None,
    side: Side,
) -> Scope:
    """Return the scope that meets all these conditions. The study must be a comparison of two groups."""
    corpora = [corpus] if corpus else list(project.corpora.all())
    comparison = studies.params_of(study) if study else None
    if comparison:
        corpora = [each for each in corpora if each.pk in comparison.corpus_ids]
    group.check(corpora)
    group = group.with_present_label([each.pk for each in corpora])
    return Scope(corpora, group, with_front_matter and not comparison, comparison, side)


@dataclass
class Concordance:
    scope: Scope
    query: Query
    contents: Contents = field(default_factory=Contents)

    def hits(self, context: int = CONTEXT) -> Generator[Hit, None, None]:
        """Yield the hits in order. Offsets count from the row's title, if that is searched."""
        with snapshot() as moment:
            rows = self._rows(moment, self._may_hold_hit())
            yield from hits(self.query, map(self._passage, rows), context)

    def hits_with_columns(self) -> Iterator[tuple[Hit, dict[str, str]]]:
        """Yield the hits in order, each with the kept columns of its row."""
        waiting: deque[tuple[int, str | None]] = deque()  # the rows that were read ahead of the hits

        def passages(moment: Snapshot) -> Iterator[Passage]:
            for row in self._rows(moment, self._may_hold_hit()):
                waiting.append((row.passage.key, row.cells))
                yield self._passage(row)

        with snapshot() as moment:
            for hit in hits(self.query, passages(moment)):
                while waiting[0][0] != hit.key:
                    waiting.popleft()
                _key, cells = waiting[0]
                yield hit, unpacked(cells)

    def page(self, order: Order, start: int, count: int, context: int = CONTEXT) -> list[Hit]:
        with closing(self.hits(context)) as all_hits:  # Closing ends the snapshot.
            return first_hits(all_hits, order, start + count)[start:]

    def distribution(self) -> Distribution:
        with snapshot() as moment:
            return distribution(self.query, map(self._passage, self._rows(moment, Q())), self.contents)

    def distribution_by(self, by: GroupBy) -> tuple[Distribution, ColumnRates]:
        """Return the distribution, and the rates in each group of some columns."""
        by.check(study_columns(self.scope.corpora))
        counter = RateCounter(by)
        waiting: dict[int, PlacedRow] = {}  # the rows that have been read and not yet counted

        def passages(moment: Snapshot) -> Iterator[Passage]:
            for row in self._rows(moment, Q()):
                waiting[row.passage.key] = row
                yield self._passage(row)

        def count(passage: Passage, hit_count: int, characters: int) -> None:
            counter.add(waiting.pop(passage.key).columns, hit_count, characters)

        with snapshot() as moment:
            found = distribution(self.query, passages(moment), self.contents, count)
        return found, counter.rates()

    def front_matter_hits(self) -> int:
        """Return how many more hits there would be if front matter were searched too."""
        scope = self.scope
        if scope.with_front_matter or scope.comparison:
            return 0
        books = [each for each in scope.corpora if each.kept_columns.filter(name=CHAPTER_COLUMN).exists()]
        members = Members(scope.group)
        with snapshot() as moment:
            rows = placed_rows(moment, books, Contents(), only=has_cell(CHAPTER_COLUMN, str(MATTER)))
            return sum(1 for _ in hits(self.query, (row.with_heading() for row in rows if members.has(row))))

    def _rows(self, moment: Snapshot, only: Q) -> Iterator[PlacedRow]:
        """Yield the rows of the scope. `only` saves reading some that do not matter."""
        scope = self.scope
        groups = [scope.group, *(scope.comparison.groups if scope.comparison else ())]
        if any(group.first or group.last for group in groups):
            only = Q()  # Rows that have no chapter number get theirs by being counted.
        if scope.group.work:
            only &= in_works(scope.group.works)
        members = Members(scope.group)
        sides = Sides(scope.comparison) if scope.comparison else None
        for row in placed_rows(moment, scope.corpora, self.contents, only=only):
            is_on_side = not sides or sides.of(row) == "ab".index(scope.side)
            if is_on_side and (row.number or scope.with_front_matter) and members.has(row):
                yield row

    def _passage(self, row: PlacedRow) -> Passage:
        return row.passage if self.scope.comparison else row.with_heading()

    def _may_hold_hit(self) -> Q:
        """Match the rows that have some spelling of each character. For a pattern, this is an empty Q."""
        in_text = self._has_spellings("text")
        return in_text | (~Q(title="") & self._has_spellings("title")) if in_text else Q()

    def _has_spellings(self, column: str) -> Q:
        condition = Q()
        for spellings in self.query.spellings():
            condition &= reduce(or_, (Q(**{f"{column}__contains": spelling}) for spelling in spellings))
        return condition
