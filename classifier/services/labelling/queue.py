"""The labelling queue. A card's first answer becomes its row's label, and a second answer checks it."""

from collections import Counter

from django.contrib.auth.models import User
from django.db.models import Count, Q, QuerySet

from classifier.common.messages import ActivityMessage
from classifier.engine.labelling.drawing import is_random_turn
from classifier.models import Answer, Card, Decision, Labelling, Row
from classifier.services.cards import row_labels
from classifier.services.cards.deck import has_row
from classifier.services.cards.tallies import record_tally
from classifier.services.corpora import rows
from classifier.services.corpora.corpora import UNLABELLED
from classifier.services.labelling import classes, disagreements, drawing, learning
from classifier.services.labelling.deck import LabellingDeck

Way = Card.Way


class QueueDeck(LabellingDeck):
    def __init__(self, labelling: Labelling, *, query: str = "") -> None:
        """With a query, the next card is always that of an unlabelled row that holds it."""
        super().__init__(drawing.queue_cards(labelling), labelling)
        self._query = query

    def still_asks(self) -> Q:
        return Q(has_row(UNLABELLED), answer_count=0) | Q(has_row(~UNLABELLED), answer_count__gt=0)

    def choose(self, free: QuerySet[Card], held: Card | None) -> Card | None:
        if held and self._fits(held):
            return held
        unanswered = free.filter(answer_count=0)
        if self._query:
            return self._next_found(unanswered)
        return free.filter(answer_count=1).first() or self._next_drawn(unanswered)

    def _fits(self, card: Card) -> bool:
        """Return whether a held card is still wanted, since the user may have begun or ended a search."""
        if self._query:
            return self._found_rows().filter(pk=card.row_id).exists()
        return card.way != Way.SEARCH or card.answer_count > 0

    def _found_rows(self) -> QuerySet[Row]:
        return rows.matching(self.corpus, query=self._query).filter(UNLABELLED)

    def _next_found(self, unanswered: QuerySet[Card]) -> Card | None:
        drawing.reopen_unlabelled(self.labelling)
        closed = self.cards.exclude(pk__in=unanswered.values("pk"))
        found = self._found_rows().exclude(pk__in=closed.values("row_id"))
        row_id = found.order_by("pk").values_list("pk", flat=True).first()
        if row_id is None:
            return None
        Card.objects.bulk_create(
            drawing.new_cards(self.labelling, [row_id], Way.SEARCH), ignore_conflicts=True
        )
        return self.cards.get(row_id=row_id)

    def _next_drawn(self, unanswered: QuerySet[Card]) -> Card | None:
        ways = self.cards.filter(answer_count__gt=0).order_by().values_list("way").annotate(Count("pk"))
        labelled = Counter(dict(ways))
        least_sure = unanswered.filter(way=Way.LEAST_SURE)
        if not is_random_turn(labelled[Way.RANDOM], labelled[Way.LEAST_SURE]) and least_sure.exists():
            return least_sure.first()
        random = unanswered.filter(way=Way.RANDOM)
        if not random.exists():
            drawing.draw(self.labelling, drawing.unlabelled_ids(self.corpus.rows))
        return random.first() or least_sure.first()

    def apply_to_row(self, answer: Answer, version: int) -> None:
        row = row_labels.row_as_seen(self.corpus, answer, version)
        assert answer.label
        if answer.card.answer_count == 0:
            row_labels.label_row(self.corpus, row, answer, picked=answer.card.way != Way.RANDOM)
        classes.add_classes(self.labelling, answer.label)

    def revert(self, answer: Answer) -> bool:
        if answer.row_before is None:
            return True
        if not row_labels.put_label_back(self.corpus, answer):
            return False
        second = answer.card.answers.exclude(label=None).exclude(pk=answer.pk).first()
        if second:  # It becomes the first.
            row = self.corpus.rows.get(pk=answer.card.row_id)
            row_labels.label_row(self.corpus, row, second, picked=answer.card.way != Way.RANDOM)
            second.save(update_fields=["row_before"])
        return True

    def note_change(self, card: Card, user: User) -> None:
        disagreements.update_for(self.labelling, card)
        record_tally(self.labelling, user, ActivityMessage.LABELLED_IN_QUEUE, count=self.labelled_by(user))
        learning.learn_if_due(self.labelling, user=user)

    def labelled_by(self, user: User) -> int:
        return self.answers().filter(user=user, decision=Decision.LABELLED).count()


def shows_suggestion(card: Card, row: Row) -> bool:
    """Return False where a suggestion is stale, or would sway a label that is to check a colleague's."""
    return card.suggestion_id is not None and card.row_version == row.version and card.answers_needed == 1
