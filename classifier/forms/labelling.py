from django import forms
from django.utils.translation import gettext_lazy as _

from classifier.engine.labelling.figures import SURE
from classifier.engine.training.semi_supervised import MAX_CLASSES
from classifier.forms.cards import IdField, LabelField
from classifier.services.labelling.classes import MAX_GUIDANCE, NamedClass


class ClassForm(forms.Form):
    label = LabelField(label=_("Class"))
    guidance = forms.CharField(label=_("When to choose it"), required=False, max_length=MAX_GUIDANCE)
    key = forms.CharField(label=_("Key"), required=False, max_length=1)

    def clean(self) -> None:
        if self.cleaned_data.get("guidance") and self.cleaned_data.get("label") == "":
            self.add_error("label", self.fields["label"].error_messages["required"])


ClassFormSet = forms.formset_factory(
    ClassForm, extra=4, max_num=MAX_CLASSES, absolute_max=MAX_CLASSES, validate_max=True
)


def classes_in(formset: forms.BaseFormSet) -> list[NamedClass]:
    filled = (line for line in formset.cleaned_data if line.get("label"))
    return [NamedClass(line["label"], line["guidance"], line["key"].upper()) for line in filled]


class OverlapForm(forms.Form):
    version = IdField(widget=forms.HiddenInput)
    overlap = forms.IntegerField(
        label=_("Rows that two people label (percent)"),
        help_text=_("Neither is shown the other's answer. Only an owner can change this."),
        required=False,
        min_value=0,
        max_value=100,
    )


class AcceptForm(forms.Form):
    probability = forms.TypedChoiceField(choices=[(each, each) for each in SURE], coerce=float)
