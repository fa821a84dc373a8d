from io import BytesIO
from typing import Any

from django import forms
from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy as _

from classifier.formats import Source
from classifier.formats.tables.separators import MAX_SEPARATOR_LENGTH
from classifier.models.projects import NAME_LENGTH
from classifier.requests.uploads import SpooledUpload


class TextField(forms.CharField):
    """A text as it was typed: spaces kept, and the browser's CRLF counted as one character."""

    def __init__(self, *, rows: int = 4, **options: Any) -> None:
        widget = forms.Textarea({"rows": rows, "lang": "zh", "spellcheck": "false", "class": "reading"})
        super().__init__(strip=False, widget=widget, **options)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class LimitedTextField(TextField):
    longest: int | None = None  # or else the site's limit

    def validate(self, value: str) -> None:
        super().validate(value)
        longest = self.longest or settings.LIMITS.text_characters
        if len(value) > longest:
            raise forms.ValidationError(
                _("The text has %(length)s characters, and the limit is %(limit)s."),
                params={"length": f"{len(value):,}", "limit": f"{longest:,}"},
            )


class EncodingField(forms.TypedChoiceField):
    def __init__(self) -> None:
        choices = [
            ("", _("Automatic")),
            ("utf_8", "UTF-8"),
            ("gb18030", "GBK / GB18030"),
            ("cp950", "Big5"),
            ("big5hkscs", _("Big5 (Hong Kong)")),
            ("utf_16", "UTF-16"),
            ("cp1252", "Windows-1252"),
        ]
        super().__init__(label=_("Encoding"), required=False, choices=choices, empty_value=None)


class SeparatorField(forms.CharField):
    title = _("Separator")
    hint = _("Such as , or _!_, or the word tab or space.")

    def __init__(self) -> None:
        super().__init__(
            label=self.title,
            required=False,
            strip=False,
            max_length=MAX_SEPARATOR_LENGTH,
            empty_value=None,
            help_text=self.hint,
            widget=forms.TextInput({"placeholder": _("Automatic"), "autocapitalize": "off"}),
        )


class HeaderRowField(forms.IntegerField):
    def __init__(self) -> None:
        super().__init__(label=_("Or the header is row number"), required=False, min_value=1, max_value=10**6)


class MarkBadBytesField(forms.BooleanField):
    def __init__(self) -> None:
        super().__init__(label=_("Mark bad bytes and go on"), required=False)


class AddHeadingsField(LimitedTextField):
    longest = 50_000

    def __init__(self) -> None:
        hint = _("How each begins, one on each line. A line number may come first, as in “212 第七回”.")
        super().__init__(label=_("Headings that were missed"), required=False, rows=2, help_text=hint)


class DropHeadingsField(LimitedTextField):
    longest = 50_000

    def __init__(self) -> None:
        super().__init__(
            label=_("Lines that are no headings"), required=False, rows=2, help_text=_("One on each line.")
        )


class ColumnField(forms.CharField):
    def __init__(self, label: Any) -> None:
        hint = _("Its name, or its number from 1.")
        super().__init__(label=label, required=False, max_length=200, empty_value=None, help_text=hint)


class LabelSeparatorField(SeparatorField):
    title = _("Between a cell's labels")
    hint = _("Such as | or /, or the word space, newline or none.")


class EmptyLabelsField(forms.TypedChoiceField):
    def __init__(self) -> None:
        choices = [
            ("", _("Automatic")),
            ("none", _("Has none of the labels")),
            ("unlabelled", _("Is not labelled yet")),
        ]
        super().__init__(label=_("A row without a label"), required=False, choices=choices, empty_value=None)


class HeaderField(forms.NullBooleanField):
    def __init__(self) -> None:
        choices = [
            ("", _("Automatic")),
            ("True", _("Names the columns")),
            ("False", _("Is a row like the rest")),
        ]
        super().__init__(label=_("First row"), required=False, widget=forms.Select(choices=choices))


class _ManyFilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.Field):
    widget = _ManyFilesInput


class NameForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=NAME_LENGTH)


def upload_source(upload: UploadedFile, name: str = "") -> Source:
    name = name or str(upload.name)
    if isinstance(upload, SpooledUpload):
        return Source(name, upload.new_reader)
    content = upload.read()
    return Source(name, lambda: BytesIO(content))
