"""Keeps a row's first answer from the person who holds the row for a second opinion."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet

from classifier.common.errors import ConflictError
from classifier.common.messages import LabellingMessage
from classifier.models import Corpus, QueueItem, Row


def _held(corpus: Corpus, user: User) -> QuerySet[QueueItem]:
    return QueueItem.objects.filter(labelling__corpus=corpus, holder=user, is_double=True, given=1)


def hidden_rows(corpus: Corpus, user: User) -> list[int]:
    """Return the ids of the rows whose labels this user must not see."""
    return list(_held(corpus, user).values_list("row_id", flat=True))


def marked(rows: QuerySet[Row], hidden: list[int]) -> QuerySet[Row]:
    """Set `is_label_hidden` on each of the rows, for the pages and replies that show labels."""
    return rows.annotate(is_label_hidden=Q(pk__in=hidden)) if hidden else rows  # type: ignore[no-redef]


def require_not_hidden(row: Row) -> None:
    if row.is_label_hidden:
        raise ConflictError(LabellingMessage.HELD_FOR_SECOND_OPINION)


def pass_on(corpus: Corpus, user: User) -> None:
    """Skip the held row for this user, who is about to see its label, so that a colleague gets it."""
    if not _held(corpus, user).exists():
        return
    with transaction.atomic():
        corpus.project.lock()
        for item in _held(corpus, user):
            item.answers.get_or_create(user=user, defaults={"can_undo": False})
        _held(corpus, user).update(holder=None)
