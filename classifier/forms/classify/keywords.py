from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from classifier.engine.multi_label.model import AnyModel, MultiLabelModel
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
    label = forms.CharField(label=_("Label"), required=False)

    def __init__(self, data: Any, *, model: AnyModel) -> None:
        super().__init__(data)
        self._labels = model.labels
        if isinstance(model, MultiLabelModel):
            self._kinds = model.vocabulary.kinds
            labels = [("", _("All labels")), *((label, label) for label in model.labels)]
            self.fields["label"].widget = forms.Select({"data-resubmit": True}, labels)
        else:
            self._kinds = model.counts.vocabulary.kinds
            del self.fields["label"]
        for name in ("kind", "ranking"):
            self.fields[name].widget.attrs["data-resubmit"] = True
        self.fields["kind"].widget.choices = [
            ("", _("All kinds")),
            *((kind, KIND_NAMES[kind]) for kind in self._kinds),
        ]

    def labels(self) -> tuple[str, ...]:
        """Return the chosen label, or else all. One that was chosen under another model is forgotten."""
        chosen = self.cleaned_data.get("label", "")
        return (chosen,) if chosen in self._labels else self._labels

    def clean_k(self) -> int:
        return self.cleaned_data["k"] or DEFAULT_K

    def clean_kind(self) -> FeatureKind | None:
        """Forget a kind that was chosen under another model, and that this one lacks."""
        return next((kind for kind in self._kinds if kind == self.cleaned_data["kind"]), None)

    def clean_ranking(self) -> str:
        return self.cleaned_data["ranking"] or "reliability"
