"""Holds, answers, skips and undoes the cards of any deck. No step overwrites another person's change."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Count, Exists, F, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from classifier.common.errors import ConflictError, InputError
from classifier.common.messages import LabellingMessage
from classifier.models import Answer, Card, Decision, Hold
from classifier.services.cards.deck import Deck

HOLD = timedelta(minutes=5)


def waiting_for(deck: Deck, user: User) -> QuerySet[Card]:
    """Return the open cards that this user has neither answered nor skipped."""
    return deck.open_cards().filter(~Exists(Answer.objects.filter(card=OuterRef("pk"), user=user)))


def _free_for(deck: Deck, user: User) -> QuerySet[Card]:
    """Return the waiting cards that need more answers than the colleagues who hold them will give."""
    holds = Hold.objects.filter(card=OuterRef("pk"), since__gt=timezone.now() - HOLD).exclude(user=user)
    holders = Coalesce(Subquery(holds.values("card").annotate(count=Count("pk")).values("count")), 0)
    return waiting_for(deck, user).filter(answers_needed__gt=F("answer_count") + holders)


@transaction.atomic
def take_next(deck: Deck, *, user: User, row_id: int | None = None) -> Card | None:
    """Hold the user's next card, or that of the row that they ask for if it is open."""
    deck.lock()
    card = deck.open_cards().filter(row_id=row_id).first() if row_id else None
    if card and card.answers.filter(user=user).exclude(decision=Decision.SKIPPED).exists():
        card = None
    if not card:
        free = _free_for(deck, user)
        card = deck.choose(free, free.filter(pk__in=Hold.objects.filter(user=user).values("card")).first())
    _hold(deck, user, card)
    return card


def _hold(deck: Deck, user: User, card: Card | None) -> None:
    """Make this the one card of the deck that the user holds."""
    Hold.objects.filter(Exists(deck.cards.filter(pk=OuterRef("card"))), user=user).delete()
    if card:
        card.holds.create(user=user, since=timezone.now())
        Card.objects.filter(pk=card.pk).update(was_shown=True)


@transaction.atomic
def give(deck: Deck, answer: Answer, *, row_id: int, version: int = 0) -> Answer:
    """Store a new answer, which has its user, decision and label, to the card of this row."""
    deck.lock()
    user = answer.user
    assert user
    earlier = deck.answers().filter(card__row_id=row_id, user=user).first()
    if earlier and _say_the_same(earlier, answer):  # The form was sent twice.
        return earlier
    card = deck.open_cards().filter(row_id=row_id).first()
    if not card or (earlier and not earlier.is_skip):
        raise ConflictError(LabellingMessage.ROW_TAKEN)
    if earlier:
        earlier.delete()
    answer.card = card
    if not answer.is_skip:
        deck.apply(answer, version)
    answer.save()
    card.holds.filter(user=user).delete()
    _recount(deck, card, user)
    return answer


def _say_the_same(one: Answer, other: Answer) -> bool:
    return (one.decision, one.label_id, one.class_name) == (other.decision, other.label_id, other.class_name)


def last_answer(deck: Deck, user: User) -> Answer | None:
    """Return the answer that this user's next undo takes back."""
    return deck.answers().filter(user=user, can_undo=True).last()


def undo(deck: Deck, *, user: User, answer_id: int) -> Answer:
    """Take back and return one of the user's answers, and hold its card. A repeat undoes nothing more."""
    with transaction.atomic():
        deck.lock()
        answer = deck.answers().filter(pk=answer_id, user=user, can_undo=True).first()
        if not answer:
            raise InputError(LabellingMessage.NOT_LAST_ANSWER)
        if answer.is_skip or deck.revert(answer):
            answer.delete()
            _hold(deck, user, answer.card)
            _recount(deck, answer.card, user)
            return answer
        # It must not stand in the way of the answers before it.
        Answer.objects.filter(pk=answer.pk).update(can_undo=False)
    raise ConflictError(LabellingMessage.CHANGED_SINCE_ANSWER)


def _recount(deck: Deck, card: Card, user: User) -> None:
    card.answer_count = card.answers.exclude(decision=Decision.SKIPPED).count()
    card.was_shown = True
    card.save(update_fields=["answer_count", "was_shown"])
    deck.note_change(card, user)


def skips_of(deck: Deck, user: User) -> QuerySet[Answer]:
    """Return the user's skips of cards that are still open. Colleagues are still offered those."""
    skips = Answer.objects.filter(user=user, decision=Decision.SKIPPED)
    return skips.filter(Exists(deck.open_cards().filter(pk=OuterRef("card"))))


@transaction.atomic
def reopen_skipped(deck: Deck, *, user: User) -> None:
    deck.lock()
    skips_of(deck, user).delete()
