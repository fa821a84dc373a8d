import re
from collections.abc import Iterator
from typing import Any

import msgspec
from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from classifier.common.errors import InputError
from classifier.common.limits import Limits
from classifier.common.messages import Message, ProofreadingMessage
from classifier.formats import Source
from classifier.formats.compositions import (
    MAX_CHARACTERS,
    ClassOptions,
    Composition,
    read_compositions,
    require_room,
    with_distinct_names,
)
from classifier.forms.fields import (
    ColumnField,
    EncodingField,
    FilesField,
    LimitedTextField,
    NameForm,
    upload_source,
)
from classifier.services.corpora.word_lists import MAX_ENTRY_LENGTH
from classifier.services.proofreading.unsaved import UnsavedClass
from classifier.workflows.marking.notes import MAX_REMARK_LENGTH, Change

_PLACE = r"(?P<start>\d{1,7})-(?P<end>\d{1,7})"
_FILES_HELP = _(
    "Word or text files, one for each pupil; a zip of them; or a sheet with one composition a row."
)


class StrictnessField(forms.ChoiceField):
    def __init__(self) -> None:
        choices = [
            ("lenient", _("Lenient: only the surest")),
            ("normal", _("Normal")),
            ("strict", _("Strict: doubtful words too")),
        ]
        super().__init__(label=_("Strictness"), choices=choices, initial="normal")


class ClassFilesForm(forms.Form):
    uploads = FilesField(label=_("Compositions"), help_text=_FILES_HELP)
    encoding = EncodingField()
    text_column = ColumnField(_("Column of compositions"))
    name_column = ColumnField(_("Column of names"))

    def reading_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in ClassOptions.__dataclass_fields__]

    def sources(self) -> list[Source]:
        return list(map(upload_source, self.cleaned_data["uploads"]))

    def options(self) -> ClassOptions:
        return ClassOptions(**{name: self.cleaned_data[name] for name in ClassOptions.__dataclass_fields__})


class NewAssignmentForm(NameForm, ClassFilesForm):
    pass


class AssignmentSettingsForm(NameForm):
    strictness = StrictnessField()


class AllowForm(forms.Form):
    allow = forms.CharField(max_length=MAX_ENTRY_LENGTH)


def note_changes(data: Any) -> Iterator[Change]:
    """Yield the changes to remarks and marks that a form sent.

    A remark's field is sent only once it has been typed in. Its name has its place, and a digest of what it
    held before.
    """
    for name in data:
        match = re.fullmatch(rf"remark {_PLACE} (?P<seen>\w+)", name)
        if match:
            remark = data[name].replace("\r\n", "\n").replace("\0", "").strip()
            if len(remark) > 2 * MAX_REMARK_LENGTH:  # Two colleagues' remarks may have been joined.
                raise InputError(ProofreadingMessage.REMARK_TOO_LONG, limit=f"{MAX_REMARK_LENGTH:,}")
            yield Change(int(match["start"]), int(match["end"]), remark=remark, seen=match["seen"])
    for name, dismissed in (("dismiss", True), ("restore", False)):
        match = re.fullmatch(_PLACE, data.get(name, ""))
        if match:
            yield Change(int(match["start"]), int(match["end"]), dismissed=dismissed)


class _CompositionField(LimitedTextField):
    longest = MAX_CHARACTERS


class ProofreadForm(ClassFilesForm):
    text = _CompositionField(label=_("Composition"), required=False, rows=6)
    uploads = FilesField(
        label=_("Or files: one composition, or a whole class"), required=False, help_text=_FILES_HELP
    )
    strictness = StrictnessField()
    allowed = forms.CharField(
        label=_("Allowed words"),
        required=False,
        max_length=10_000,
        help_text=_("They are never marked. Put spaces between them."),
    )
    carried = forms.CharField(required=False, strip=False, widget=forms.HiddenInput)
    open = forms.IntegerField(required=False, min_value=-1, widget=forms.HiddenInput)  # −1 for the table

    def clean_carried(self) -> UnsavedClass:
        try:
            unsaved = msgspec.json.decode(self.cleaned_data["carried"] or "{}", type=UnsavedClass)
            texts = [composition.text for composition in unsaved.shown]
            require_room(len(texts), sum(map(len, texts)), settings.LIMITS)
            if not all(len(text) <= MAX_CHARACTERS and text.strip() for text in texts):
                raise ValueError
            for notice in unsaved.notices:
                str(Message.from_json(notice))  # A notice that could not be shown raises here.
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise forms.ValidationError(_("The request could not be read.")) from error
        return unsaved

    def clean(self) -> None:
        given = self.cleaned_data
        if not (self.errors or given["uploads"] or given["text"].strip() or given["carried"].compositions):
            raise forms.ValidationError(_("Paste a text or choose a file first."))

    def settings(self) -> dict[str, Any]:
        allowed = filter(None, re.split(r"[\s,，、;；]+", self.cleaned_data["allowed"]))
        return {"strictness": self.cleaned_data["strictness"], "allowed": tuple(allowed)}

    def unsaved_class(self, limits: Limits) -> UnsavedClass:
        """Return the class from the form's hidden field, with this request's edits applied."""
        unsaved: UnsavedClass = self.cleaned_data["carried"]
        unsaved.change_notes(list(note_changes(self.data)))
        if self.cleaned_data["uploads"]:
            notices = list[Message]()
            read = with_distinct_names(
                read_compositions(self.sources(), self.options(), limits, notices.append)
            )
            if read != unsaved.shown:
                unsaved.compositions = read
                unsaved.pasted = None
                unsaved.opened = None
            unsaved.notices = [notice.to_json() for notice in notices]
        elif self.cleaned_data["text"].strip():
            unsaved.paste(Composition(str(_("Pasted text")), self.cleaned_data["text"]))
        if self.cleaned_data["open"] is not None:
            unsaved.opened = self.cleaned_data["open"]
        if len(unsaved.shown) == 1:
            unsaved.opened = 0
        elif unsaved.opened not in range(len(unsaved.shown)):
            unsaved.opened = None
        return unsaved
