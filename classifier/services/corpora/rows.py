"""Changes to a corpus's rows, singly and in bulk."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Case, F, Q, QuerySet, Value, When
from django.utils.text import Truncator

from classifier.common.errors import ConflictError, InputError
from classifier.common.messages import ActivityMessage, CorpusMessage
from classifier.models import Corpus, Label, Row, Split
from classifier.models.cells import has_cell
from classifier.models.corpora import Edit, length_band
from classifier.models.labels import EMPTY_SET_KEY
from classifier.services.corpora import kept_columns, labels, row_counts
from classifier.services.corpora.corpora import UNLABELLED
from classifier.services.corpora.row_counts import Cell
from classifier.services.db import bulk
from classifier.services.projects import activity

_MOVES = {Split.TRAIN: ActivityMessage.MOVED_TO_TRAINING, Split.TEST: ActivityMessage.MOVED_TO_TEST}


def _cells(*rows: Row) -> Counter[Cell]:
    return Counter(Cell(row.label_id, row.split, row.length_band) for row in rows)


@transaction.atomic
def save_row(row: Row, *, user: User) -> None:
    """Add a new row, or store an edit of the version that `row.version` names."""
    corpus = row.corpus
    corpus.lock()
    row.label = labels.present(corpus, row.label_id)
    row.length_band = length_band(row.text)
    is_new = row.pk is None
    stored = Row() if is_new else unchanged(corpus, {row.pk: row.version}).get()
    if not is_new:
        differences = _differences(row, stored)
        row.version += 1
        row.edits = stored.edits | differences
        row.text_version = row.version if differences & (Edit.TEXT | Edit.TITLE) else stored.text_version
    _note_labeller(row, stored, user)
    row.save()
    kept_columns.add(corpus, row.columns)
    row_counts.adjust(corpus, added=_cells(row), removed=None if is_new else _cells(stored))
    template = ActivityMessage.ADDED_ROW if is_new else ActivityMessage.EDITED_ROW
    activity.record(corpus.project, user, template, text=Truncator(row.text).chars(20), corpus=corpus)


def _differences(row: Row, stored: Row) -> Edit:
    differs = {
        Edit.TEXT: row.text != stored.text,
        Edit.LABEL: row.label_id != stored.label_id,
        Edit.SPLIT: row.split != stored.split,
        Edit.TITLE: row.title != stored.title,
        Edit.SOURCE: row.source != stored.source,
        Edit.CELLS: row.columns != stored.columns,
    }
    return Edit(sum(part for part in Edit if differs[part]))


def _note_labeller(row: Row, stored: Row, user: User) -> None:
    """Name the user as the labeller if they set the label, or moved a model's label to the training set."""
    was_models = stored.split == Split.MODEL
    is_relabelled = row.label_id != stored.label_id
    if was_models and not is_relabelled and row.split == Split.TEST:
        raise InputError(CorpusMessage.MODEL_LABEL_IN_TEST)
    if row.split == Split.MODEL and (is_relabelled or not was_models):
        row.split = Split.TRAIN
    if is_relabelled or (was_models and row.split != Split.MODEL):
        row.labeller = user.username if row.label else None


@transaction.atomic
def add_rows(corpus: Corpus, named_rows: Sequence[tuple[str, Row]], *, user: User) -> list[Row]:
    """Add rows, each with its label's name."""
    by_name = labels.all_named(corpus, (name for name, _ in named_rows))
    for name, row in named_rows:
        row.label = by_name.get(name)
    return insert(corpus, [row for _, row in named_rows], user=user)


def insert(corpus: Corpus, rows: Sequence[Row], *, user: User) -> list[Row]:
    """Add rows under the caller's lock. The user is the labeller of those that no model labelled."""
    if not Corpus.objects.filter(pk=corpus.pk, is_multi_label=corpus.is_multi_label).exists():
        raise ConflictError(CorpusMessage.KIND_CHANGED)
    for row in rows:
        row.corpus = corpus
        row.length_band = length_band(row.text)
        if row.split != Split.MODEL:
            row.labeller = user.username if row.label_id else None
    row_counts.adjust(corpus, added=_cells(*rows))
    kept_columns.add(corpus, (name for row in rows for name in row.columns))
    activity.record(corpus.project, user, ActivityMessage.ADDED_ROWS, corpus=corpus, count=len(rows))
    return Row.objects.bulk_create(rows, batch_size=500)


def matching(
    corpus: Corpus,
    *,
    label: str | None = None,
    none_of_these: bool = False,
    split: str = "",
    query: str = "",
    column: str = "",
    value: str = "",
) -> QuerySet[Row]:
    """Return the rows that meet every condition that is given. The label "" means the unlabelled rows."""
    rows = corpus.rows
    if label == "":
        rows = rows.filter(label=None)
    elif label:
        wanted = corpus.labels.filter(name=label, replaced_by=None).first()
        rows = rows.filter(_has_label(corpus, wanted)) if wanted else rows.none()
    if none_of_these:
        rows = rows.filter(label__in=corpus.labels.filter(set_key=EMPTY_SET_KEY))
    if split:
        rows = rows.filter(split=split)
    if column:
        rows = rows.filter(has_cell(column, value))
    if query:
        rows = rows.filter(Q(text__icontains=query) | Q(title__icontains=query) | Q(source__icontains=query))
    return rows


