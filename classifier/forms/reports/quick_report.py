from django import forms
from django.utils.translation import gettext_lazy as _

from classifier.formats import ReadOptions, Source, pasted_source
from classifier.forms.fields import (
    ColumnField,
    EmptyLabelsField,
    EncodingField,
    FilesField,
    HeaderField,
    HeaderRowField,
    LabelSeparatorField,
    MarkBadBytesField,
    SeparatorField,
    TextField,
    upload_source,
)

_READING = (
    "encoding",
    "separator",
    "header",
    "header_row",
    "text_column",
    "label_column",
    "label_separator",
    "empty_labels",
    "mark_bad_bytes",
    "skip_unreadable",
)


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
    separator = SeparatorField()
    header = HeaderField()
    header_row = HeaderRowField()
    mark_bad_bytes = MarkBadBytesField()
    skip_unreadable = forms.BooleanField(label=_("Skip files that cannot be read"), required=False)
    text_column = ColumnField(_("Text column"))
    label_column = ColumnField(_("Label column"))
    # These two act only with a multi-label model.
    label_separator = LabelSeparatorField()
    empty_labels = EmptyLabelsField()

    def reading_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in _READING]

    def options(self) -> ReadOptions:
        given = {name: self.cleaned_data[name] for name in _READING}
        return ReadOptions(**{name: value for name, value in given.items() if value is not None})

    def clean(self) -> None:
        if not self.errors and not (self.cleaned_data["rows"].strip() or self.cleaned_data["uploads"]):
            raise forms.ValidationError(_("Paste some rows or choose a file first."))

    def sources(self) -> list[Source]:
        sources = [upload_source(upload) for upload in self.cleaned_data["uploads"]]
        if self.cleaned_data["rows"].strip():
            sources.append(pasted_source(self.cleaned_data["rows"], str(_("Pasted text"))))
        return sources
