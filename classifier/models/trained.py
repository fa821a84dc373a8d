from django.db import models
from django.db.models.signals import post_delete
from django.urls import reverse

from classifier.models.projects import NAME_LENGTH, Authored
from classifier.models.stored_files import delete_file, random_name


class TrainedModel(Authored):
    """One unchanging version. The file holds the whole recipe and a copy of the lists."""

    name = models.CharField(max_length=NAME_LENGTH)
    version = models.PositiveIntegerField()
    file = models.FileField(upload_to=random_name)
    preset = models.CharField(max_length=20)
    corpus_names = models.JSONField()
    list_names = models.JSONField()
    rows = models.PositiveIntegerField()
    held_out_accuracy = models.FloatField(null=True)

    class Meta(Authored.Meta):
        default_related_name = "trained_models"
        constraints = [models.UniqueConstraint(fields=["project", "name", "version"], name="one_version")]

    def __str__(self) -> str:
        return f"{self.name} v{self.version}"

    def get_absolute_url(self) -> str:
        return reverse("model", args=[self.pk])


post_delete.connect(delete_file, TrainedModel)


class Report(Authored):
    """What a model scored on a corpus. It stays as it is when the corpus changes."""

    model = models.ForeignKey(TrainedModel, models.CASCADE, null=True)
    built_in = models.CharField(max_length=20, blank=True)  # where `model` is empty
    corpus_name = models.CharField(max_length=NAME_LENGTH)
    split = models.CharField(max_length=5, blank=True)
    accuracy = models.FloatField()
    findings = models.JSONField()

    class Meta(Authored.Meta):
        default_related_name = "reports"

    def __str__(self) -> str:
        return self.corpus_name

    def get_absolute_url(self) -> str:
        return reverse("report", args=[self.pk])

    @property
    def model_key(self) -> str:
        return self.built_in or str(self.model_id)
