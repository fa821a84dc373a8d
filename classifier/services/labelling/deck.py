"""What the labelling queue and its disagreements share."""

from django.db.models import QuerySet

from classifier.models import Card, Labelling
from classifier.services.cards.deck import CorpusDeck
from classifier.services.labelling import drawing


class LabellingDeck(CorpusDeck):
    def __init__(self, cards: QuerySet[Card], labelling: Labelling) -> None:
        super().__init__(cards, labelling.corpus)
        self.labelling = labelling

    def lock(self) -> None:
        drawing.lock(self.labelling)
