"""Changes to a corpus's rows, singly and in bulk."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Case, F, Q, QuerySet, Value, When
from django.utils.text import Truncator

from classifier.common.errors import ConflictError, InputError
from classifier.common.messages import ActivityMessage, CorpusMessage
from classifier.models import Answer, Corpus, Labelling, Row, Split
from classifier.models.cells import has_cell
from classifier.models.corpora import Edit, length_band
from classifier.services.corpora import kept_columns, row_counts
from classifier.services.corpora.row_counts import Cell
from classifier.services.projects import activity

_IDS_PER_QUERY = 10_000
_MOVES = {
    Split.TRAIN: ActivityMessage.MOVED_TO_TRAINING,
    Split.TEST: ActivityMessage.MOVED_TO_TEST,
}


def _cell(row: Row) -> Counter[Cell]:
    return Counter([Cell(row.label, row.split, row.length_band)])


@transaction.atomic
def save_row(row: Row, *, user: User) -> None:
    """Adds a new row, or stores an edit of the version that `row.version` names."""
    corpus = row.corpus
    corpus.lock()
    row.length_band = length_band(row.text)
    before, stored = None, Row()
    if row.pk:
        stored = unchanged(corpus, {row.pk: row.version}).get()
        before = _cell(stored)
        row.version += 1
        row.edits = stored.edits | _differences(row, stored)
    _note_labeller(row, stored, user)
    row.save()
    kept_columns.add(corpus, row.columns)
    row_counts.adjust(corpus, added=_cell(row), removed=before)
    added, edited = (
        ActivityMessage.ADDED_ROW,
        ActivityMessage.EDITED_ROW,
    )
    activity.record(
        corpus.project, user, edited if before else added, text=Truncator(row.text).chars(20), corpus=corpus
    )


def _differences(row: Row, stored: Row) -> Edit:
    differs = {
        Edit.TEXT: row.text != stored.text,
        Edit.LABEL: row.label != stored.label,
        Edit.SPLIT: row.split != stored.split,
        Edit.TITLE: row.title != stored.title,
        Edit.SOURCE: row.source != stored.source,
        Edit.CELLS: row.columns != stored.columns,
    }
    return Edit(sum(part for part in Edit if differs[part]))


def _edited(part: Edit) -> dict[str, object]:
    """Returns the update that records a person's change to this part of the rows."""
    return {"edits": F("edits").bitor(part.value)}


def _note_labeller(row: Row, stored: Row, user: User) -> None:
    """Whoever changes a model's label, or moves that one row to the training set, has checked it."""
    was_models = stored.split == Split.MODEL
    if was_models and row.label == stored.label and row.split == Split.TEST:
        raise InputError(CorpusMessage.MODEL_LABEL_IN_TEST)
    if row.split == Split.MODEL and (row.label != stored.label or not was_models):
        row.split = Split.TRAIN
    if row.label != stored.label or (was_models and row.split != Split.MODEL):
        row.labeller = user.username if row.label else None


@transaction.atomic
def add_rows(corpus: Corpus, rows: Sequence[Row], *, user: User) -> list[Row]:
    """Adds the rows. The user becomes the labeller of each, unless it is model-labelled."""
    corpus.lock()
    for row in rows:
        row.corpus, row.length_band = corpus, length_band(row.text)
        if row.split != Split.MODEL:
            row.labeller = user.username if row.label else None
    row_counts.adjust(corpus, added=Counter(cell for row in rows for cell in _cell(row)))
    kept_columns.add(corpus, (name for row in rows for name in row.columns))
    activity.record(corpus.project, user, ActivityMessage.ADDED_ROWS, corpus=corpus, count=len(rows))
    return Row.objects.bulk_create(rows, batch_size=500)


def matching(
    corpus: Corpus,
    *,
    label: str | None = None,
    split: str = "",
    query: str = "",
    column: str = "",
    value: str = "",
) -> QuerySet[Row]:
    rows = corpus.rows if label is None else corpus.rows.filter(label=label)
    rows = rows.filter(split=split) if split else rows
    rows = rows.filter(has_cell(column, value)) if column else rows
    found = Q(text__icontains=query) | Q(title__icontains=query) | Q(source__icontains=query)
    return rows.filter(found) if query else rows


def unchanged(corpus: Corpus, versions: Mapping[int, int]) -> QuerySet[Row]:
    """These rows, if each still has the version that the user saw. Call it in the change's transaction."""
    corpus.lock()
    rows = corpus.rows.filter(pk__in=versions)
    if dict(rows.values_list("pk", "version")) != versions:
        raise ConflictError(CorpusMessage.ROWS_CHANGED_MEANWHILE)
    return rows


