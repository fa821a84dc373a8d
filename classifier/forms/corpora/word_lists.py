from typing import Any

from django import forms
from django.conf import settings
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from classifier.common.errors import InputError
from classifier.common.messages import Message
from classifier.formats import read_words
from classifier.forms.fields import (
    ColumnField,
    EncodingField,
    FilesField,
    LimitedTextField,
    NameForm,
    upload_source,
)
from classifier.forms.versioned import VersionedForm
from classifier.models import Project, WordList
from classifier.services.corpora.word_lists import MAX_ENTRY_LENGTH, MergedWords, merge_words

TARGET_COOKIE = "list"  # where + adds a word; keywords.js sets it too


class WordListForm(NameForm, VersionedForm):
    kind = forms.ChoiceField(
        label=_("Kind"),
        choices=WordList.Kind,
        help_text=_(
            "A model ignores stopwords. It keeps each listed keyword whole, "
            "and always counts it as a feature. Proofreading never marks allowed words."
        ),
    )
    words = LimitedTextField(label=_("Words"), rows=12, required=False, help_text=_("One on each line."))
    uploads = FilesField(label=_("Add the words in a file"), required=False)
    column = ColumnField(_("Column, if it is a table"))
    encoding = EncodingField()
    # Older versions are not stored, so the page carries the words that it started from.
    original_words = forms.CharField(widget=forms.HiddenInput, required=False)

    @staticmethod
    def values_of(word_list: WordList) -> dict[str, Any]:
        return {"name": word_list.name, "kind": word_list.kind, "words": "\n".join(word_list.words)}

    def start_from_list(self, word_list: WordList) -> None:
        self.start_from(self.values_of(word_list), word_list.version)
        self.initial["original_words"] = self.initial["words"]

    def merge_with_list(self, word_list: WordList) -> MergedWords:
        """Put both people's changes into the form, after a conflict."""
        merged = merge_words(
            original=self.data.get("original_words", "").split("\n"),
            mine=self.data.get("words", "").split("\n"),
            theirs=word_list.words,
        )
        theirs = self.values_of(word_list)
        self.merge_with(theirs, word_list.version)
        self.data = {**self.data, "words": "\n".join(merged.words), "original_words": theirs["words"]}
        return merged

    def clean(self) -> None:
        self._uploaded: list[str] = []
        self.notices: list[Message] = []
        reading = {name: self.cleaned_data.get(name) for name in ("encoding", "column")}
        for upload in self.cleaned_data.get("uploads", ()):
            try:
                self._uploaded += read_words(
                    upload_source(upload), **reading, limits=settings.LIMITS, on_notice=self.notices.append
                )
            except InputError as error:
                self.add_error("uploads", error.message.render(gettext))

    def contents(self) -> dict[str, Any]:
        words = self.cleaned_data["words"].split("\n") + self._uploaded
        return {"name": self.cleaned_data["name"], "kind": self.cleaned_data["kind"], "words": words}

    def keep_uploaded_words(self) -> None:
        """Put a file's words in the box after a refusal, because a browser does not keep a chosen file."""
        if self.is_bound and self._uploaded:
            words = "\n".join(filter(None, [self.data.get("words", "").rstrip(), *self._uploaded]))
            self.data = {**dict(self.data.items()), "words": words}
            self.fields["uploads"].help_text = _("The words in your file are now in the box above.")


class CopyListForm(NameForm):
    project = forms.ModelChoiceField(Project.objects.none(), label=_("Project"), empty_label=None)

    def __init__(self, data: Any, *, projects: Any, **options: Any) -> None:
        super().__init__(data, **options)
        self.fields["project"].queryset = projects


class AddWordForm(forms.Form):
    word = forms.CharField(max_length=MAX_ENTRY_LENGTH)
    # A list's id, or the kind and project of a list that is yet to be made.
    target = forms.RegexField(r"^(\d{1,18}|(stopwords|keywords):\d{1,18})$")
