"""Stored studies of corpora."""

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from classifier.models.projects import Authored


class Study(Authored):
    """Figures about some corpora, worked out once. It does not change when they do."""

    class Kind(models.TextChoices):
        PROFILE = "profile", _("Register profile")
        KEYNESS = "keyness", _("Two groups compared")
        STYLE = "style", _("Style")

    kind = models.CharField(max_length=10, choices=Kind)
    name = models.TextField()  # of what was studied
    params = models.JSONField()
    tool = models.JSONField(null=True)  # the name of the model or the word list, as a message
    revisions = models.JSONField()  # of each corpus, by its id
    is_cut = models.BooleanField(default=False)  # whether there were too many chapters to list
    result = models.JSONField()
    wenbai = models.CharField(max_length=20)  # the release that made it

    class Meta(Authored.Meta):
        default_related_name = "studies"

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("study", args=[self.pk])
