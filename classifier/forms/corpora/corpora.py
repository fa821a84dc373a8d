from collections.abc import Callable, Container
from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from classifier.forms.cards import LabelField
from classifier.forms.fields import LimitedTextField, NameForm
from classifier.forms.versioned import VersionedForm
from classifier.models import Corpus, Label, Row, Split
from classifier.models.cells import MAX_FILTER_LENGTH
from classifier.services.corpora import kept_columns
from classifier.services.corpora.row_counts import RowTotals
from classifier.services.corpora.rows import matching
from classifier.services.labelling import second_opinions

# Before a label in the filter, so that "unlabelled" is not the same value as "any".
LABEL_PREFIX = "="
NONE_OF_THESE = "none"
ROW_ACTIONS = {
    "train": _("Move to the training set"),
    "test": _("Move to the test set"),
    "delete": _("Delete"),
}
# Returns the label that a typed name stands for, which may be a new one.
FindLabel = Callable[[str], Label | None]


def label_field(label: Any, *, required: bool = False) -> forms.CharField:
    widget = forms.TextInput({"list": "labels", "autocomplete": "off"})
    return LabelField(label=label, required=required, widget=widget)


def _as_a_browser_sends(value: str) -> str:
    """Return the value with its ends trimmed and one kind of line break, as a form gives it."""
    return value.replace("\r\n", "\n").replace("\r", "\n").strip()


class NewCorpusForm(NameForm):
    is_multi_label = forms.BooleanField(
        label=_("Multi-label: a row may have any number of labels, such as both taste and service"),
        required=False,
    )


class RowFilterForm(forms.Form):
    q = forms.CharField(label=_("Search"), required=False, max_length=200, widget=forms.SearchInput)
    label = forms.CharField(label=_("Label"), required=False, strip=False, widget=forms.Select)
    split = forms.ChoiceField(label=_("Used for"), required=False, choices=[("", _("Any")), *Split.choices])
    column = forms.ChoiceField(label=_("Column"), required=False)
    value = forms.CharField(label=_("Equals"), required=False, max_length=MAX_FILTER_LENGTH)

    def __init__(self, data: Any, *, corpus: Corpus, user: User) -> None:
        super().__init__(data)
        self._corpus = corpus
        self.totals = RowTotals(corpus)
        self._hidden = second_opinions.hidden_rows(corpus, user)
        self.fields["label"].widget.choices = [("", _("Any")), *self._label_choices()]
        names = kept_columns.names_of(corpus)
        self.fields["column"].choices = [("", "–"), *((name, name) for name in names)]
        self.has_columns = bool(names)

    def _label_choices(self) -> list[tuple[str, Any]]:
        choices: list[tuple[str, Any]] = [(LABEL_PREFIX + name, name) for name in self.totals.names]
        if self._corpus.is_multi_label:
            return [(NONE_OF_THESE, _("None of these")), (LABEL_PREFIX, _("Not labelled yet")), *choices]
        if self.totals.matching(label=""):
            choices.append((LABEL_PREFIX, _("Unlabelled")))
        return choices

    def shown_fields(self) -> list[forms.BoundField]:
        return [field for field in self if self.has_columns or field.name not in ("column", "value")]

    def clean(self) -> None:
        if self.cleaned_data.get("value") and self.cleaned_data.get("column") == "":
            raise forms.ValidationError(_("Choose the column that should have this value."))

    @property
    def _wants_none_of_these(self) -> bool:
        return self._corpus.is_multi_label and self.cleaned_data["label"] == NONE_OF_THESE

    @property
    def _label(self) -> str | None:
        if not self.cleaned_data["label"] or self._wants_none_of_these:
            return None
        return str(self.cleaned_data["label"].removeprefix(LABEL_PREFIX))

    def rows(self) -> QuerySet[Row]:
        """Return the matching rows. A faulty filter matches none, which keeps a bulk change safe."""
        if not self.is_valid():
            return Row.objects.none()
        chosen = self.cleaned_data
        found = matching(
            self._corpus,
            label=self._label,
            none_of_these=self._wants_none_of_these,
            split=chosen["split"],
            query=chosen["q"],
            column=chosen["column"],
            value=chosen["value"],
        )
        if not chosen["label"]:
            return second_opinions.marking_hidden(found, self._hidden)
        return found.exclude(pk__in=self._hidden)  # Matching a label would give it away.

    def count(self) -> int:
        if not self.is_valid():
            return 0
        if self.cleaned_data["q"] or self.cleaned_data["column"] or self._hidden or self._wants_none_of_these:
            return self.rows().count()
        return self.totals.matching(label=self._label, split=self.cleaned_data["split"])


