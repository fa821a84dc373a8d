"""Rows are named here by plain ids, because a foreign key would make deleting them in bulk slow."""

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from classifier.models.corpora import LABEL_LENGTH, Corpus
from classifier.models.projects import Authored


class Review(Authored):
    """A queue of a corpus's rows for editors to decide on."""

    class Kind(models.TextChoices):
        WRONG = "wrong", _("Likely wrong labels")
        UNLABELLED = "unlabelled", _("Unlabelled rows")

    corpus = models.ForeignKey(Corpus, models.CASCADE)
    kind = models.CharField(max_length=10, choices=Kind)
    rows_read = models.PositiveIntegerField()
    rows_found = models.PositiveIntegerField()  # which may be more than the queue holds
    # The labels behind the number keys. Each keeps its place, so that fingers can learn it.
    keyed_labels = models.JSONField()
    # Each editor's one entry in the activity list, as user id: entry id.
    entries = models.JSONField(default=dict)

    class Meta(Authored.Meta):
        default_related_name = "reviews"

    def __str__(self) -> str:
        return self.get_kind_display()

    def get_absolute_url(self) -> str:
        return reverse("review", args=[self.pk])


class Decision(models.TextChoices):
    KEPT = "kept", _("Kept")
    LABELLED = "labelled", _("Labelled")
    DELETED = "deleted", _("Deleted")
    SKIPPED = "skipped", _("Skipped")


class ReviewItem(models.Model):
    review = models.ForeignKey(Review, models.CASCADE, related_name="items", db_index=False)
    rank = models.PositiveIntegerField()  # from 1
    row_id = models.BigIntegerField()
    version = models.PositiveIntegerField()  # the row's, as this review last saw or left it
    label = models.CharField(max_length=LABEL_LENGTH)  # the row's, when it was ranked

    # From the engine's LabelIssue, which calls the last three p_true, runner_up and phrases.
    suggestion = models.TextField()
    confidence = models.FloatField()
    given = models.FloatField()
    rival = models.TextField()
    clues = models.JSONField()

    decision = models.CharField(max_length=10, choices=Decision, blank=True)
    new_label = models.CharField(max_length=LABEL_LENGTH, blank=True)
    # Who decided it and when or, while it is open, who was last shown it.
    editor = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    touched = models.DateTimeField(null=True)
    # Its place among the decisions that can be undone. Clocks tie and go back, so this is a count.
    step = models.PositiveIntegerField(null=True)
    deleted_row = models.JSONField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["review", "rank"], name="one_rank")]
        ordering = ["rank"]

    def __str__(self) -> str:
        return f"Row {self.row_id}"


class ConfirmedRow(models.Model):
    """A version of a row that an editor has stood by. It outlives the review, and keeps later ones off it."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="confirmed_rows")
    row_id = models.BigIntegerField()
    version = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["row_id", "version"], name="one_confirmation")]

    def __str__(self) -> str:
        return f"Row {self.row_id}, version {self.version}"