def _has_label(corpus: Corpus, label: Label) -> Q:
    # Plain equality lets the database read one label's rows in order from the index.
    return labels.having(label) if corpus.is_multi_label else Q(label=label)


def with_ids(rows: QuerySet[Row], ids: Sequence[int]) -> Iterator[QuerySet[Row]]:
    """Yield the rows with these ids in parts, since one query cannot name very many."""
    for some in bulk.query_sized(ids):
        yield rows.filter(pk__in=some)


def unchanged(corpus: Corpus, versions: Mapping[int, int]) -> QuerySet[Row]:
    """Return these rows if each still has the version that the user saw. Call it in a transaction."""
    corpus.lock()
    rows = corpus.rows.filter(pk__in=versions)
    if dict(rows.values_list("pk", "version")) != versions:
        raise ConflictError(CorpusMessage.ROWS_CHANGED_MEANWHILE)
    return rows


@transaction.atomic
def relabel(
    corpus: Corpus, rows: QuerySet[Row], *, user: User, label: Label | None, picked: bool = False
) -> int:
    count = set_label(corpus, rows, label, labeller=user.username, picked=picked)
    activity.record(
        corpus.project, user, ActivityMessage.LABELLED_ROWS, corpus=corpus, label=label or "", count=count
    )
    return count


@transaction.atomic
def move(corpus: Corpus, rows: QuerySet[Row], *, user: User, split: Split) -> int:
    """Move the rows that a person chose to another set. Model-labelled rows stay as they are."""
    count = _move(corpus, rows.exclude(split=Split.MODEL), split, edits=F("edits").bitor(Edit.SPLIT.value))
    activity.record(corpus.project, user, _MOVES[split], corpus=corpus, count=count)
    return count


@transaction.atomic
def move_ids(corpus: Corpus, ids: Sequence[int], *, user: User, split: Split) -> int:
    """Move rows that chance chose, which is nobody's edit of them."""
    count = sum(_move(corpus, part, split) for part in with_ids(corpus.rows, ids))
    activity.record(corpus.project, user, _MOVES[split], corpus=corpus, count=count)
    return count


def _move(corpus: Corpus, rows: QuerySet[Row], split: Split, **values: object) -> int:
    return _update(corpus, rows, lambda cell: cell._replace(split=split.value), split=split.value, **values)


@transaction.atomic
def delete(corpus: Corpus, rows: QuerySet[Row], *, user: User) -> int:
    count = remove(corpus, rows)
    if count > 1:  # It may read every row, which is too much for one row's sake.
        kept_columns.drop_unused(corpus)
    activity.record(corpus.project, user, ActivityMessage.DELETED_ROWS, corpus=corpus, count=count)
    return count


# The rest leave the transaction and the activity list to their caller.
def set_label(
    corpus: Corpus, rows: QuerySet[Row], label: Label | None, *, labeller: str | None, picked: bool = False
) -> int:
    """Set or remove a label, which makes model-labelled rows training rows. With a labeller, it is an edit.

    `picked` marks only the rows that get their first label from a person. The others were chosen before.
    """
    corpus.project.lock()
    label = labels.present(corpus, label.pk) if label else None

    def relabelled(cell: Cell) -> Cell:
        split = Split.TRAIN.value if cell.split == Split.MODEL else cell.split
        return cell._replace(label_id=label.pk if label else None, split=split)

    return _update(
        corpus,
        rows,
        relabelled,
        label=label,
        split=Case(When(split=Split.MODEL, then=Value(Split.TRAIN)), default=F("split")),
        labeller=labeller if label else None,
        was_picked=Case(When(UNLABELLED, then=Value(picked)), default=F("was_picked")) if label else False,
        edits=F("edits").bitor(Edit.LABEL.value) if labeller else F("edits"),
    )


def set_model_label(corpus: Corpus, rows: QuerySet[Row], label_id: int, *, model: str | None) -> int:
    corpus.project.lock()
    label = labels.present(corpus, label_id)
    assert label
    return _update(
        corpus,
        rows,
        lambda cell: cell._replace(label_id=label.pk, split=Split.MODEL.value),
        label=label,
        split=Split.MODEL,
        labeller=model,
        was_picked=False,
    )


def remove(corpus: Corpus, rows: QuerySet[Row]) -> int:
    corpus.project.lock()
    row_counts.adjust(corpus, removed=row_counts.count(rows))
    count, _by_table = rows.delete()
    return count


def restore(corpus: Corpus, row: Row) -> None:
    """Put a removed row back in its place, and in its import unless that has been undone."""
    corpus.lock()
    row.label = labels.present(corpus, row.label_id)
    row.corpus_import = corpus.imports.filter(pk=row.corpus_import_id or 0).first()
    row.save(force_insert=True)
    kept_columns.add(corpus, row.columns)
    row_counts.adjust(corpus, added=_cells(row))


def _update(corpus: Corpus, rows: QuerySet[Row], change: Callable[[Cell], Cell], /, **values: object) -> int:
    """Give the rows these values and a new version. `change` says how that moves a row between counts."""
    corpus.project.lock()
    before = row_counts.count(rows)
    row_counts.adjust(corpus, added=row_counts.changed(before, change), removed=before)
    return rows.update(version=F("version") + 1, **values)
