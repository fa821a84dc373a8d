"""Which row each labeller is shown next."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from classifier.common.errors import GoneError
from classifier.engine.arrays import Integers
from classifier.engine.labelling.drawing import is_random_turn, lots
from classifier.models import Answer, Labelling, QueueItem, Row
from classifier.services.corpora.corpora import UNLABELLED
from classifier.services.corpora.rows import matching
from classifier.services.reviews.review_queue import HOLD

READY = 100  # items of each way
Way = QueueItem.Way


class Turn(NamedTuple):
    item: QueueItem
    row: Row

    @property
    def suggestion(self) -> list | None:
        """None where it would sway a label that is to measure the model or a colleague."""
        item = self.item
        return item.suggestion if item.version == self.row.version and not item.is_double else None


def lock(labelling: Labelling) -> None:
    labelling.corpus.lock()
    if not Labelling.objects.filter(pk=labelling.pk).exists():
        raise GoneError
    labelling.refresh_from_db(fields=["classes", "overlap", "version", "entries", "revision"])


def _has_row(condition: Q) -> Exists:
    return Exists(Row.objects.filter(condition, pk=OuterRef("row_id")))


def labelled_ways(labelling: Labelling) -> Counter[str]:
    return Counter(
        dict(labelling.items.filter(given__gt=0).order_by().values_list("way").annotate(Count("pk")))
    )


def second_opinions(labelling: Labelling) -> QuerySet[QueueItem]:
    return labelling.items.filter(_has_row(~UNLABELLED), is_double=True, given=1)


def disputes(labelling: Labelling) -> QuerySet[QueueItem]:
    return labelling.items.filter(_has_row(Q()), is_disputed=True)


@transaction.atomic
def take_next(labelling: Labelling, *, user: User, query: str = "", row_id: int = 0) -> Turn | None:
    """With `query`, the next unlabelled row that holds it. With `row_id`, that row again if it is open."""
    lock(labelling)
    now = timezone.now()
    free = Q(holder=None) | Q(holder=user) | Q(touched__lt=now - HOLD)
    free &= ~Q(Exists(Answer.objects.filter(item=OuterRef("pk"), user=user)))
    seconds = second_opinions(labelling).filter(free)
    firsts = labelling.items.filter(free, _has_row(UNLABELLED), given=0)
    item = (firsts | seconds).filter(row_id=row_id).first() if row_id else None
    if not item and query:
        item = _found(labelling, query, labelling.items.exclude(pk__in=firsts.values("pk")))
    elif not item:
        drawn = firsts.exclude(way=Way.SEARCH)
        item = (drawn | seconds).filter(holder=user).first() or seconds.first() or _next(labelling, drawn)
    labelling.items.filter(holder=user).update(holder=None)
    if not item:
        return None
    labelling.items.filter(pk=item.pk).update(holder=user, touched=now)
    return Turn(item, Row.objects.get(pk=item.row_id))


def _next(labelling: Labelling, items: QuerySet[QueueItem]) -> QueueItem | None:
    ways = labelled_ways(labelling)
    random, least_sure = items.filter(way=Way.RANDOM), items.filter(way=Way.LEAST_SURE)
    if not is_random_turn(ways[Way.RANDOM], ways[Way.LEAST_SURE]) and (item := least_sure.first()):
        return item
    if not random.exists():
        draw(labelling, unlabelled_ids(labelling.corpus.rows))
    return random.first() or least_sure.first()


def _found(labelling: Labelling, query: str, closed: QuerySet[QueueItem]) -> QueueItem | None:
    _reopen(labelling)
    rows = matching(labelling.corpus, query=query).filter(UNLABELLED).exclude(pk__in=closed.values("row_id"))
    for pk in rows.order_by("pk").values_list("pk", flat=True)[:1]:
        labelling.items.bulk_create(new_items(labelling, [pk], Way.SEARCH), ignore_conflicts=True)
        return labelling.items.get(row_id=pk)
    return None


def unlabelled_ids(rows: QuerySet[Row]) -> Integers:
    return np.fromiter(rows.filter(UNLABELLED).values_list("pk", flat=True), np.int64)


def draw(labelling: Labelling, unlabelled: Integers) -> None:
    """Readies the first rows, in the random order of the whole corpus, that nobody has been asked about."""
    _reopen(labelling)
    labelling.items.filter(way=Way.RANDOM, touched=None).delete()
    asked = labelling.items.filter(Q(way=Way.RANDOM) | Q(answers__isnull=False) | Q(holder__isnull=False))
    ids = unlabelled[~np.isin(unlabelled, list(asked.values_list("row_id", flat=True)))]
    first = ids[np.argsort(lots(ids, labelling.seed))[:READY]].tolist()
    labelling.items.filter(row_id__in=first).delete()
    QueueItem.objects.bulk_create(new_items(labelling, first, Way.RANDOM))


def new_items(labelling: Labelling, ids: Iterable[int], way: str) -> list[QueueItem]:
    rows = np.fromiter(ids, np.int64)
    ranks, doubles = lots(rows, labelling.seed), lots(rows, labelling.seed + 1) < labelling.overlap / 100
    return [
        QueueItem(labelling=labelling, row_id=pk, way=way, rank=rank, is_double=is_double)
        for pk, rank, is_double in zip(rows.tolist(), ranks.tolist(), doubles.tolist(), strict=True)
    ]


def _reopen(labelling: Labelling) -> None:
    """A row whose label was removed on the corpus's page is asked about afresh."""
    labelling.items.filter(_has_row(UNLABELLED), given__gt=0).delete()
