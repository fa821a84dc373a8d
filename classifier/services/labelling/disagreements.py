"""Rows that two people labelled differently. Settling one leaves their answers, and so their agreement."""

from typing import Any

from django.contrib.auth.models import User
from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from classifier.models import Answer, Card, Decision, Labelling
from classifier.services.cards import row_labels
from classifier.services.cards.deck import has_row
from classifier.services.labelling import classes
from classifier.services.labelling.deck import LabellingDeck


class DisagreementDeck(LabellingDeck):
    def __init__(self, labelling: Labelling) -> None:
        super().__init__(labelling.cards.filter(kind=Card.Kind.DISAGREEMENT), labelling)

    def still_asks(self) -> Q:
        """Leave out a disagreement whose row has got another label, or whose two labels were merged."""
        answers = opinions(self.labelling, OuterRef("row_id")).order_by()
        differing = answers.values("card").annotate(labels=Count("label", distinct=True)).filter(labels=2)
        return Q(has_row(label=OuterRef("label")), Exists(differing))

    def apply_to_row(self, answer: Answer, version: int) -> None:
        row = row_labels.row_as_seen(self.corpus, answer, version)
        assert answer.label
        row_labels.label_row(self.corpus, row, answer)
        classes.add_classes(self.labelling, answer.label)

    def revert(self, answer: Answer) -> bool:
        return row_labels.put_label_back(self.corpus, answer)

    def note_change(self, card: Card, user: User) -> None:
        """Keep the two labellers from undoing their answers while the row is settled."""
        in_queue = opinions(self.labelling, card.row_id).filter(decision=Decision.LABELLED)
        in_queue.update(can_undo=card.answer_count == 0)


def opinions(labelling: Labelling, row_id: Any) -> QuerySet[Answer]:
    """Return the labels that people gave a row in the queue. `row_id` may be a reference to a query."""
    in_queue = Answer.objects.filter(
        card__labelling=labelling, card__kind=Card.Kind.QUEUE, card__row_id=row_id
    )
    return in_queue.exclude(label=None)


def update_for(labelling: Labelling, queue_card: Card) -> None:
    """Make or remove the row's disagreement, after an answer in the queue was given or undone."""
    if queue_card.answers_needed == 1:
        return
    row_id = queue_card.row_id
    existing = labelling.cards.filter(kind=Card.Kind.DISAGREEMENT, row_id=row_id)
    if len(set(opinions(labelling, row_id).values_list("label"))) < 2:
        existing.delete()
    elif not existing.exists():
        label_id = labelling.corpus.rows.filter(pk=row_id).values_list("label", flat=True).first()
        labelling.cards.create(kind=Card.Kind.DISAGREEMENT, row_id=row_id, label_id=label_id)
