from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from classifier.engine.scoring.model import Model
from classifier.engine.text.features import FeatureKind

KIND_NAMES = {
    FeatureKind.UNIGRAM: _("Character 1-gram"),
    FeatureKind.BIGRAM: _("Character 2-gram"),
    FeatureKind.TRIGRAM: _("Character 3-gram"),
    FeatureKind.JIEBA_WORD: _("Chinese word"),
    FeatureKind.ALPHABETIC_WORD: _("Alphabetic word"),
    FeatureKind.KEYWORD: _("Listed keyword"),
    FeatureKind.WORD_NGRAM: _("Word n-grams"),
    FeatureKind.MARK: _("Punctuation mark"),
    FeatureKind.PATTERN: _("Patterns"),
    FeatureKind.SEED_WORD: _("Seed words"),
}
DEFAULT_K = 20


class KeywordsForm(forms.Form):
    q = forms.CharField(
        label=_("Search for a word"), required=False, max_length=100, widget=forms.SearchInput({"lang": "zh"})
    )
    k = forms.IntegerField(
        label=_("How many (k)"),
        required=False,
        min_value=1,
        max_value=1000,
        widget=forms.NumberInput({"placeholder": DEFAULT_K}),
    )
    kind = forms.ChoiceField(
        label=_("Kind of feature"), required=False, choices=[("", _("All kinds")), *KIND_NAMES.items()]
    )
    ranking = forms.ChoiceField(
        label=_("Rank by"),
        required=False,
        choices=[("reliability", _("z-score")), ("weight", _("Weight"))],
    )

    def __init__(self, data: Any, *, model: Model) -> None:
        super().__init__(data)
        for name in ("kind", "ranking"):
            self.fields[name].widget.attrs["data-resubmit"] = True
        self._kinds = model.counts.vocabulary.kinds
        self.fields["kind"].widget.choices = [
            ("", _("All kinds")),
            *((kind, KIND_NAMES[kind]) for kind in self._kinds),
        ]

    def clean_k(self) -> int:
        return self.cleaned_data["k"] or DEFAULT_K

    def clean_kind(self) -> FeatureKind | None:
        """Forget a kind that was chosen under another model, and that this one lacks."""
        return next((kind for kind in self._kinds if kind == self.cleaned_data["kind"]), None)

    def clean_ranking(self) -> str:
        return self.cleaned_data["ranking"] or "reliability"
