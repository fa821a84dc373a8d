import re
from hashlib import sha256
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
from classifier.services.proofreading.edits import Edit
from classifier.services.proofreading.unsaved import Entry, UnsavedClass
from classifier.workflows.marking.notes import MAX_REMARK_LENGTH

_PLACE = r"(?P<start>\d{1,7})-(?P<end>\d{1,7})"
_BYTES_THAT_NAME_A_FILE = 2**20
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


class EverywhereForm(forms.Form):
    """Holds the word whose button was pressed: to allow it, or to take back an allowance or a rule."""

    allow = forms.CharField(max_length=MAX_ENTRY_LENGTH, required=False)
    disallow = forms.CharField(max_length=MAX_ENTRY_LENGTH, required=False)
    remove_rule = forms.CharField(max_length=MAX_ENTRY_LENGTH, required=False, strip=False)


def _keys(text: str) -> list[int]:
    return [int(key) for key in re.findall(r"\d{1,18}", text)]


def edits_in(data: Any) -> list[Edit]:
    """Return the edits that the page's script sent, and that of a button pressed without the script."""
    try:
        edits = msgspec.json.decode(data.get("edits") or "[]", type=list[Edit])
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(ProofreadingMessage.UNREADABLE_NOTES) from error
    for edit in edits:
        remark = edit.remark or ""
        if len(remark) > 4 * MAX_REMARK_LENGTH:  # Several colleagues' remarks may have been joined.
            raise InputError(ProofreadingMessage.REMARK_TOO_LONG, limit=f"{MAX_REMARK_LENGTH:,}")
        if "\0" in remark or "\0" in (edit.suggestion or ""):
            raise InputError(ProofreadingMessage.UNREADABLE_NOTES)
    for name, dismissed in (("dismiss", True), ("restore", False)):
        match = re.fullmatch(_PLACE, data.get(name, ""))
        for key in _keys(data.get("opened", ""))[:1]:
            if match:
                edits.append(Edit(int(match["start"]), int(match["end"]), dismissed, composition=key))
    return edits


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
    originals = FilesField(required=False)  # Word files that were read earlier, sent again for their copies
    is_new_text = forms.BooleanField(required=False)  # The whole text was replaced, so it is no edit.
    proofread = forms.BooleanField(required=False)  # The main button was pressed.
    opened = forms.IntegerField(required=False)  # the key of the composition that the page shows
    open = forms.IntegerField(required=False)  # the key of the one to show next, or −1 for the table
    remove = forms.IntegerField(required=False)
    order = forms.CharField(required=False)  # the keys, as the table last had them

    def clean_order(self) -> list[int]:
        return _keys(self.cleaned_data["order"])

    def clean_carried(self) -> UnsavedClass:
        """Return the class that the browser sent, with this request's notes, whatever else is wrong."""
        try:
            unsaved = msgspec.json.decode(self.cleaned_data["carried"] or "{}", type=UnsavedClass)
            texts = [entry.composition.text for entry in unsaved.entries]
            require_room(len(texts), sum(map(len, texts)), settings.LIMITS)
            if not all(len(text) <= MAX_CHARACTERS and text.strip() for text in texts):
                raise ValueError
            for notice in unsaved.all_notices:
                str(Message.from_json(notice))  # A notice that could not be shown raises here.
            unsaved.change_notes(edits_in(self.data))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise forms.ValidationError(_("The request could not be read.")) from error
        return unsaved

    def clean(self) -> None:
        given = self.cleaned_data
        if not (self.errors or given["uploads"] or given["text"].strip() or given["carried"].entries):
            raise forms.ValidationError(_("Paste a text or choose a file first."))

    def settings(self) -> dict[str, Any]:
        allowed = filter(None, re.split(r"[\s,，、;；]+", self.cleaned_data["allowed"]))
        return {"strictness": self.cleaned_data["strictness"], "allowed": tuple(allowed)}

    def original_sources(self) -> list[Source]:
        return [*self.sources(), *map(upload_source, self.cleaned_data["originals"])]

    def update_class(self, limits: Limits) -> None:
        """Add this request's files or text to the class, or remove a composition from it."""
        given = self.cleaned_data
        unsaved: UnsavedClass = given["carried"]
        if given["remove"] is not None:
            unsaved.remove(given["remove"])
        elif given["uploads"]:
            if self._add_uploads(unsaved, limits):
                given["opened"] = None
        elif given["text"].strip():
            given["opened"] = self._add_text(unsaved, limits)

    def entry_to_show(self) -> Entry | None:
        """Return the composition that the page is to show, or None for the table."""
        given = self.cleaned_data
        unsaved: UnsavedClass = given["carried"]
        if len(unsaved.entries) == 1:
            return unsaved.entries[0]
        return unsaved.entry(given["opened"] if given["open"] is None else given["open"])

    def _add_uploads(self, unsaved: UnsavedClass, limits: Limits) -> bool:
        """Add the files' compositions to the class, and return whether any is new."""
        notices = list[Message]()
        read = read_compositions(self.sources(), self.options(), limits, notices.append)
        digest = sha256()
        for file in self.cleaned_data["uploads"]:
            digest.update(file.name.encode(errors="replace"))
            with upload_source(file).open() as stream:
                digest.update(stream.read(_BYTES_THAT_NAME_A_FILE))
        upload = digest.hexdigest()[:12]
        has_new = unsaved.add(upload, with_distinct_names(read), limits)
        unsaved.notices[upload] = [notice.to_json() for notice in notices]
        return has_new

    def _add_text(self, unsaved: UnsavedClass, limits: Limits) -> int | None:
        """Add the pasted text to the class if it is not there, and return the key of the entry to show."""
        given = self.cleaned_data
        opened: int | None = given["opened"]
        for entry in unsaved.entries:
            if entry.composition.text == given["text"]:
                # The box keeps its text while the teacher looks at the table or at other pupils.
                is_browsing = (opened is not None or given["order"]) and not given["proofread"]
                return opened if is_browsing else entry.key
        pasted = Composition(str(_("Pasted text")), given["text"])
        return unsaved.paste(pasted, opened=opened, is_new=given["is_new_text"], limits=limits).key
