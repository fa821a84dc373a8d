"""Keeps RowCount in step with the rows. Whatever changes rows calls this in the same transaction."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from django.conf import settings
from django.db.models import Count, F, QuerySet

from classifier.engine.examples import require_class_limit
from classifier.models import Corpus, Row, RowCount, Split


class Cell(NamedTuple):
    label: str
    split: str
    length_band: int


def count(rows: QuerySet[Row]) -> Counter[Cell]:
    groups = rows.order_by().values_list(*Cell._fields).annotate(rows=Count("pk"))
    return Counter({Cell(*cell): total for *cell, total in groups})


def stored(corpus: Corpus) -> Counter[Cell]:
    return Counter(
        {Cell(each.label, each.split, each.length_band): each.rows for each in corpus.row_counts.all()}
    )


def adjust(
    corpus: Corpus, *, added: Counter[Cell] | None = None, removed: Counter[Cell] | None = None
) -> None:
    Corpus.objects.filter(pk=corpus.pk).update(revision=F("revision") + 1)
    counts = RowCount.objects.filter(corpus=corpus)
    change = Counter(added)
    change.subtract(removed or {})
    touched = counts.filter(label__in={cell.label for cell in change})
    change.update({Cell(*cell): rows for *cell, rows in touched.values_list(*Cell._fields, "rows")})
    touched.delete()
    RowCount.objects.bulk_create(
        RowCount(corpus=corpus, rows=rows, **cell._asdict()) for cell, rows in change.items() if rows
    )
    if added:
        require_class_limit(
            counts.exclude(label="").values("label").distinct().count(), settings.LIMITS.classes
        )


@dataclass(frozen=True)
class LabelCount:
    label: str
    train: int
    test: int
    model: int = 0

    @property
    def rows(self) -> int:
        return self.train + self.test + self.model


class Summary:
    def __init__(self, corpus: Corpus) -> None:
        self._cells = stored(corpus)
        self.rows = self._cells.total()

    def matching(self, *, label: str | None = None, split: str = "") -> int:
        cells = self._cells.items()
        return sum(rows for cell, rows in cells if label in (None, cell.label) and split in ("", cell.split))

    @property
    def names(self) -> list[str]:
        return [each.label for each in self.labels if each.label]

    @property
    def labels(self) -> list[LabelCount]:
        """In a model's order, with the unlabelled rows last."""
        totals: Counter[tuple[str, str]] = Counter()
        for cell, rows in self._cells.items():
            totals[cell.label, cell.split] += rows
        names = sorted({label for label, _ in totals}, key=lambda label: (not label, label))
        return [LabelCount(name, *(totals[name, split] for split in Split)) for name in names]

    @property
    def lengths(self) -> list[tuple[int, int, int]]:
        """For each band from the first to the last: its shortest length, its longest, and its rows."""
        bands: Counter[int] = Counter()
        for cell, rows in self._cells.items():
            bands[cell.length_band] += rows
        span = range(min(bands), max(bands) + 1) if bands else ()
        return [(2**band // 2, 2**band - 1, bands[band]) for band in span]
