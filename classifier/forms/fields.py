from io import BytesIO
from typing import Any, BinaryIO

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy as _

from classifier.formats import Source


class TextField(forms.CharField):
    """A text as it was typed: spaces kept, and the browser's CRLF counted as one character."""

    def __init__(self, *, rows: int = 4, **options: Any) -> None:
        widget = forms.Textarea({"rows": rows, "lang": "zh", "spellcheck": "false", "class": "reading"})
        super().__init__(strip=False, widget=widget, **options)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class EncodingField(forms.TypedChoiceField):
    def __init__(self) -> None:
        choices = [
            ("", _("Automatic")),
            ("utf_8", "UTF-8"),
            ("gb18030", "GBK / GB18030"),
            ("cp950", "Big5"),
            ("utf_16", "UTF-16"),
            ("cp1252", "Windows-1252"),
        ]
        super().__init__(label=_("Encoding"), required=False, choices=choices, empty_value=None)


class _ManyFilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.Field):
    widget = _ManyFilesInput


def upload_source(upload: UploadedFile) -> Source:
    if hasattr(upload, "temporary_file_path"):
        # Windows lets nobody else open a temporary file, so its own descriptor is shared.
        def reopen() -> BinaryIO:
            upload.seek(0)
            return open(upload.fileno(), "rb", closefd=False)

        return Source(str(upload.name), reopen)
    content = upload.read()
    return Source(str(upload.name), lambda: BytesIO(content))
