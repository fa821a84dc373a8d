"""The taggers and word counts that a team makes in the lab."""

from django.db import models
from django.db.models.signals import post_delete
from django.urls import reverse

from classifier.models.projects import NAME_LENGTH, Authored
from classifier.models.stored_files import delete_files, random_name


class LabModel(Authored):
    """A part-of-speech tagger, or the word counts of a spelling corrector, made from a team's own texts."""

    class Kind(models.TextChoices):
        TAGGER = "tagger"
        WORD_COUNTS = "word-counts"

    kind = models.CharField(max_length=20, choices=Kind)
    name = models.CharField(max_length=NAME_LENGTH)
    train_upload = models.FileField(upload_to=random_name, blank=True)
    test_upload = models.FileField(upload_to=random_name, blank=True)
    # Both are empty until its job is done.
    file = models.FileField(upload_to=random_name, blank=True)
    figures = models.JSONField(null=True)

    class Meta(Authored.Meta):
        default_related_name = "lab_models"

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("lab_model", args=[self.pk])


post_delete.connect(delete_files, LabModel)
