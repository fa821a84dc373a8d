"""An editor's decisions in a review, and taking them back. Neither overwrites another person's change."""

from collections import Counter

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Count, Max
from django.utils import timezone

from classifier.common.errors import InputError
from classifier.common.messages import ActivityMessage, LabellingMessage
from classifier.models import Decision, Review, ReviewItem, Row
from classifier.services.corpora import rows
from classifier.services.projects import activity
from classifier.services.reviews import review_queue
from classifier.services.reviews.reviews import NUMBER_KEYS


@transaction.atomic
def decide(review: Review, rank: int, *, user: User, decision: Decision, label: str = "") -> None:
    _lock(review)
    item = review_queue.open_items(review).filter(rank=rank).first()
    if not item:
        raise InputError(LabellingMessage.REVIEW_ROW_TAKEN)
    corpus = review.corpus
    row = rows.unchanged(corpus, {item.row_id: item.version})
    item.decision = Decision.KEPT if decision == Decision.LABELLED and label == item.label else decision
    if item.decision == Decision.LABELLED:
        picked = review.kind == Review.Kind.UNLABELLED or None
        rows.set_label(corpus, row, label, labeller=user.username, picked=picked)
        item.new_label, item.version = label, item.version + 1
        if label not in review.keyed_labels and len(review.keyed_labels) < NUMBER_KEYS:
            review.keyed_labels.append(label)
    elif item.decision == Decision.DELETED:
        item.deleted_row = row.values().get()
        rows.remove(corpus, row)
    if _confirms(item):
        corpus.confirmed_rows.create(row_id=item.row_id, version=item.version)
    item.step = review.items.aggregate(last=Max("step", default=0))["last"] + 1
    item.editor, item.touched = user, timezone.now()
    item.save()
    _record(review, user)


def undo(review: Review, rank: int, *, user: User) -> None:
    """Takes back the user's last decision. It is named by its rank, so a form sent twice undoes only one."""
    with transaction.atomic():
        _lock(review)
        item = review_queue.last_decision(review, user)
        if not item or item.rank != rank:
            raise InputError(LabellingMessage.NOT_LAST_ANSWER)
        # Even if it cannot be undone, it must not stand in the way of the decisions before it.
        item.step = None
        if was_undone := _revert(review, item):
            item.decision, item.new_label, item.deleted_row = "", "", None
        item.save()
        _record(review, user)
    if not was_undone:
        raise InputError(LabellingMessage.CHANGED_SINCE_ANSWER)


@transaction.atomic
def reopen_skipped(review: Review) -> None:
    _lock(review)
    review.items.filter(decision=Decision.SKIPPED).update(decision="", editor=None, step=None)


def _lock(review: Review) -> None:
    review.project.lock()
    try:
        review.refresh_from_db(fields=["keyed_labels", "entries"])
    except Review.DoesNotExist as error:
        raise InputError(LabellingMessage.REVIEW_DELETED) from error


def _confirms(item: ReviewItem) -> bool:
    """Whether later reviews should skip the row. They may still question a label that is its first."""
    return item.decision == Decision.KEPT or (item.decision == Decision.LABELLED and bool(item.label))


def _revert(review: Review, item: ReviewItem) -> bool:
    corpus = review.corpus
    if item.deleted_row:
        rows.restore(corpus, Row(**item.deleted_row))
        return True
    row = corpus.rows.filter(pk=item.row_id, version=item.version)
    if not row.exists():
        return False
    if _confirms(item):
        corpus.confirmed_rows.filter(row_id=item.row_id, version=item.version).delete()
    if item.decision == Decision.LABELLED:
        rows.set_label(corpus, row, item.label, labeller=None, picked=None if item.label else False)
        item.version += 1
    return True


def _record(review: Review, user: User) -> None:
    """Replaces the editor's one entry in the activity list, which a thousand decisions would flood."""
    mine = review.items.filter(editor=user).order_by().values_list("decision").annotate(Count("pk"))
    made = Counter(dict(mine))
    counts = {each.value: made[each] for each in (Decision.KEPT, Decision.LABELLED, Decision.DELETED)}
    activity.forget(review.project, user, review.entries)
    if any(counts.values()):
        entry = activity.record(
            review.project, user, ActivityMessage.REVIEWED_ROWS, corpus=review.corpus, **counts
        )
        review.entries[str(user.pk)] = entry.pk
    review.save(update_fields=["keyed_labels", "entries"])
