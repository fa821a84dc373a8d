from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from django import forms
from django.conf import settings
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from classifier.common.errors import InputError
from classifier.common.messages import Message, SeedWordMessage
from classifier.formats import Source, read_seed_words, read_words
from classifier.formats.seed_words.lines import as_lines, seed_words_in_lines
from classifier.formats.seed_words.reading import typed_seed_words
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
from classifier.services.corpora import seed_words
from classifier.services.corpora.word_lists import MAX_ENTRY_LENGTH, MergedWords, merge_words

TARGET_COOKIE = "list"  # where + adds a word; keywords.js sets it too


class WordListForm(NameForm, VersionedForm):
    kind = forms.ChoiceField(
        label=_("Kind"),
        choices=WordList.Kind,
        help_text=_(
            "A model ignores stopwords. It keeps each listed keyword whole, "
            "and always counts it as a feature. Proofreading never marks allowed words. "
            "Seed words each suggest a class, so a model can start before any row is labelled."
        ),
    )
    words = LimitedTextField(
        label=_("Words"),
        rows=12,
        required=False,
        help_text=_(
            "One on each line. For seed words, write each class on a line, as in “taste: tasty, bland”."
        ),
    )
    uploads = FilesField(label=_("Add the words in a file"), required=False)
    column = ColumnField(_("Column, if it is a table"))
    encoding = EncodingField()
    # Older versions are not stored, so the page carries the words that it started from.
    original_words = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, data: Any, files: Any, *, project: Project) -> None:
        super().__init__(data, files)
        self._project = project
        self._former_seed_labels: set[str] = set()
        self._typed: list[Any] = []
        self._uploaded: list[Any] = []
        self.notices: list[Message] = []

    @property
    def _is_for_seed_words(self) -> bool:
        return self.data.get("kind") == WordList.Kind.SEED_WORDS

    @staticmethod
    def values_of(word_list: WordList) -> dict[str, Any]:
        words = _box(word_list.words, are_seed_words=word_list.has_seed_words)
        return {"name": word_list.name, "kind": word_list.kind, "words": words}

    def start_from_list(self, word_list: WordList) -> None:
        self.start_from(self.values_of(word_list), word_list.version)
        self.initial["original_words"] = "\n".join(_line_for_each_word(word_list))
        self._former_seed_labels = {label for label, _word in seed_words.pairs_of(word_list)}

    def merge_with_list(self, word_list: WordList) -> MergedWords | None:
        """Put both people's changes into the form, after a conflict. Words that cannot be read must wait."""
        if self._is_for_seed_words and "words" in self.errors:
            return None
        mine = self.data.get("words", "").split("\n")
        if self._is_for_seed_words:
            mine = [as_lines([pair]) for pair in self._typed]
        theirs = _line_for_each_word(word_list)
        original = self.data.get("original_words", "").split("\n")
        merged = merge_words(original=original, mine=mine, theirs=theirs)
        was_for_seed_words = self._is_for_seed_words
        self.merge_with(self.values_of(word_list), word_list.version)
        box = "\n".join(merged.words)
        if self._is_for_seed_words:
            with suppress(InputError):  # One of the two has changed the kind, and some words lack a label.
                box = as_lines(seed_words_in_lines(enumerate(merged.words, 1)))
        elif was_for_seed_words:
            box = "\n".join(_without_labels(box, {label for label, _word in self._typed}))
        self.data = {**self.data, "words": box, "original_words": "\n".join(theirs)}
        return merged

    def clean(self) -> None:
        self._labels = seed_words.label_names(self._project) if self._is_for_seed_words else set()
        try:
            self._typed = self._read_box(self.cleaned_data.get("words", ""))
        except InputError as error:
            self.add_error("words", error.message.render(gettext))
        if self._is_for_seed_words and self.cleaned_data.get("column"):
            self.add_error("column", _("Leave this empty. Seed words are read from two columns or more."))
        for upload in self.cleaned_data.get("uploads", ()):
            try:
                self._uploaded += self._read_file(upload_source(upload))
            except InputError as error:
                self.add_error("uploads", error.message.render(gettext))
        self._uploaded_box = _box(self._uploaded, are_seed_words=self._is_for_seed_words)

    def _read_box(self, box: str) -> list[Any]:
        if self._is_for_seed_words:
            return typed_seed_words(box, labels=self._labels, on_notice=self.notices.append)
        words = list(_without_labels(box, self._former_seed_labels))
        if words != box.split("\n"):
            self.data = {**dict(self.data.items()), "words": "\n".join(words)}
            raise InputError(SeedWordMessage.LABELS_WOULD_BE_WORDS)
        return words

    def _read_file(self, source: Source) -> list[Any]:
        reading: dict[str, Any] = {
            "encoding": self.cleaned_data.get("encoding"),
            "limits": settings.LIMITS,
            "on_notice": self.notices.append,
        }
        if self._is_for_seed_words:
            labels = self._labels.union(label for label, _word in self._typed)
            return read_seed_words(source, labels=labels, **reading)
        return read_words(source, column=self.cleaned_data.get("column"), **reading)

    def contents(self) -> dict[str, Any]:
        words = self._typed + self._uploaded
        return {"name": self.cleaned_data["name"], "kind": self.cleaned_data["kind"], "words": words}

    def keep_uploaded_words(self) -> None:
        """Put a file's words in the box after a refusal, because a browser does not keep a chosen file."""
        if self.is_bound and self._uploaded:
            words = "\n".join(filter(None, [self.data.get("words", "").rstrip(), self._uploaded_box]))
            self.data = {**dict(self.data.items()), "words": words}
            self.fields["uploads"].help_text = _("The words in your file are now in the box above.")


def _box(entries: list[Any], *, are_seed_words: bool) -> str:
    return as_lines(entries) if are_seed_words else "\n".join(entries)


def _line_for_each_word(word_list: WordList) -> list[str]:
    if word_list.has_seed_words:
        return [as_lines([pair]) for pair in seed_words.pairs_of(word_list)]
    return word_list.words


def _without_labels(box: str, labels: set[str]) -> Iterator[str]:
    """Yield the lines, but for one that holds seed words of these labels, yield the words alone."""
    for line in box.split("\n"):
        pairs = []
        if labels:
            with suppress(InputError):  # The line has no label. The comma keeps a phrase whole.
                pairs = seed_words_in_lines([(1, f"{line},")])
        yield from [word for label, word in pairs if label in labels] or [line]


class CopyListForm(NameForm):
    project = forms.ModelChoiceField(Project.objects.none(), label=_("Project"), empty_label=None)

    def __init__(self, data: Any, *, projects: Any, **options: Any) -> None:
        super().__init__(data, **options)
        self.fields["project"].queryset = projects


class AddWordForm(forms.Form):
    word = forms.CharField(max_length=MAX_ENTRY_LENGTH)
    # A list's id, or the kind and project of a list that is yet to be made.
    target = forms.RegexField(r"^(\d{1,18}|(stopwords|keywords):\d{1,18})$")
