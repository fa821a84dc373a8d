"""Keeps RowCount in step with the rows. Whatever changes rows calls this in the same transaction."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.conf import settings
from django.db.models import Count, F, Q, QuerySet, Sum

from classifier.engine.examples import require_class_limit
from classifier.models import Corpus, Row, RowCount, Split
from classifier.models.labels import EMPTY_SET_KEY
from classifier.services.db import bulk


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
    label_ids = list({cell.label_id for cell in totals if cell.label_id})
    for condition in [Q(label=None), *(Q(label__in=some) for some in bulk.query_sized(label_ids))]:
        affected = corpus.row_counts.filter(condition)
        totals.update(_as_counter(affected))
        affected.delete()
    values = [(corpus.pk, *cell, rows) for cell, rows in totals.items() if rows]
    bulk.insert(RowCount, ("corpus_id", *Cell._fields, "rows"), values)
    # Only the labels that rows have count towards the limit, but those are slower to count.
    if added and corpus.labels.single().count() > settings.LIMITS.classes:
        require_class_limit(len(RowTotals(corpus).names), settings.LIMITS.classes)


def by_single_label(counts: QuerySet[RowCount]) -> Counter[tuple[str, str]]:
    """Return the rows for each single label's name and each split. A row counts for each of its labels."""
    groups = counts.exclude(label=None).values_list("label__name", "label__parts__part__name", "split")
    totals: Counter[tuple[str, str]] = Counter()
    for own, part, split, rows in groups.annotate(Sum("rows")):
        if own or part:
            totals[own or part, split] += rows
    return totals


@dataclass(frozen=True)
class LabelCount:
    label: str  # empty for the unlabelled rows
    train: int
    test: int
    model: int

    @property
    def rows(self) -> int:
        return self.train + self.test + self.model


def none_of_these(corpus: Corpus) -> LabelCount:
    """Return the rows of a multi-label corpus that were judged to have none of the labels."""
    empty_set = corpus.labels.filter(set_key=EMPTY_SET_KEY)
    counts = corpus.row_counts.filter(label__in=empty_set)
    rows = Counter(dict(counts.values_list("split").annotate(Sum("rows"))))
    return LabelCount("", rows[Split.TRAIN], rows[Split.TEST], rows[Split.MODEL])


class LengthCount(NamedTuple):
    shortest: int
    longest: int
    rows: int


class RowTotals:
    """A corpus's numbers of rows, by the name of their label, their split and their length.

    A row with several labels counts for each of them.
    """

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        counts = corpus.row_counts.all()
        self._by_label_and_split = by_single_label(counts)
        for split, rows in counts.filter(label=None).values_list("split", "rows"):
            self._by_label_and_split["", split] += rows
        self._by_split: Counter[str] = Counter()
        self._by_band: Counter[int] = Counter()
        for split, band, rows in counts.values_list("split", "length_band").annotate(Sum("rows")):
            self._by_split[split] += rows
            self._by_band[band] += rows
        self.rows = self._by_band.total()

    def matching(self, *, label: str | None = None, split: str = "") -> int:
        splits = [split] if split else Split.values
        if label is None:
            return sum(self._by_split[each] for each in splits)
        return sum(self._by_label_and_split[label, each] for each in splits)

    @cached_property
    def none_of_these(self) -> LabelCount:
        return none_of_these(self._corpus)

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
