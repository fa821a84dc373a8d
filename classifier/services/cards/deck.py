"""What each kind of deck supplies. dealing.py does the rest in the same way for all."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

from django.contrib.auth.models import User
from django.db.models import Exists, F, OuterRef, Q, QuerySet

from classifier.common.errors import ConflictError
from classifier.common.messages import CorpusMessage
from classifier.models import Answer, Card, Corpus, Decision, Label, Row
from classifier.services.cards import keys
from classifier.services.corpora import labels


class Deck(ABC):
    decisions: tuple[Decision, ...] = (Decision.LABELLED,)  # that its cards offer, besides a skip

    def __init__(self, cards: QuerySet[Card]) -> None:
        self.cards = cards

    @abstractmethod
    def lock(self) -> None:
        """Take the project's lock, and refuse if the deck's owner has been deleted."""

    def still_asks(self) -> Q:
        """Return a filter for the cards whose question still stands, as their rows are now."""
        return Q()

    def open_cards(self) -> QuerySet[Card]:
        return self.cards.filter(self.still_asks(), answer_count__lt=F("answers_needed"))

    def answers(self) -> QuerySet[Answer]:
        return Answer.objects.filter(card__in=self.cards.order_by())

    def choose(self, free: QuerySet[Card], held: Card | None) -> Card | None:
        """Return the card to show next. `held` is the one on the user's screen, if that is still free."""
        return held or free.first()

    @abstractmethod
    def apply(self, answer: Answer, version: int) -> None:
        """Check an answer that is no skip, and act on it. `version` is that of the row that the user saw."""

    def revert(self, answer: Answer) -> bool:
        """Take back what `apply` did. Return False instead if that would lose a later change."""
        return True

    def note_change(self, card: Card, user: User) -> None:  # noqa: B027
        """Do what follows from this user's answer or undo."""


class CorpusDeck(Deck):
    """A deck whose cards are about a corpus's rows, and are answered with its labels."""

    def __init__(self, cards: QuerySet[Card], corpus: Corpus) -> None:
        super().__init__(cards)
        self.corpus = corpus

    def apply(self, answer: Answer, version: int) -> None:
        # The label may have been merged into another before the lock was taken.
        answer.label = labels.present(self.corpus, answer.label_id)
        self.apply_to_row(answer, version)

    @abstractmethod
    def apply_to_row(self, answer: Answer, version: int) -> None:
        """Check an answer whose label is the present one, and change its row."""

    def classes(self) -> list[Label]:
        """Return the labels that its cards offer, each with its key."""
        return keys.classes_of(self.corpus)

    def offered_labels(self, label_ids: Iterable[int]) -> list[Label]:
        """Return the labels that a card's buttons stand for, unless one has been removed since."""
        offered = {label.pk: label for label in self.classes()}
        found = []
        for label_id in label_ids:
            label = labels.present(self.corpus, label_id)
            if not label or label.pk not in offered:
                raise ConflictError(CorpusMessage.NO_SUCH_LABEL)
            found.append(label)
        return found


def has_row(*conditions: Q, **lookups: object) -> Q:
    """Return a filter for the cards whose row is still in the corpus, and meets these conditions."""
    return Q(Exists(Row.objects.filter(*conditions, pk=OuterRef("row_id"), **lookups)))
