"""Lets the user say which of a model's classes each of their own labels means."""

from collections.abc import Mapping, Sequence

from django import forms
from django.utils.translation import gettext as _

from classifier.engine.evaluation.testing import LEAVE_OUT

# Prefixes keep a user's labels apart from the form's own names and values.
_FIELD = "map-"
_CLASS = "class-"
_LEAVE_OUT = "leave-out"


def chosen_mapping(form: forms.Form, classes: Sequence[str]) -> dict[str, str]:
    targets = {_CLASS + label: label for label in classes} | {_LEAVE_OUT: LEAVE_OUT}
    return {
        name.removeprefix(_FIELD): targets[value]
        for name, value in form.data.items()
        if name.startswith(_FIELD) and value in targets
    }


def mapping_fields(
    form: forms.Form, classes: Sequence[str], rows_by_label: Mapping[str, int]
) -> list[forms.BoundField]:
    """Add a choice of class for each label that turned out not to be the model's."""
    choices = [
        ("", _("Choose…")),
        *((_CLASS + label, label) for label in classes),
        (_LEAVE_OUT, _("Leave these rows out")),
    ]
    for label, rows in rows_by_label.items():
        title = _("“%(label)s” (rows: %(rows)s)") % {"label": label, "rows": rows}
        form.fields[_FIELD + label] = forms.ChoiceField(label=title, choices=choices, required=False)
    return [form[_FIELD + label] for label in rows_by_label]
