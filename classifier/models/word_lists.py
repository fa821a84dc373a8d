"""A project's lists of stopwords, keywords and allowed words."""

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from classifier.models.projects import NAME_LENGTH, Project


class WordList(models.Model):
    class Kind(models.TextChoices):
        STOPWORDS = "stopwords", _("Stopword list")
        KEYWORDS = "keywords", _("Keyword list")
        ALLOWED = "allowed", _("Allowed words")
        SEED_WORDS = "seed_words", _("Seed words")

    # Each of these is also the name of a field of a recipe. Allowed words are for proofreading.
    FEATURE_KINDS = (Kind.STOPWORDS, Kind.KEYWORDS)

    project = models.ForeignKey(Project, models.CASCADE, related_name="word_lists")
    name = models.CharField(_("Name"), max_length=NAME_LENGTH)
    kind = models.CharField(_("Kind"), max_length=10, choices=Kind, default=Kind.STOPWORDS)
    words = models.JSONField(default=list)
    version = models.PositiveIntegerField(default=1)

    class Meta:
        ordering = ["name", "pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("word_list", args=[self.pk])

    @property
    def is_for_models(self) -> bool:
        return self.kind in self.FEATURE_KINDS
