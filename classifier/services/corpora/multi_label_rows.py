"""The changes to rows that only a multi-label corpus has. rows.py has those that every corpus has."""

from collections import Counter
from collections.abc import Callable, Sequence

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Case, F, QuerySet, Value, When

from classifier.common.label_sets import LabelSet
from classifier.common.messages import ActivityMessage
from classifier.models import Corpus, Label, Row, Split
from classifier.models.corpora import Edit
from classifier.services.corpora import interning, label_sets, labels, row_counts, rows
from classifier.services.corpora.interning import PartIds
from classifier.services.corpora.row_counts import Cell
from classifier.services.db import bulk
from classifier.services.projects import activity


@transaction.atomic
def add_rows(corpus: Corpus, named_rows: Sequence[tuple[LabelSet | None, Row]], *, user: User) -> list[Row]:
    """Add rows, each with its label set."""
    ids = label_sets.ids_of_named(corpus, (names for names, _ in named_rows if names is not None))
    for names, row in named_rows:
        row.label_id = None if names is None else ids[names]
    return rows.insert(corpus, [row for _, row in named_rows], user=user)


@transaction.atomic
def add_label(
    corpus: Corpus, chosen: QuerySet[Row], *, user: User, label: Label, picked: bool = False
) -> int:
    """Give the rows one more label, and return how many lacked it. An unlabelled row then has it alone."""
    corpus.lock()
    lacking = chosen.exclude(labels.having(label))
    count = _change_sets(corpus, lacking, lambda parts: parts | {label.pk}, user=user, picked=picked)
    activity.record(
        corpus.project, user, ActivityMessage.ADDED_LABEL, corpus=corpus, label=label, count=count
    )
    return count


@transaction.atomic
def remove_label(corpus: Corpus, chosen: QuerySet[Row], *, user: User, label: Label) -> int:
    """Take one label from the rows, and return how many had it. A row that had no other has the empty set."""
    corpus.lock()
    count = _change_sets(
        corpus, chosen.filter(labels.having(label)), lambda parts: parts - {label.pk}, user=user
    )
    activity.record(
        corpus.project, user, ActivityMessage.REMOVED_LABEL, corpus=corpus, label=label, count=count
    )
    return count


@transaction.atomic
def set_none_of_these(corpus: Corpus, chosen: QuerySet[Row], *, user: User, picked: bool = False) -> int:
    empty_set = label_sets.interned(corpus, [])
    count = rows.set_label(corpus, chosen, empty_set, labeller=user.username, picked=picked)
    activity.record(corpus.project, user, ActivityMessage.SET_NONE_OF_THESE, corpus=corpus, count=count)
    return count


def _change_sets(
    corpus: Corpus,
    chosen: QuerySet[Row],
    change: Callable[[PartIds], PartIds],
    *,
    user: User,
    picked: bool = False,
) -> int:
    """Change each row's own set, and return the number of rows.

    Model-labelled rows stay as they are, since their other labels would pass for a person's.
    """
    found = chosen.exclude(split=Split.MODEL).values_list("pk", *Cell._fields)
    cells = {row_id: Cell(*cell) for row_id, *cell in found}
    parts = interning.part_ids(corpus.labels.all())
    old_ids = dict.fromkeys(cell.label_id for cell in cells.values())
    new_parts = {old_id: change(parts[old_id] if old_id else frozenset()) for old_id in old_ids}
    set_ids = interning.intern_all(corpus, new_parts.values())
    new_ids = {old_id: set_ids[new_parts[old_id]] for old_id in old_ids}

    before = Counter(cells.values())
    after = row_counts.changed(before, lambda cell: cell._replace(label_id=new_ids[cell.label_id]))
    row_counts.adjust(corpus, added=after, removed=before)
    for part in rows.with_ids(Row.objects.all(), list(cells)):
        part.update(
            version=F("version") + 1,
            labeller=user.username,
            edits=F("edits").bitor(Edit.LABEL.value),
            was_picked=Case(When(label=None, then=Value(picked)), default=F("was_picked")),
        )
    bulk.update(Row, "label_id", {row_id: new_ids[cell.label_id] for row_id, cell in cells.items()})
    return len(cells)
