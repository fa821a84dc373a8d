"""A project's lists of stopwords, keywords, allowed words and seed words."""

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
    # A model can be trained with these. Seed words are a field of a recipe too, but each has a label.
    MODEL_KINDS = (*FEATURE_KINDS, Kind.SEED_WORDS)

    project = models.ForeignKey(Project, models.CASCADE, related_name="word_lists")
    name = models.CharField(_("Name"), max_length=NAME_LENGTH)
    kind = models.CharField(_("Kind"), max_length=10, choices=Kind, default=Kind.STOPWORDS)
    words = models.JSONField(default=list)  # strings, or for seed words [label, word] pairs
    version = models.PositiveIntegerField(default=1)

    class Meta:
        ordering = ["name", "pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("word_list", args=[self.pk])

    @property
    def is_for_models(self) -> bool:
        return self.kind in self.MODEL_KINDS

    @property
    def has_seed_words(self) -> bool:
        return self.kind == self.Kind.SEED_WORDS

    @property
    def bare_words(self) -> list[str]:
        """Return the words, without the labels that seed words have."""
        if self.has_seed_words:
            return list(dict.fromkeys(word for _, word in self.words))
        return self.words
