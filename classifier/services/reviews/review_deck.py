"""A review's cards. An editor keeps a row's label, gives it another, or deletes the row."""

from collections import Counter
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet

from classifier.common.errors import InputError
from classifier.common.messages import ActivityMessage, LabellingMessage
from classifier.models import Answer, Card, ConfirmedRow, Decision, Label, Review, Row
from classifier.services.cards import dealing, keys, row_labels
from classifier.services.cards.deck import CorpusDeck, has_row
from classifier.services.cards.tallies import record_tally
from classifier.services.corpora import rows


@dataclass(frozen=True)
class ReviewProgress:
    total: int
    left: int
    kept: int
    labelled: int
    deleted: int
    skipped: int  # by the user who asks

    @property
    def done(self) -> int:
        return self.total - self.left

    @property
    def elsewhere(self) -> int:
        """Return how many rows were changed, deleted or kept outside this review."""
        return self.done - self.kept - self.labelled - self.deleted - self.skipped


class ReviewDeck(CorpusDeck):
    decisions = (Decision.LABELLED, Decision.KEPT, Decision.DELETED)

    def __init__(self, review: Review) -> None:
        super().__init__(review.cards.all(), review.corpus)
        self.review = review

    def lock(self) -> None:
        self.review.project.lock()
        if not Review.objects.filter(pk=self.review.pk).exists():
            raise InputError(LabellingMessage.REVIEW_DELETED)

    def still_asks(self) -> Q:
        """Leave out a row that has changed or was kept in another review, or whose two labels were merged."""
        confirmed = ConfirmedRow.objects.filter(row_id=OuterRef("row_id"), version=OuterRef("row_version"))
        is_disputed = Q(label=None) | Q(suggestion=None) | ~Q(label=F("suggestion"))
        return Q(has_row(version=OuterRef("row_version")), ~Exists(confirmed), is_disputed)

    def classes(self) -> list[Label]:
        return keys.classes_of(self.corpus, also=self._suggested_ids())

    def keep_keys(self) -> None:
        keys.keep_keys(self.corpus, also=self._suggested_ids())

    def _suggested_ids(self) -> set[int]:
        pairs = self.cards.order_by().values_list("suggestion", "runner_up").distinct()
        return {label_id for pair in pairs for label_id in pair if label_id}

    def apply_to_row(self, answer: Answer, version: int) -> None:
        card = answer.card
        row = self.corpus.rows.filter(pk=card.row_id)
        if answer.decision == Decision.LABELLED and answer.label_id == card.label_id:
            answer.decision = Decision.KEPT
            answer.label = None
        if answer.decision == Decision.DELETED:
            answer.row_before = row.values().get()
            rows.remove(self.corpus, row)
            return
        if answer.decision == Decision.LABELLED:
            row_labels.label_row(self.corpus, row.get(), answer, picked=True)
            self._follow_row(card)
        # Later reviews skip the row. They may still question a label that is its first.
        if answer.decision == Decision.KEPT or card.label_id:
            self.corpus.confirmed_rows.create(row_id=card.row_id, version=row.get().version)

    def revert(self, answer: Answer) -> bool:
        card = answer.card
        if answer.decision == Decision.DELETED:
            rows.restore(self.corpus, Row(**answer.row_before))
            return True
        if not self.corpus.rows.filter(pk=card.row_id, version=card.row_version or 0).exists():
            return False
        self.corpus.confirmed_rows.filter(row_id=card.row_id, version=card.row_version or 0).delete()
        if answer.decision == Decision.LABELLED:
            row_labels.put_label_back(self.corpus, answer)
            self._follow_row(card)
        return True

    def _follow_row(self, card: Card) -> None:
        """Note the version that this review has left the row in."""
        card.row_version = Row.objects.values_list("version", flat=True).get(pk=card.row_id)
        card.save(update_fields=["row_version"])

    def note_change(self, card: Card, user: User) -> None:
        self.keep_keys()
        counts = _by_decision(self.answers().filter(user=user))
        tally = {decision.value: counts[decision] for decision in self.decisions}
        record_tally(self.review, user, ActivityMessage.REVIEWED_ROWS, **tally)

    def progress(self, user: User) -> ReviewProgress:
        counts = _by_decision(self.answers())
        return ReviewProgress(
            total=self.cards.count(),
            left=dealing.waiting_for(self, user).count(),
            kept=counts[Decision.KEPT],
            labelled=counts[Decision.LABELLED],
            deleted=counts[Decision.DELETED],
            skipped=dealing.skips_of(self, user).count(),
        )


def _by_decision(answers: QuerySet[Answer]) -> Counter[str]:
    return Counter(dict(answers.order_by().values_list("decision").annotate(Count("pk"))))
