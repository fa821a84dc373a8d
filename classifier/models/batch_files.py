from django.db import models
from django.db.models.signals import post_delete
from django.urls import reverse

from classifier.models.cells import WithCells
from classifier.models.projects import Authored
from classifier.models.stored_files import delete_files, random_name


class BatchFile(Authored):
    """A file whose rows are to be classified, and the file that comes of it."""

    name = models.TextField()
    upload = models.FileField(upload_to=random_name)
    model_key = models.CharField(max_length=20)  # see services/trained_models/candidates.py
    options = models.JSONField(default=dict)
    preview = models.JSONField(null=True)
    result = models.FileField(upload_to=random_name, blank=True)
    outcome = models.JSONField(null=True)

    class Meta(Authored.Meta):
        default_related_name = "batch_files"

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("batch_file", args=[self.pk])


post_delete.connect(delete_files, BatchFile)


class SampledRow(WithCells):
    """One of a random sample of a classified file's rows, for a person to check. They are in random order."""

    file = models.ForeignKey(BatchFile, models.CASCADE, related_name="sampled_rows")
    of_kept = models.BooleanField()  # The sample is of the kept rows, and not of all.
    text = models.TextField()
    verdict = models.TextField()
    probability = models.FloatField()

    # `sample_checks.with_answers` fills these in.
    answer: str | None = None
    labeller: str = ""

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.text[:50]