class BaseRowForm(VersionedForm):
    """A row's fields, apart from its label. Each kind of corpus has a subclass that adds that."""

    _PLAIN_FIELDS = "text", "split", "title", "source"

    text = LimitedTextField(label=_("Text"), rows=6)
    split = forms.ChoiceField(label=_("Used for"), choices=Split)
    title = forms.CharField(label=_("Title"), required=False)
    source = forms.CharField(label=_("Source"), required=False)

    def __init__(self, data: Any, *, row: Row) -> None:
        super().__init__(data)
        self._row = row
        if row.split != Split.MODEL:
            self.fields["split"].widget.choices = Split.choices[:-1]
        for name in ("title", "source"):
            if len(getattr(row, name).splitlines()) > 1:  # A browser drops line breaks from a one-line box.
                self.fields[name].widget = forms.Textarea({"rows": 2})
        self.start_from(self.values_of(row), row.version)

    @classmethod
    def values_of(cls, row: Row) -> dict[str, Any]:
        return {name: getattr(row, name) for name in cls._PLAIN_FIELDS}

    def edited_row(self) -> Row:
        """Return the row with the edits, except to its label. An untouched field keeps every character."""
        for name in self._PLAIN_FIELDS:
            typed = _as_a_browser_sends(self.cleaned_data[name])
            if typed != _as_a_browser_sends(getattr(self._row, name)):
                setattr(self._row, name, typed)
        self._row.version = self.cleaned_data["version"]
        return self._row

    def chosen_label(self, find: FindLabel) -> Label | None:
        """Return the label that the row is to have. Call it in a transaction, since it may make one."""
        raise NotImplementedError

    def clean_text(self) -> str:
        if text := self.cleaned_data["text"].strip():
            return text
        raise forms.ValidationError(self.fields["text"].error_messages["required"])


class RowForm(BaseRowForm):
    label = label_field(_("Label"))

    field_order = ["text", "label"]

    @classmethod
    def values_of(cls, row: Row) -> dict[str, Any]:
        return super().values_of(row) | {"label": row.label_name}

    def chosen_label(self, find: FindLabel) -> Label | None:
        # An untouched label may have been renamed since the page was made.
        is_untouched = self._row.pk and self.is_untouched("label")
        if is_untouched or self.cleaned_data["label"] == self._row.label_name:
            return self._row.label
        return find(self.cleaned_data["label"])


class _VersionsField(forms.Field):
    """Ticked rows, each as id:version."""

    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> dict[int, int]:
        try:
            return {int(pk): int(version) for pk, version in (each.split(":") for each in value or ())}
        except ValueError as error:
            raise forms.ValidationError(_("The request could not be read.")) from error


class BulkForm(forms.Form):
    ACTIONS = {"relabel": _("Set the label"), "unlabel": _("Remove the label"), **ROW_ACTIONS}
    ACTIONS_WITH_LABEL: Container[str] = ("relabel",)
    NO_LABEL_TYPED = _("Type the new label first.")

    ticked = _VersionsField(required=False)
    scope = forms.ChoiceField(
        label=_("Which rows"),
        choices=[("ticked", _("The ticked rows")), ("matching", _("Every matching row"))],
    )
    action = forms.ChoiceField(label=_("Action"), choices=ACTIONS)
    new_label = label_field(_("New label"))

    def ticked_ids(self) -> Container[int]:
        return self.cleaned_data.get("ticked", ()) if self.is_bound else ()

    def clean(self) -> None:
        if self.cleaned_data.get("scope") == "ticked" and not self.cleaned_data.get("ticked"):
            raise forms.ValidationError(_("Tick some rows first."))
        needs_label = self.cleaned_data.get("action") in self.ACTIONS_WITH_LABEL
        if needs_label and self.cleaned_data.get("new_label") == "":
            raise forms.ValidationError(self.NO_LABEL_TYPED)

    def title(self) -> str:
        """Return what a valid form asks for, in words."""
        action = self.cleaned_data["action"]
        if action in self.ACTIONS_WITH_LABEL:
            return f"{self.ACTIONS[action]}: {self.cleaned_data['new_label']}"
        return str(self.ACTIONS[action])


class RenameLabelForm(forms.Form):
    old = forms.ChoiceField(label=_("Label"))
    new = label_field(_("New name"), required=True)

    def __init__(self, data: Any, *, totals: RowTotals) -> None:
        super().__init__(data)
        self.fields["old"].choices = [(name, name) for name in totals.names]
        self.fields["new"].help_text = _("Give another label's name to merge the two.")