@transaction.atomic
def relabel(corpus: Corpus, rows: QuerySet[Row], *, user: User, label: str, picked: bool = False) -> int:
    count = set_label(corpus, rows, label, labeller=user.username, picked=picked or None)
    activity.record(
        corpus.project, user, ActivityMessage.LABELLED_ROWS, corpus=corpus, label=label, count=count
    )
    return count


@transaction.atomic
def rename_label(corpus: Corpus, *, user: User, old: str, new: str) -> int:
    """Giving it another label's name merges the two."""
    count = _update(corpus, corpus.rows.filter(label=old), label=new)
    Answer.objects.filter(item__labelling__corpus=corpus, label=old).update(label=new)
    for labelling in Labelling.objects.filter(corpus=corpus):
        labelling.rename_class(old, new)
    activity.record(
        corpus.project, user, ActivityMessage.RENAMED_LABEL, old=old, new=new, corpus=corpus, count=count
    )
    return count


@transaction.atomic
def move(corpus: Corpus, rows: QuerySet[Row], *, user: User, split: Split) -> int:
    """Model-labelled rows stay as they are."""
    count = _update(corpus, rows.exclude(split=Split.MODEL), _edited(Edit.SPLIT), split=split.value)
    activity.record(corpus.project, user, _MOVES[split], corpus=corpus, count=count)
    return count


def with_ids(rows: QuerySet[Row], ids: Sequence[int]) -> Iterator[QuerySet[Row]]:
    """For more rows than one query can name."""
    for start in range(0, len(ids), _IDS_PER_QUERY):
        yield rows.filter(pk__in=ids[start : start + _IDS_PER_QUERY])


@transaction.atomic
def move_ids(corpus: Corpus, ids: Sequence[int], *, user: User, split: Split) -> int:
    count = sum(_update(corpus, part, split=split.value) for part in with_ids(corpus.rows, ids))
    activity.record(corpus.project, user, _MOVES[split], corpus=corpus, count=count)
    return count


@transaction.atomic
def delete(corpus: Corpus, rows: QuerySet[Row], *, user: User) -> int:
    count = remove(corpus, rows)
    if count > 1:  # It may read every row, which is too much for one row's sake.
        kept_columns.drop_unused(corpus)
    activity.record(corpus.project, user, ActivityMessage.DELETED_ROWS, corpus=corpus, count=count)
    return count


# The rest leave the transaction and the activity list to their caller.
def set_label(
    corpus: Corpus, rows: QuerySet[Row], label: str, *, labeller: str | None, picked: bool | None = None
) -> int:
    """Sets a person's label, or takes a label back if there is no `labeller`, which is not an edit.

    `picked` is left as it is if it is None.
    """
    marks: dict[str, object] = {"labeller": labeller if label else None}
    if picked is not None:
        marks["was_picked"] = picked
    if labeller:
        marks |= _edited(Edit.LABEL)
    split = Case(When(split=Split.MODEL, then=Value(Split.TRAIN)), default=F("split"))
    return _update(corpus, rows, marks | {"split": split}, label=label)


def set_model_label(corpus: Corpus, rows: QuerySet[Row], label: str, *, model: str) -> int:
    return _update(corpus, rows, {"labeller": model}, label=label, split=Split.MODEL.value)


def remove(corpus: Corpus, rows: QuerySet[Row]) -> int:
    corpus.project.lock()
    row_counts.adjust(corpus, removed=row_counts.count(rows))
    return rows.delete()[0]


def restore(corpus: Corpus, row: Row) -> None:
    """Puts a removed row back in its place, and in its import unless that has been undone."""
    corpus.lock()
    row.corpus_import = corpus.imports.filter(pk=row.corpus_import_id or 0).first()
    row.save(force_insert=True)
    kept_columns.add(corpus, row.columns)
    row_counts.adjust(corpus, added=_cell(row))


def _update(corpus: Corpus, rows: QuerySet[Row], more: Mapping[str, object] = {}, **change: str) -> int:
    """A split in `more` is the one that takes model-labelled rows to the training set."""
    corpus.project.lock()
    before = row_counts.count(rows)
    after: Counter[Cell] = Counter()
    for cell, count in before.items():
        is_checked = "split" in more and cell.split == Split.MODEL
        after[cell._replace(split=Split.TRAIN if is_checked else cell.split)._replace(**change)] += count  # type: ignore[arg-type]
    row_counts.adjust(corpus, added=after, removed=before)
    return rows.update(version=F("version") + 1, **change, **more)
