"""Rows that are handed out to people one at a time. services/cards/ has the rules."""

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from classifier.models.labels import Label


class Card(models.Model):
    """A question about one row. The cards of one kind, with one owner, make a deck."""

    class Kind(models.TextChoices):
        QUEUE = "queue"
        DISAGREEMENT = "disagreement"
        REVIEW = "review"
        WHOLE_SAMPLE = "whole_sample"
        KEPT_SAMPLE = "kept_sample"

    class Way(models.TextChoices):
        """How a row came into the labelling queue."""

        RANDOM = "random"
        LEAST_SURE = "least_sure"
        SEARCH = "search"
        SECOND_OPINION = "second_opinion"  # It was labelled outside the queue.

    kind = models.CharField(max_length=12, choices=Kind)
    # Its owner is one of these.
    labelling = models.ForeignKey("Labelling", models.CASCADE, null=True, db_index=False)
    review = models.ForeignKey("Review", models.CASCADE, null=True)
    file = models.ForeignKey("BatchFile", models.CASCADE, null=True, db_index=False)

    # The id of a Row, or in a sample of a SampledRow. A foreign key would make deleting rows in bulk slow.
    row_id = models.BigIntegerField()
    rank = models.FloatField(default=0)  # The lowest is handed out first.
    way = models.CharField(max_length=14, choices=Way, blank=True)
    was_shown = models.BooleanField(default=False)
    answers_needed = models.PositiveSmallIntegerField(default=1)
    answer_count = models.PositiveSmallIntegerField(default=0)  # without skips

    # The row's version and label when the card was made, and what a model made of that version.
    row_version = models.PositiveIntegerField(null=True)
    label = models.ForeignKey(
        Label, models.DO_NOTHING, null=True, related_name="+", db_constraint=False, db_index=False
    )
    label_probability = models.FloatField(default=0)
    suggestion = models.ForeignKey(
        Label, models.DO_NOTHING, null=True, related_name="+", db_constraint=False, db_index=False
    )
    confidence = models.FloatField(default=0)  # the suggestion's probability
    runner_up = models.ForeignKey(
        Label, models.DO_NOTHING, null=True, related_name="+", db_constraint=False, db_index=False
    )
    phrases = models.JSONField(default=list)  # the strongest, each as its start, end and bits

    class Meta:
        default_related_name = "cards"
        constraints = [models.UniqueConstraint(fields=["labelling", "kind", "row_id"], name="one_card")]
        indexes = [models.Index(fields=["file", "row_id"], name="sample_cards")]
        ordering = ["rank", "pk"]

    def __str__(self) -> str:
        return f"Row {self.row_id}"

    @property
    def number(self) -> int:
        """Return its place in a review, from 1."""
        return int(self.rank)


class Hold(models.Model):
    """A card that is on someone's screen. For a few minutes, colleagues get other cards."""

    card = models.ForeignKey(Card, models.CASCADE, related_name="holds")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    since = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.user} holds {self.card}"


class Decision(models.TextChoices):
    KEPT = "kept", _("Kept")
    LABELLED = "labelled", _("Labelled")
    DELETED = "deleted", _("Deleted")
    SKIPPED = "skipped", _("Skipped")


class Answer(models.Model):
    """What one person said of a card. Ids give the order of answers, since clocks tie and go back."""

    card = models.ForeignKey(Card, models.CASCADE, related_name="answers", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    decision = models.CharField(max_length=10, choices=Decision, default=Decision.LABELLED)
    label = models.ForeignKey(
        Label, models.DO_NOTHING, null=True, related_name="+", db_constraint=False, db_index=False
    )
    class_name = models.TextField(blank=True)  # in place of a label, for a file's row: a class of its model
    can_undo = models.BooleanField(default=True)
    # If it changed the row: the fields that it replaced, which for a deletion are all of them.
    row_before = models.JSONField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["card", "user"], name="one_answer_to_a_card")]
        ordering = ["pk"]

    def __str__(self) -> str:
        return str(self.label) if self.label else self.class_name

    @property
    def is_skip(self) -> bool:
        return self.decision == Decision.SKIPPED
