"""Where a review stands, and which row each editor is shown next."""

from dataclasses import dataclass
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from classifier.models import Decision, Review, ReviewItem, Row
from classifier.services.reviews.reviews import is_confirmed

# For this long after an editor is shown a row, other editors are shown other rows.
HOLD = timedelta(minutes=5)


def is_current() -> Q:
    """A filter for items whose row is as it was ranked, and has not been kept in another review."""
    unchanged = Exists(Row.objects.filter(pk=OuterRef("row_id"), version=OuterRef("version")))
    return Q(unchanged, ~is_confirmed("row_id"))


def open_items(review: Review) -> QuerySet[ReviewItem]:
    return review.items.filter(is_current(), decision="")


def first_open(review: Review, start: int) -> ReviewItem | None:
    """From this rank on, and then round from the top."""
    items = open_items(review)
    return items.filter(rank__gte=start).first() or items.first()


@transaction.atomic
def take_next(review: Review, *, user: User, start: int = 0) -> ReviewItem | None:
    """The first open item that no other editor is looking at, unless the user asks for a rank."""
    review.project.lock()
    now = timezone.now()
    free = open_items(review).filter(Q(editor=None) | Q(editor=user) | Q(touched__lt=now - HOLD))
    item = (None if start else free.first()) or first_open(review, start)
    review.items.filter(decision="", editor=user).update(editor=None)
    if item:
        review.items.filter(pk=item.pk).update(editor=user, touched=now)
    return item


def last_decision(review: Review, user: User) -> ReviewItem | None:
    """The one that this user's next undo takes back."""
    return review.items.filter(editor=user, step__isnull=False).order_by("-step").first()


@dataclass(frozen=True)
class ReviewProgress:
    total: int
    left: int
    kept: int
    labelled: int
    deleted: int
    skipped: int

    @property
    def done(self) -> int:
        return self.total - self.left

    @property
    def elsewhere(self) -> int:
        """Rows that were changed, deleted or kept outside this review."""
        return self.done - self.kept - self.labelled - self.deleted - self.skipped


def progress_of(review: Review) -> ReviewProgress:
    decided = {name: Count("pk", filter=Q(decision=name)) for name in Decision.values}
    return ReviewProgress(
        left=open_items(review).count(), **review.items.aggregate(total=Count("pk"), **decided)
    )
