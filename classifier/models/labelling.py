import secrets

from django.db import models
from django.urls import reverse

from classifier.models.corpora import Corpus
from classifier.models.projects import Authored


def new_seed() -> int:
    return secrets.randbits(62)


class Labelling(Authored):
    """A corpus's queue that learns."""

    corpus = models.OneToOneField(Corpus, models.CASCADE, related_name="labelling")
    overlap = models.PositiveSmallIntegerField(default=0)  # the percentage of rows that two people label
    version = models.PositiveIntegerField(default=0)  # of that, and of the corpus's classes
    seed = models.BigIntegerField(default=new_seed)
    entries = models.JSONField(default=dict)  # each editor's one entry in the activity list
    seed_words = models.ForeignKey("WordList", models.SET_NULL, null=True, related_name="+")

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
