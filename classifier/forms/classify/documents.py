from contextlib import suppress
from typing import Any

import msgspec
from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from classifier.common.messages import Message
from classifier.formats import ReadOptions, read_text
from classifier.formats.book_files import read_outline
from classifier.formats.registry import PROSE_SUFFIXES
from classifier.forms.fields import EncodingField, LimitedTextField, MarkBadBytesField, upload_source
from classifier.structure.headings import BookLines, find_headings


class _ChoicesForm(forms.Form):
    unit = forms.ChoiceField(
        label=_("Judge each"),
        initial="sentence",
        choices=[("sentence", _("Sentence")), ("clause", _("Clause"))],
    )
    neighbours = forms.BooleanField(
        label=_("Let neighbours inform a short, unsure sentence"), initial=True, required=False
    )
    column = forms.IntegerField(required=False, min_value=0)  # a class to download

    def splitting(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in ("unit", "neighbours")}


class DocumentForm(_ChoicesForm):
    text = LimitedTextField(label=_("Text"), required=False, rows=7)
    file = forms.FileField(
        label=_("Or a file: txt, docx, EPUB, HTML or XML"),
        required=False,
        widget=forms.FileInput({"accept": ",".join([*sorted(PROSE_SUFFIXES), ".md", ".markdown", "text/*"])}),
    )
    encoding = EncodingField()
    mark_bad_bytes = MarkBadBytesField()
    piece = forms.IntegerField(required=False, min_value=0)  # one that is to be in view

    def clean(self) -> None:
        if not (self.errors or self.cleaned_data["file"] or self.cleaned_data["text"].strip()):
            raise forms.ValidationError(_("Paste a text or choose a file first."))

    def title(self) -> str:
        return str(self.cleaned_data["file"] or _("Pasted text"))

    def whole_text(self) -> str:
        self.notices: list[Message] = []
        file = self.cleaned_data["file"]
        if not file:
            return self.cleaned_data["text"]
        self._source = upload_source(file)
        return read_text(
            self._source,
            encoding=self.cleaned_data["encoding"],
            mark_bad_bytes=self.cleaned_data["mark_bad_bytes"],
            limits=settings.LIMITS,
            on_notice=self.notices.append,
        )

    def headings(self, text: str) -> list[str]:
        """Return the headings of the text's chapters. Call `whole_text` first."""
        options = ReadOptions(
            encoding=self.cleaned_data["encoding"], mark_bad_bytes=self.cleaned_data["mark_bad_bytes"]
        )
        outline = read_outline(self._source, options, settings.LIMITS) if self.cleaned_data["file"] else {}
        return [heading.text for heading in find_headings(BookLines(text), outline)]


class CarriedDocumentForm(_ChoicesForm):
    """A short document comes back from its result, so that a download needs no second upload."""

    # As JSON, because a form would rewrite the line ends, and so move the offsets.
    text = forms.JSONField()
    name = forms.CharField(max_length=300)

    def headings(self, text: str) -> list[str]:
        with suppress(msgspec.MsgspecError, UnicodeError):
            return msgspec.json.decode(self.data.get("headings", ""), type=list[str])
        return []

    def whole_text(self) -> str:
        return self.cleaned_data["text"]

    def title(self) -> str:
        return self.cleaned_data["name"]

    def clean_text(self) -> str:
        text = self.cleaned_data["text"]
        if not isinstance(text, str) or len(text) > settings.LIMITS.text_characters:
            raise forms.ValidationError(_("The request could not be read."))
        return text
