"""Labellers' answers: giving them, taking them back, and settling those that differ."""

from itertools import groupby
from operator import itemgetter

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from classifier.common.errors import ConflictError, InputError
from classifier.common.messages import ActivityMessage, LabellingMessage
from classifier.engine.labelling.agreement import Agreement, agreements
from classifier.models import Answer, Labelling, QueueItem, Row
from classifier.services.corpora import rows
from classifier.services.corpora.corpora import UNLABELLED
from classifier.services.labelling import classes, learning, queue
from classifier.services.projects import activity


def answers_of(labelling: Labelling) -> QuerySet[Answer]:
    return Answer.objects.filter(item__labelling=labelling)


def last_answer(labelling: Labelling, user: User) -> Answer | None:
    return answers_of(labelling).filter(user=user, can_undo=True).select_related("item").last()


@transaction.atomic
def answer(labelling: Labelling, *, user: User, row_id: int, version: int, label: str) -> Answer:
    """An empty label skips the row. The first answer becomes the row's label, and a second checks it."""
    queue.lock(labelling)
    item = labelling.items.filter(row_id=row_id).first()
    earlier = item and item.answers.filter(user=user).first()
    if earlier and earlier.label == label:  # The form was sent twice.
        return earlier
    row = labelling.corpus.rows.filter(pk=row_id, version=version)
    if not item or earlier or item.given > item.is_double or not row.exists():
        raise ConflictError(LabellingMessage.ROW_TAKEN)
    if label and not item.given:
        if not _label(item, row.filter(UNLABELLED), label, user):
            raise ConflictError(LabellingMessage.ROW_TAKEN)
        classes.keep_keys(labelling)
    made = item.answers.create(user=user, label=label)
    _tally(item, labelling, user)
    return made


def undo(labelling: Labelling, *, user: User, answer_id: int) -> int:
    """Takes back one of the user's own answers, and returns its row's id."""
    with transaction.atomic():
        queue.lock(labelling)
        made = answers_of(labelling).filter(pk=answer_id, user=user, can_undo=True).first()
        if not made:
            raise InputError(LabellingMessage.NOT_LAST_ANSWER)
        item, other = made.item, made.item.answers.exclude(label="").exclude(pk=made.pk).first()
        row = labelling.corpus.rows.filter(pk=item.row_id, label=made.label, labeller=user.username)
        is_first = bool(made.label) and not (other and other.pk < made.pk)
        if not is_first or _label(item, row, other.label if other else "", other.user if other else None):
            made.delete()
            _tally(item, labelling, user)
            return item.row_id
        # It must not stand in the way of the answers before it.
        answers_of(labelling).filter(pk=made.pk).update(can_undo=False)
    raise ConflictError(LabellingMessage.ROW_TAKEN)


@transaction.atomic
def settle(labelling: Labelling, *, user: User, row_id: int, version: int, label: str) -> None:
    """The two answers stay as they were, so the agreement does too."""
    queue.lock(labelling)
    item = queue.disputes(labelling).filter(row_id=row_id).first()
    if not item or not _label(item, labelling.corpus.rows.filter(pk=row_id, version=version), label, user):
        raise ConflictError(LabellingMessage.ROW_TAKEN)
    labelling.items.filter(pk=item.pk).update(is_disputed=False)
    item.answers.update(can_undo=False)


@transaction.atomic
def reopen_skipped(labelling: Labelling, *, user: User) -> None:
    queue.lock(labelling)
    answers_of(labelling).filter(user=user, label="").delete()


def agreement(labelling: Labelling) -> list[Agreement]:
    given = answers_of(labelling).filter(item__given=2).exclude(label="").order_by("item", "pk")
    groups = groupby(given.values_list("item", "label"), itemgetter(0))
    return agreements([(first[1], second[1]) for _, (first, second) in groups])


def _label(item: QueueItem, row: QuerySet[Row], label: str, user: User | None) -> int:
    picked = bool(label) and item.way != QueueItem.Way.RANDOM
    name = user.username if user else None
    return rows.set_label(item.labelling.corpus, row, label, labeller=name, picked=picked)


def _tally(item: QueueItem, labelling: Labelling, user: User) -> None:
    labels = list(item.answers.exclude(label="").values_list("label", flat=True))
    item.given, item.is_disputed, item.holder = len(labels), len(set(labels)) > 1, None
    item.save()
    activity.forget(labelling.project, user, labelling.entries)
    if count := answers_of(labelling).filter(user=user).exclude(label="").count():
        entry = activity.record(
            labelling.project, user, ActivityMessage.LABELLED_IN_QUEUE, corpus=labelling.corpus, count=count
        )
        labelling.entries[str(user.pk)] = entry.pk
    labelling.save(update_fields=["entries"])
    learning.learn_if_due(labelling, user=user)
