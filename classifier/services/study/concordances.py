"""A concordance over a project's corpora. Nothing is stored, and one page of rows is held at a time."""

from collections.abc import Iterator, Sequence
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

    def hits(self, context: int = CONTEXT) -> Iterator[Hit]:
        """Offsets count from the row's title, if it has one, and then a line break."""
        in_text, in_title = (
            Q(
                *(
                    reduce(or_, (Q(**{f"{name}__contains": each}) for each in its))
                    for its in self.query.spellings()
                )
            )
            for name in ("text", "title")
        )
        only = in_text | (~Q(title="") & in_title) if in_text else None
        with snapshot() as moment:
            rows = placed_rows(moment, self.sources, self.contents, only=only)
            yield from hits(self.query, (row.with_heading() for row in rows), context)

    def page(self, order: Order, start: int, count: int, context: int = CONTEXT) -> list[Hit]:
        found = self.hits(context)
        try:
            return first_hits(found, order, start + count)[start:]
        finally:
            found.close()  # type: ignore[attr-defined]  # which ends its snapshot

    def distribution(self) -> Distribution:
        with snapshot() as moment:
            rows = placed_rows(moment, self.sources, self.contents)
            return distribution(self.query, (row.with_heading() for row in rows), self.contents)
