from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from classifier.engine.evaluation.label_issues import DEFAULT_PRESET
from classifier.forms.training.trained_models import PresetField
from classifier.models import Corpus, Decision, Review
from classifier.models.corpora import LABEL_LENGTH
from classifier.services.reviews.reviews import MAX_ITEMS, ReviewParams


class WrongLabelsForm(forms.Form):
    with_test_rows = forms.BooleanField(label=_("Check the test set too"), required=False)
    preset = PresetField(DEFAULT_PRESET)

    def params(self, corpus: Corpus) -> ReviewParams:
        return ReviewParams(corpus.pk, Review.Kind.WRONG, **self.cleaned_data)


class UnlabelledForm(forms.Form):
    model = forms.ChoiceField(label=_("Model"))

    def __init__(self, data: Any, *, corpus: Corpus, built_in: dict[str, str]) -> None:
        super().__init__(data)
        trained = {str(each.pk): str(each) for each in corpus.project.trained_models.all()}
        self.fields["model"].choices = trained | built_in

    def params(self, corpus: Corpus) -> ReviewParams:
        return ReviewParams(corpus.pk, Review.Kind.UNLABELLED, **self.cleaned_data)


class RankForm(forms.Form):
    rank = forms.IntegerField(min_value=1, max_value=MAX_ITEMS)


class DecisionForm(RankForm):
    """A label's button sends only the label."""

    decision = forms.TypedChoiceField(
        choices=Decision.choices, coerce=Decision, required=False, empty_value=Decision.LABELLED
    )
    label = forms.CharField(required=False, max_length=LABEL_LENGTH)

    def clean_label(self) -> str:
        label = self.cleaned_data["label"]
        if not label and self.cleaned_data.get("decision") == Decision.LABELLED:
            raise forms.ValidationError(_("Type the new label first."))
        return label if label.isprintable() else " ".join(label.split())
