"""Writes a corpus's rows to a file, with the marks that keep some of them out of tests."""

from collections.abc import Callable, Collection, Iterator
from itertools import count
from typing import Any, BinaryIO

from django.db.models import QuerySet

from classifier.formats.base import EXPORT_COLUMNS, Export
from classifier.formats.tables import marks
from classifier.models import Corpus, Row, Split
from classifier.models.cells import unpacked
from classifier.services.corpora import corpora
from classifier.services.db.snapshots import Snapshot


def export_rows(
    moment: Snapshot, corpus: Corpus, rows: QuerySet[Row], kind: Export, out: BinaryIO, *, labellers: bool
) -> None:
    """Write the rows. A model's label goes with the model's name, or else does not go at all."""
    kept = list(moment.of(corpus.kept_columns.all()).values_list("name", flat=True))
    has_labellers = (
        labellers
        or moment.of(corpus.row_counts.filter(split=Split.MODEL)).exists()
        or any(
            map(marks.is_labeller_column, kept)
        )  # A kept one may name a model that a person has overruled.
    )
    has_picked = moment.of(corpus.rows.filter(was_picked=True)).exists()
    names = [*EXPORT_COLUMNS, *kept]
    if has_labellers:
        names.append(_free_name(marks.LABELLER_COLUMN, kept))
    if has_picked:
        names.append(_free_name(marks.PICKED_COLUMN, kept))

    write: Callable[..., None]
    if corpus.is_multi_label:
        label_field, no_label, write = "labels", None, kind.write_label_sets
    else:
        label_field, no_label, write = "label", "", kind.write

    def lines() -> Iterator[tuple[Any, ...]]:
        fields = (label_field, *EXPORT_COLUMNS[1:], "cells", "split", "labeller", "was_picked")
        found = corpora.stream(moment, corpus, rows, *fields)
        for label, text, title, source, cells, split, labeller, was_picked in found:
            is_models = split == Split.MODEL
            columns = unpacked(cells)
            line = [no_label if is_models and not kind.keeps_marks else label, text, title, source]
            line += [columns.get(name, "") for name in kept]
            if has_labellers:
                line.append(marks.model_cell(labeller or "") if is_models else labeller or "")
            if has_picked:
                line.append(marks.PICKED_CELL if was_picked else "")
            yield tuple(line)

    write(names, lines(), out)


def _free_name(name: str, taken: Collection[str]) -> str:
    """Return the name, with a number after it if a kept column has it in any letter case."""
    used = {each.casefold() for each in taken}
    if name not in used:
        return name
    return next(f"{name}_{number}" for number in count(2) if f"{name}_{number}" not in used)
