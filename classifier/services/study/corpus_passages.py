"""A corpus's rows as passages. A row's source is its work, and its title is its chapter's heading."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from django.db.models import Q

from classifier.engine.study.passages import Contents, Passage
from classifier.formats.books import CHAPTER_COLUMN
from classifier.models import Corpus, KeptColumn, Row
from classifier.models.cells import has_cell, unpacked
from classifier.services.corpora import corpora
from classifier.services.corpora.interning import PartIds, part_ids
from classifier.services.db.snapshots import Snapshot

_MAX_OPENED_ROWS = 2_000
# A study takes a row's own fields for columns too. No kept column has these names.
ROW_FIELDS = "label", "source", "title"


def study_columns(sources: Iterable[Corpus]) -> list[str]:
    """Return the columns that these corpora can be grouped by: the kept ones, and then the rows' own.

    Groups must not overlap, so the label is no column of a multi-label corpus.
    """
    kept = KeptColumn.objects.filter(corpus__in=sources).order_by("name").values_list("name", flat=True)
    has_label_sets = any(corpus.is_multi_label for corpus in sources)
    return [*kept.distinct(), *(name for name in ROW_FIELDS if name != "label" or not has_label_sets)]


class PlacedRow(NamedTuple):
    passage: Passage
    work: str
    number: int
    heading: str
    label_ids: PartIds  # of its single labels
    cells: str | None
    label: str
    source: str

    @property
    def columns(self) -> dict[str, str]:
        """Return the row's own fields that are filled in, and its kept columns."""
        own = zip(ROW_FIELDS, (self.label, self.source, self.heading), strict=True)
        return {name: cell for name, cell in own if cell} | unpacked(self.cells)

    def with_heading(self) -> Passage:
        return (
            self.passage._replace(text=f"{self.heading}\n{self.passage.text}")
            if self.heading
            else self.passage
        )


def in_works(works: Collection[str]) -> Q:
    """Match the rows of these works. Rows that have no source are a work with their corpus's name."""
    return Q(source__in=works) | Q(source="", corpus__name__in=works)


def placed_rows(
    moment: Snapshot,
    sources: Sequence[Corpus],
    contents: Contents,
    *,
    only: Q | None = None,
    on_row: Callable[[], None] = lambda: None,
) -> Iterator[PlacedRow]:
    for corpus in sources:
        rows = corpus.rows.filter(only or Q())
        labels = moment.of(corpus.labels.all())
        parts = part_ids(labels)
        classes = {} if corpus.is_multi_label else dict(labels.values_list("pk", "name"))
        for key, source, title, cells, label_id, text in corpora.stream(
            moment, corpus, rows, "id", "source", "title", "cells", "label_id", "text"
        ):
            on_row()
            work, number = source or corpus.name, _number_in(cells) if cells else None
            place = contents.place_of(work, title, number, key)
            number = contents.places[place].number if number is None else number
            label_ids, label = parts.get(label_id, frozenset()), classes.get(label_id, "")
            yield PlacedRow(Passage(place, text, key), work, number, title, label_ids, cells, label, source)


def _number_in(cells: str) -> int | None:
    number = unpacked(cells).get(CHAPTER_COLUMN, "") if CHAPTER_COLUMN in cells else ""
    return int(number) if number.isdecimal() and len(number) < 7 else None


def chapter_text(first: Row, characters: int) -> tuple[str, bool]:
    """Return about so many characters of the chapter that opens with this row, and whether that is all."""
    rows = first.corpus.rows.filter(pk__gte=first.pk, source=first.source, title=first.title).order_by("pk")
    if number := first.columns.get(CHAPTER_COLUMN):
        rows = rows.filter(has_cell(CHAPTER_COLUMN, number))
    texts: list[str] = []
    size = 0
    for text in rows.values_list("text", flat=True)[: _MAX_OPENED_ROWS + 1].iterator(20):
        size += len(text) + 1
        if texts and (size > characters or len(texts) == _MAX_OPENED_ROWS):
            return "\n".join(texts), False
        texts.append(text)
    return "\n".join(texts), True
