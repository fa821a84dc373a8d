from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from classifier.engine.labelling.learning import SURE
from classifier.engine.training.semi_supervised import MAX_CLASSES
from classifier.models.corpora import LABEL_LENGTH
from classifier.services.labelling.classes import MAX_GUIDANCE, LabelClass


def _id_field(**options: Any) -> forms.IntegerField:
    return forms.IntegerField(min_value=0, max_value=2**53, **options)


class _LabelField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, max_length=LABEL_LENGTH, **options)

    def to_python(self, value: Any) -> str:
        label = super().to_python(value) or ""
        return label if label.isprintable() else " ".join(label.split())


class ClassForm(forms.Form):
    label = _LabelField(label=_("Class"))
    guidance = forms.CharField(label=_("When to choose it"), required=False, max_length=MAX_GUIDANCE)
    key = forms.CharField(label=_("Key"), required=False, max_length=1)

    def clean(self) -> None:
        if self.cleaned_data.get("guidance") and self.cleaned_data.get("label") == "":
            self.add_error("label", self.fields["label"].error_messages["required"])


ClassFormSet = forms.formset_factory(
    ClassForm, extra=4, max_num=MAX_CLASSES, absolute_max=MAX_CLASSES, validate_max=True
)


def classes_in(formset: forms.BaseFormSet) -> list[LabelClass]:
    filled = (each for each in formset.cleaned_data if each.get("label"))
    return [LabelClass(each["label"], each["guidance"], each["key"].upper()) for each in filled]


class OverlapForm(forms.Form):
    version = _id_field(widget=forms.HiddenInput)
    overlap = forms.IntegerField(
        label=_("Rows that two people label (percent)"),
        help_text=_("Neither is shown the other's answer. Only an owner can change this."),
        required=False,
        min_value=0,
        max_value=100,
    )


class PlaceForm(forms.Form):
    q = forms.CharField(required=False, max_length=200)
    row = _id_field(required=False)
    typed = _LabelField()


class AnswerForm(forms.Form):
    """A class's button sends `label`, and the box for a new one sends `typed`."""

    row_id = _id_field()
    version = _id_field(required=False)
    label = _LabelField()
    typed = _LabelField()


class UndoForm(forms.Form):
    answer_id = _id_field()


class AcceptForm(forms.Form):
    probability = forms.TypedChoiceField(choices=[(each, each) for each in SURE], coerce=float)
