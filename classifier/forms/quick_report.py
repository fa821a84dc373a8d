from collections import Counter
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from classifier.engine.model import Model
from classifier.formats import Source, pasted_source
from classifier.forms.fields import EncodingField, FilesField, TextField, upload_source
from classifier.services.evaluating import LEAVE_OUT

# Prefixes keep a user's labels apart from the form's own names and values.
_FIELD = "map-"
_CLASS = "class-"
_LEAVE_OUT = "leave-out"


class QuickReportForm(forms.Form):
    rows = TextField(
        label=_("Paste rows"),
        required=False,
        help_text=_("A label, a tab and a text on each line. Two columns copied from Excel are just that."),
    )
    uploads = FilesField(
        label=_("Or upload files"),
        required=False,
        help_text=_("A table with labels and texts, or one file of lines for each class, named after it."),
    )
    encoding = EncodingField()

    def __init__(self, data: Any, files: Any, *, model: Model) -> None:
        super().__init__(data, files)
        self._targets = {f"{_CLASS}{label}": label for label in model.labels}

    def clean(self) -> None:
        if not self.errors and not (self.cleaned_data["rows"].strip() or self.cleaned_data["uploads"]):
            raise forms.ValidationError(_("Paste some rows or choose a file first."))

    def sources(self) -> list[Source]:
        sources = [upload_source(upload) for upload in self.cleaned_data["uploads"]]
        if self.cleaned_data["rows"].strip():
            sources.append(pasted_source(self.cleaned_data["rows"], str(_("Pasted text"))))
        return sources

    def mapping(self) -> dict[str, str]:
        targets = {**self._targets, _LEAVE_OUT: LEAVE_OUT}
        return {
            name.removeprefix(_FIELD): targets[value]
            for name, value in self.data.items()
            if name.startswith(_FIELD) and value in targets
        }

    def mapping_fields(self, foreign_labels: Counter[str]) -> list[forms.BoundField]:
        """A choice of class for each label that turned out not to be the model's."""
        choices = [("", _("Choose…")), *self._targets.items(), (_LEAVE_OUT, _("Leave these rows out"))]
        for label, rows in foreign_labels.items():
            title = _("“%(label)s” (rows: %(rows)s)") % {"label": label, "rows": rows}
            self.fields[_FIELD + label] = forms.ChoiceField(label=title, choices=choices, required=False)
        return [self[_FIELD + label] for label in foreign_labels]
