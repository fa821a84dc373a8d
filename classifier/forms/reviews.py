from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from classifier.engine.evaluation.label_issues import DEFAULT_PRESET
from classifier.forms.training.trained_models import PresetField
from classifier.models import Corpus, Review
from classifier.services.reviews.reviews import ReviewParams
from classifier.services.trained_models.trained_models import single_label_models


class WrongLabelsForm(forms.Form):
    with_test_rows = forms.BooleanField(label=_("Check the test set too"), required=False)
    preset = PresetField(DEFAULT_PRESET)

    def params(self, corpus: Corpus) -> ReviewParams:
        return ReviewParams(corpus.pk, Review.Kind.WRONG, **self.cleaned_data)


class UnlabelledForm(forms.Form):
    model = forms.ChoiceField(label=_("Model"))

    def __init__(self, data: Any, *, corpus: Corpus, built_in: dict[str, str]) -> None:
        super().__init__(data)
        trained = {str(each.pk): str(each) for each in single_label_models(corpus.project)}
        self.fields["model"].choices = trained | built_in

    def params(self, corpus: Corpus) -> ReviewParams:
        return ReviewParams(corpus.pk, Review.Kind.UNLABELLED, **self.cleaned_data)
