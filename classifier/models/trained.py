"""A project's trained and uploaded models."""

from django.db import models
from django.db.models.signals import post_delete
from django.urls import reverse

from classifier.models.projects import NAME_LENGTH, Authored
from classifier.models.stored_files import delete_files, random_name


class TrainedModel(Authored):
    """One unchanging version. The file holds the whole recipe and a copy of the lists."""

    name = models.CharField(max_length=NAME_LENGTH)
    version = models.PositiveIntegerField()
    file = models.FileField(upload_to=random_name)
    # Of its training texts, to find them again among test rows.
    fingerprints = models.FileField(upload_to=random_name, blank=True)
    preset = models.CharField(max_length=20)
    params = models.JSONField(null=True)  # how to train it again; empty if it was uploaded
    corpus_names = models.JSONField()
    # For each class, the ids of the labels that it was learned from, which may have been renamed since.
    label_ids = models.JSONField(default=dict)
    list_names = models.JSONField()
    rows = models.PositiveIntegerField()
    held_out_accuracy = models.FloatField(null=True)  # empty unless enough random rows measured it
    is_multi_label = models.BooleanField(default=False, db_default=False)
    held_out_micro_f1 = models.FloatField(null=True)  # A multi-label model has it in place of accuracy.
    # How many training rows were picked for labelling, and so could not measure it. Empty if that is unknown.
    picked_rows = models.PositiveIntegerField(null=True)
    # Each word list as it was, for training again after the list has been deleted.
    list_copies = models.FileField(upload_to=random_name, blank=True)
    learned_titles = models.BooleanField(null=True)  # whether any training row had one, if that is known
    weights_from = models.PositiveIntegerField(null=True)  # the version that it only gave a new threshold
    published = models.BooleanField(default=False)  # Anyone may classify with it.

    class Meta(Authored.Meta):
        default_related_name = "trained_models"
        constraints = [models.UniqueConstraint(fields=["project", "name", "version"], name="one_version")]

    def __str__(self) -> str:
        return f"{self.name} v{self.version}"

    def get_absolute_url(self) -> str:
        return reverse("model", args=[self.pk])

    @property
    def held_out_figure(self) -> float | None:
        return self.held_out_micro_f1 if self.is_multi_label else self.held_out_accuracy


post_delete.connect(delete_files, TrainedModel)
