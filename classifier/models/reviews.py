from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from classifier.models.corpora import Corpus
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
    # Each editor's one entry in the activity list, as user id: entry id.
    entries = models.JSONField(default=dict)

    class Meta(Authored.Meta):
        default_related_name = "reviews"

    def __str__(self) -> str:
        return self.get_kind_display()

    def get_absolute_url(self) -> str:
        return reverse("review", args=[self.pk])


class ConfirmedRow(models.Model):
    """A version of a row that an editor has stood by. It outlives the review, and keeps later ones off it."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="confirmed_rows")
    row_id = models.BigIntegerField()  # A foreign key would make deleting rows in bulk slow.
    version = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["row_id", "version"], name="one_confirmation")]

    def __str__(self) -> str:
        return f"Row {self.row_id}, version {self.version}"
