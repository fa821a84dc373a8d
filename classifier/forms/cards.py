from typing import Any

from django import forms

from classifier.models import Decision
from classifier.models.labels import LABEL_LENGTH


class IdField(forms.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=0, max_value=2**53, **options)


class IdsField(forms.Field):
    """The ids that a group of checkboxes sends."""

    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> list[int]:
        return sorted({IdField().clean(each) for each in value or []})


class LabelField(forms.CharField):
    """A label's name. A line break or a tab in it becomes a space."""

    def __init__(self, *, required: bool = False, **options: Any) -> None:
        super().__init__(required=required, max_length=LABEL_LENGTH, **options)

    def to_python(self, value: Any) -> str:
        name = super().to_python(value) or ""
        return name if name.isprintable() else " ".join(name.split())


class PlaceForm(forms.Form):
    """What a deck's address may ask for. A value that makes no sense is left out."""

    q = forms.CharField(required=False, max_length=200)
    rank = IdField(required=False)
    typed = LabelField()
    # A multi-label card that comes back keeps its ticks. They are of one row, and never pass to the next.
    ticked = IdsField(required=False)
    ticked_row = IdField(required=False)

    def ticks_on(self, row_id: int) -> list[int]:
        return (self.wanted("ticked") or []) if self.wanted("ticked_row") == row_id else []

    def wanted(self, name: str) -> Any:
        self.is_valid()
        return self.cleaned_data.get(name)


class CardForm(forms.Form):
    """What every card sends. Its box sends a typed label."""

    row_id = IdField()
    version = IdField(required=False)
    decision = forms.TypedChoiceField(
        choices=Decision.choices, coerce=Decision, required=False, empty_value=Decision.LABELLED
    )
    typed = LabelField()


class AnswerForm(CardForm):
    """A card's button sends a label's id, a model's class or a decision."""

    label_id = IdField(required=False)
    class_name = forms.CharField(required=False, strip=False)


class LabelSetForm(CardForm):
    """A multi-label card sends its ticks, either as the answer or to add the typed label to them."""

    ticked = IdsField(required=False)
    none_of_these = forms.BooleanField(required=False)
    add = forms.BooleanField(required=False)


class UndoForm(forms.Form):
    undo = IdField()  # the answer's
