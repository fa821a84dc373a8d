"""Rows are named here by plain ids, because a foreign key would make deleting them in bulk slow."""

import secrets

from django.conf import settings
from django.db import models
from django.urls import reverse

from classifier.models.corpora import LABEL_LENGTH, Corpus
from classifier.models.projects import Authored


def new_seed() -> int:
    return secrets.randbits(62)


class Labelling(Authored):
    """A corpus's classes, and its queue that learns."""

    corpus = models.OneToOneField(Corpus, models.CASCADE, related_name="labelling")
    classes = models.JSONField(default=list)  # see services/labelling/classes.py
    overlap = models.PositiveSmallIntegerField(default=0)  # the percentage of rows that two people label
    version = models.PositiveIntegerField(default=0)  # of those two
    seed = models.BigIntegerField(default=new_seed)
    entries = models.JSONField(default=dict)  # each editor's one entry in the activity list

    revision = models.PositiveIntegerField(null=True)  # the corpus's, when it was last told to learn
    figures = models.JSONField(default=dict)
    # The model that was saved last, the corpus's revision then, and how often its sure suggestions are right.
    model = models.ForeignKey("TrainedModel", models.SET_NULL, null=True, related_name="+")
    model_revision = models.PositiveIntegerField(null=True)
    sure = models.JSONField(default=list)

    class Meta(Authored.Meta):
        default_related_name = "labellings"

    def __str__(self) -> str:
        return str(self.corpus)

    def get_absolute_url(self) -> str:
        return reverse("labelling_progress", args=[self.corpus_id])

    def rename_class(self, old: str, new: str) -> None:
        """If it takes another's name, that one's key and guidance stay."""
        is_merged = old != new and any(each["label"] == new for each in self.classes)
        kept = [each for each in self.classes if not (is_merged and each["label"] == old)]
        self.classes = [each | {"label": new} if each["label"] == old else each for each in kept]
        self.version += 1
        self.save(update_fields=["classes", "version"])


class QueueItem(models.Model):
    class Way(models.TextChoices):
        RANDOM = "random"
        LEAST_SURE = "least_sure"
        SEARCH = "search"

    labelling = models.ForeignKey(Labelling, models.CASCADE, related_name="items", db_index=False)
    row_id = models.BigIntegerField()
    way = models.CharField(max_length=10, choices=Way)
    rank = models.FloatField(default=0)  # The lowest of its way is asked first.
    is_double = models.BooleanField(default=False)
    # A label_issues.LabelIssue, and the version of the row that it is about.
    suggestion = models.JSONField(null=True)
    version = models.PositiveIntegerField(null=True)
    # Who is looking at it, and when anyone was last shown it.
    holder = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    touched = models.DateTimeField(null=True)
    given = models.PositiveSmallIntegerField(default=0)  # its answers that are not skips
    is_disputed = models.BooleanField(default=False)  # Two answers differ, and nobody has settled it.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["labelling", "row_id"], name="one_queue_item")]
        ordering = ["rank", "pk"]

    def __str__(self) -> str:
        return f"Row {self.row_id}"


class Answer(models.Model):
    item = models.ForeignKey(QueueItem, models.CASCADE, related_name="answers", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    label = models.CharField(max_length=LABEL_LENGTH, blank=True)  # empty for a skip
    can_undo = models.BooleanField(default=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "user"], name="one_answer")]
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.label
