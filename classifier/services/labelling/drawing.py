"""Makes the labelling queue's cards. Each row has a fixed lot, which is its place in one random order."""

from collections.abc import Iterable

import numpy as np
from django.db.models import Q, QuerySet

from classifier.common.errors import GoneError
from classifier.engine.arrays import Flags, Integers
from classifier.engine.labelling.drawing import lots
from classifier.models import Answer, Card, Labelling, Row
from classifier.services.cards.deck import has_row
from classifier.services.corpora.corpora import UNLABELLED

READY = 100  # cards of each way
MAX_LABELS = 20_000  # that the queue learns from


def lock(labelling: Labelling) -> None:
    labelling.corpus.lock()
    if not Labelling.objects.filter(pk=labelling.pk).exists():
        raise GoneError
    labelling.refresh_from_db(fields=["overlap", "version", "revision"])


def queue_cards(labelling: Labelling) -> QuerySet[Card]:
    return labelling.cards.filter(kind=Card.Kind.QUEUE)


def unlabelled_ids(rows: QuerySet[Row]) -> Integers:
    return np.fromiter(rows.filter(UNLABELLED).values_list("pk", flat=True), np.int64)


def needs_two_answers(labelling: Labelling, row_ids: Integers) -> Flags:
    return lots(row_ids, labelling.seed + 1) < labelling.overlap / 100


def new_cards(labelling: Labelling, row_ids: Iterable[int], way: Card.Way) -> list[Card]:
    ids = np.fromiter(row_ids, np.int64)
    ranks = lots(ids, labelling.seed).tolist()
    needed = np.where(needs_two_answers(labelling, ids), 2, 1).tolist()
    return [
        Card(
            kind=Card.Kind.QUEUE, labelling=labelling, row_id=row_id, way=way, rank=rank, answers_needed=count
        )
        for row_id, rank, count in zip(ids.tolist(), ranks, needed, strict=True)
    ]


def draw(labelling: Labelling, unlabelled: Integers) -> None:
    """Make cards for the first rows, in the random order, that nobody has been asked about."""
    reopen_unlabelled(labelling)
    cards = queue_cards(labelling)
    cards.filter(way=Card.Way.RANDOM, was_shown=False).delete()
    asked = cards.filter(Q(way=Card.Way.RANDOM) | Q(answers__isnull=False) | Q(holds__isnull=False))
    ids = unlabelled[~np.isin(unlabelled, list(asked.values_list("row_id", flat=True)))]
    first = ids[np.argsort(lots(ids, labelling.seed))[:READY]].tolist()
    cards.filter(row_id__in=first).delete()
    Card.objects.bulk_create(new_cards(labelling, first, Card.Way.RANDOM))


def reopen_unlabelled(labelling: Labelling) -> None:
    """Ask afresh about the rows whose labels were removed on the corpus's page.

    Their cards stay shown, so the random sample goes on past them as it does past a skipped row.
    """
    emptied = labelling.cards.filter(has_row(UNLABELLED))
    emptied.filter(Q(kind=Card.Kind.DISAGREEMENT) | Q(way=Card.Way.SECOND_OPINION)).delete()
    answered = emptied.filter(answer_count__gt=0)
    Answer.objects.filter(card__in=answered).delete()
    answered.update(answer_count=0)
