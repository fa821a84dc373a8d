"""Keeps RowCount in step with the rows. Whatever changes rows calls this in the same transaction."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from django.conf import settings
from django.db.models import Count, F, Q, QuerySet

from classifier.engine.examples import require_class_limit
from classifier.models import Corpus, Row, RowCount, Split


class Cell(NamedTuple):
    """A kind of row that is counted."""

    label_id: int | None
    split: str
    length_band: int


def count(rows: QuerySet[Row]) -> Counter[Cell]:
    groups = rows.order_by().values_list(*Cell._fields).annotate(rows=Count("pk"))
    return Counter({Cell(*cell): total for *cell, total in groups})


def stored(corpus: Corpus) -> Counter[Cell]:
    return _as_counter(corpus.row_counts.all())


def _as_counter(counts: QuerySet[RowCount]) -> Counter[Cell]:
    return Counter({Cell(*cell): total for *cell, total in counts.values_list(*Cell._fields, "rows")})


def changed(counts: Counter[Cell], change: Callable[[Cell], Cell]) -> Counter[Cell]:
    """Return what the counts become when the change is made to each of their rows."""
    after: Counter[Cell] = Counter()
    for cell, rows in counts.items():
        after[change(cell)] += rows
    return after


def note_change(corpus: Corpus) -> None:
    Corpus.objects.filter(pk=corpus.pk).update(revision=F("revision") + 1)


def adjust(
    corpus: Corpus, *, added: Counter[Cell] | None = None, removed: Counter[Cell] | None = None
) -> None:
    note_change(corpus)
    totals = Counter(added)
    totals.subtract(removed or {})
    affected = corpus.row_counts.filter(Q(label__in={cell.label_id for cell in totals}) | Q(label=None))
    totals.update(_as_counter(affected))
    affected.delete()
    RowCount.objects.bulk_create(
        RowCount(corpus=corpus, rows=rows, **cell._asdict()) for cell, rows in totals.items() if rows
    )
    if added:
        labels_in_use = corpus.row_counts.exclude(label=None).values("label").distinct().count()
        require_class_limit(labels_in_use, settings.LIMITS.classes)


@dataclass(frozen=True)
class LabelCount:
    label: str  # empty for the unlabelled rows
    train: int
    test: int
    model: int

    @property
    def rows(self) -> int:
        return self.train + self.test + self.model


class LengthCount(NamedTuple):
    shortest: int
    longest: int
    rows: int


class RowTotals:
    """A corpus's numbers of rows, by the name of their label, their split and their length."""

    def __init__(self, corpus: Corpus) -> None:
        self._by_label_and_split: Counter[tuple[str, str]] = Counter()
        self._by_band: Counter[int] = Counter()
        for name, split, band, rows in corpus.row_counts.values_list(
            "label__name", "split", "length_band", "rows"
        ):
            self._by_label_and_split[name or "", split] += rows
            self._by_band[band] += rows
        self.rows = self._by_band.total()

    def matching(self, *, label: str | None = None, split: str = "") -> int:
        return sum(
            rows
            for (its_label, its_split), rows in self._by_label_and_split.items()
            if label in (None, its_label) and split in ("", its_split)
        )

    @property
    def names(self) -> list[str]:
        return [count.label for count in self.labels if count.label]

    @property
    def labels(self) -> list[LabelCount]:
        """Return the labels that rows have, in a model's order, with the unlabelled rows last."""
        totals = self._by_label_and_split
        names = sorted({name for name, _ in totals}, key=lambda name: (not name, name))
        return [
            LabelCount(name, totals[name, Split.TRAIN], totals[name, Split.TEST], totals[name, Split.MODEL])
            for name in names
        ]

    @property
    def lengths(self) -> list[LengthCount]:
        """Return every length band from the first that has rows to the last."""
        if not self._by_band:
            return []
        bands = range(min(self._by_band), max(self._by_band) + 1)
        return [LengthCount(2**band // 2, 2**band - 1, self._by_band[band]) for band in bands]
