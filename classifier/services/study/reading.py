"""The rows that a running study reads."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from django.db.models import Sum

from classifier.engine.study.passages import Contents
from classifier.formats.books import CHAPTER_COLUMN
from classifier.models import Corpus, Job, Project, RowCount
from classifier.services.db.snapshots import Snapshot
from classifier.services.jobs.runner import Run
from classifier.services.study.corpus_passages import PlacedRow, in_works, placed_rows


def book_corpora(project: Project) -> list[int]:
    """Return the ids of the corpora that were imported by chapter."""
    return list(project.corpora.filter(kept_columns__name=CHAPTER_COLUMN).values_list("pk", flat=True))


@dataclass
class Reading:
    run: Run
    moment: Snapshot
    sources: Sequence[Corpus]
    contents: Contents = field(default_factory=Contents)
    controls: Sequence[Corpus] = ()  # other corpora that the result depends on

    def counter(self, start: float = 0, end: float = 1) -> Callable[[], None]:
        """Return what to call for each row, to move the progress bar from `start` to `end`."""
        total = RowCount.objects.filter(corpus__in=self.sources).aggregate(all=Sum("rows", default=0))["all"]
        return self.run.counter(Job.Stage.MEASURING, total, start, end)

    def rows(self, start: float = 0, end: float = 1, work: str = "") -> Iterator[PlacedRow]:
        """Yield the rows, or those of one work, and move the progress bar from `start` to `end`."""
        count = self.counter(start, end)
        only = in_works([work]) if work else None
        return placed_rows(self.moment, self.sources, self.contents, only=only, on_row=count)
