"""Double labelling: which rows two people label, hiding the first label, and their agreement."""

from collections import defaultdict

import numpy as np
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet

from classifier.common.errors import ConflictError
from classifier.common.messages import LabellingMessage
from classifier.engine.labelling.agreement import Agreement, agreements
from classifier.engine.labelling.drawing import lots
from classifier.models import Answer, Card, Corpus, Decision, Hold, Labelling, Row
from classifier.services.cards.deck import has_row
from classifier.services.corpora import label_sets, rows
from classifier.services.corpora.corpora import UNLABELLED
from classifier.services.labelling import drawing


def apply_overlap(labelling: Labelling) -> None:
    """Decide anew which rows need two answers, among those that do not have them yet."""
    cards = drawing.queue_cards(labelling)
    # Nobody answered these in the queue, or their rows were labelled elsewhere before anyone did.
    cards.filter(
        Q(way=Card.Way.SECOND_OPINION, answer_count=1) | Q(has_row(~UNLABELLED), answer_count=0)
    ).delete()
    unfinished = list(cards.filter(answer_count__lt=2).only("row_id"))
    doubled = drawing.needs_two_answers(labelling, np.array([card.row_id for card in unfinished], np.int64))
    for card, is_double in zip(unfinished, doubled, strict=True):
        card.answers_needed = 2 if is_double else 1
    Card.objects.bulk_update(unfinished, ["answers_needed"], batch_size=500)
    _ask_about_rows_labelled_elsewhere(labelling)


def _ask_about_rows_labelled_elsewhere(labelling: Labelling) -> None:
    """Make cards for rows labelled by an import or on another page. That label is their first answer."""
    labelled = labelling.corpus.rows.exclude(UNLABELLED)
    without_card = labelled.exclude(pk__in=drawing.queue_cards(labelling).values("row_id"))
    ids = np.fromiter(without_card.values_list("pk", flat=True), np.int64)
    ids = ids[drawing.needs_two_answers(labelling, ids)]
    chosen = ids[np.argsort(lots(ids, labelling.seed))[: drawing.MAX_LABELS]].tolist()
    cards = {card.row_id: card for card in drawing.new_cards(labelling, chosen, Card.Way.SECOND_OPINION)}
    for card in cards.values():
        card.answer_count = 1
    Card.objects.bulk_create(cards.values(), batch_size=500)

    user_ids = dict(User.objects.values_list("username", "pk"))
    for part in rows.with_ids(labelled, chosen):
        first_answers = (
            Answer(
                card=cards[row.pk],
                user_id=user_ids.get(row.labeller or ""),
                decision=Decision.KEPT,
                label_id=row.label_id,
                can_undo=False,
            )
            for row in part.only("label", "labeller")
        )
        Answer.objects.bulk_create(first_answers, batch_size=500)


def awaited(labelling: Labelling) -> QuerySet[Card]:
    return drawing.queue_cards(labelling).filter(has_row(~UNLABELLED), answers_needed=2, answer_count=1)


def _holds(corpus: Corpus, user: User) -> QuerySet[Hold]:
    """Return the user's holds on rows that a colleague has answered."""
    return Hold.objects.filter(
        user=user, card__labelling__corpus=corpus, card__answers_needed=2, card__answer_count=1
    )


def hidden_rows(corpus: Corpus, user: User) -> list[int]:
    """Return the ids of the rows whose labels this user must not see."""
    return list(_holds(corpus, user).values_list("card__row_id", flat=True))


def marking_hidden(shown: QuerySet[Row], hidden: list[int]) -> QuerySet[Row]:
    """Set `is_label_hidden` on each of the rows, for the pages and replies that show labels."""
    return shown.annotate(is_label_hidden=Q(pk__in=hidden)) if hidden else shown  # type: ignore[no-redef]


def require_not_hidden(row: Row) -> None:
    if row.is_label_hidden:
        raise ConflictError(LabellingMessage.HELD_FOR_SECOND_OPINION)


def pass_on(corpus: Corpus, user: User) -> None:
    """Skip the held row for this user, who is about to see its label, so that a colleague gets it."""
    if not _holds(corpus, user).exists():
        return
    with transaction.atomic():
        corpus.project.lock()
        for hold in _holds(corpus, user):
            hold.card.answers.get_or_create(
                user=user, defaults={"decision": Decision.SKIPPED, "can_undo": False}
            )
            hold.delete()


def agreement(labelling: Labelling) -> list[Agreement]:
    answers = Answer.objects.filter(card__labelling=labelling, card__answer_count=2).exclude(label=None)
    given = list(answers.values_list("card", "label"))
    names = label_sets.names_by_id(labelling.corpus.labels.all()) if given else {}
    by_card = defaultdict(list)
    for card_id, label_id in given:
        by_card[card_id].append(names[label_id])
    return agreements([(first, second) for first, second in by_card.values()])
