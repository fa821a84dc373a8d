from collections.abc import Iterable
from hashlib import sha256

from django.db import models

from classifier.common.label_sets import LabelSet

LABEL_LENGTH = 100


def set_key(part_ids: Iterable[int]) -> str:
    """Return what identifies a set of labels. It is short enough for an index, however large the set."""
    return sha256(str(sorted(part_ids)).encode()).hexdigest()[:32]


EMPTY_SET_KEY = set_key([])


class LabelQuerySet(models.QuerySet["Label"]):
    def single(self) -> "LabelQuerySet":
        """Leave out the records that stand for sets of labels."""
        return self.filter(set_key="")


class Label(models.Model):
    """One of a corpus's classes. Everything else refers to it by id, so a rename changes only this record.

    A label that was merged into another stays, and leads to that one. So does a record of each former name.
    Labels are deleted only with their corpus, so references to them have no constraint to slow down imports.

    In a multi-label corpus, each set of labels is a record too, with parts and no name, so a row still refers
    to one record. The empty set has no parts, and a set of one label is that label itself.
    """

    corpus = models.ForeignKey("Corpus", models.CASCADE, related_name="labels", db_index=False)
    # It is empty on a replaced label whose name has since been given to another.
    name = models.CharField(max_length=LABEL_LENGTH)
    replaced_by = models.ForeignKey("self", models.CASCADE, null=True, related_name="+")
    # Its place among the classes that the labelling queue offers even when no row has them.
    position = models.PositiveIntegerField(null=True)
    guidance = models.TextField(blank=True)
    key = models.CharField(max_length=1, blank=True)
    set_key = models.CharField(max_length=32, blank=True, default="", db_default="")  # empty unless a set

    objects = LabelQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["corpus", "name"], condition=~models.Q(name=""), name="one_label"
            ),
            models.UniqueConstraint(
                fields=["corpus", "set_key"], condition=~models.Q(set_key=""), name="one_label_set"
            ),
        ]
        indexes = [models.Index(fields=["corpus", "replaced_by"], name="labels_of_corpus")]

    def __str__(self) -> str:
        return ", ".join(self.names)

    @property
    def is_set(self) -> bool:
        return bool(self.set_key)

    @property
    def names(self) -> LabelSet:
        """Return the names of the single labels that it stands for."""
        if not self.is_set:
            return (self.name,)
        return tuple(sorted(link.part.name for link in self.parts.all()))


class _WithPart(models.Manager["LabelPart"]):
    def get_queryset(self) -> models.QuerySet["LabelPart"]:
        return super().get_queryset().select_related("part")


class LabelPart(models.Model):
    """One of the labels in a set. A set's parts never change: a merge replaces the set with another."""

    label_set = models.ForeignKey(Label, models.CASCADE, related_name="parts")
    part = models.ForeignKey(Label, models.CASCADE, related_name="+")

    objects = _WithPart()

    def __str__(self) -> str:
        return str(self.part)
