"""A concordance over a project's corpora. Nothing is stored, and one page of rows is held at a time."""

from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import reduce
from operator import or_

from django.db.models import Q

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
from classifier.engine.study.passages import Contents
from classifier.models import Corpus
from classifier.services.db.snapshots import snapshot
from classifier.services.study.corpus_passages import placed_rows

MAX_PAGED_HITS = 10_000


@dataclass
class Concordance:
    sources: Sequence[Corpus]
    query: Query
    contents: Contents = field(default_factory=Contents)

    def hits(self, context: int = CONTEXT) -> Generator[Hit, None, None]:
        """Yield the hits in order. Offsets count from the row's title, if it has one, and a line break."""
        in_text = self._may_hold_hit("text")
        only = in_text | (~Q(title="") & self._may_hold_hit("title")) if in_text else None
        with snapshot() as moment:
            rows = placed_rows(moment, self.sources, self.contents, only=only)
            yield from hits(self.query, (row.with_heading() for row in rows), context)

    def _may_hold_hit(self, column: str) -> Q:
        """Match the rows that have some spelling of each character. For a pattern, this is an empty Q."""
        condition = Q()
        for spellings in self.query.spellings():
            condition &= reduce(or_, (Q(**{f"{column}__contains": spelling}) for spelling in spellings))
        return condition

    def page(self, order: Order, start: int, count: int, context: int = CONTEXT) -> list[Hit]:
        with closing(self.hits(context)) as all_hits:  # Closing ends the snapshot.
            return first_hits(all_hits, order, start + count)[start:]

    def distribution(self) -> Distribution:
        with snapshot() as moment:
            rows = placed_rows(moment, self.sources, self.contents)
            return distribution(self.query, (row.with_heading() for row in rows), self.contents)
