from collections.abc import Container
from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from classifier.forms.cards import LabelField
from classifier.forms.fields import LimitedTextField
from classifier.forms.versioned import VersionedForm
from classifier.models import Corpus, Row, Split
from classifier.models.cells import MAX_FILTER_LENGTH
from classifier.services.corpora import kept_columns
from classifier.services.corpora.row_counts import RowTotals
from classifier.services.corpora.rows import matching
from classifier.services.labelling import second_opinions

# Before a label in the filter, so that "unlabelled" is not the same value as "any".
LABEL_PREFIX = "="
ACTIONS = {
    "relabel": _("Set the label"),
    "unlabel": _("Remove the label"),
    "train": _("Move to the training set"),
    "test": _("Move to the test set"),
    "delete": _("Delete"),
}


def _label_field(label: Any, *, required: bool = False) -> forms.CharField:
    widget = forms.TextInput({"list": "labels", "autocomplete": "off"})
    return LabelField(label=label, required=required, widget=widget)


def _as_a_browser_sends(value: str) -> str:
    """Return the value with its ends trimmed and one kind of line break, as a form gives it."""
    return value.replace("\r\n", "\n").replace("\r", "\n").strip()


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
        labels = [(LABEL_PREFIX + each.label, each.label or _("Unlabelled")) for each in self.totals.labels]
        self.fields["label"].widget.choices = [("", _("Any")), *labels]
        names = kept_columns.names_of(corpus)
        self.fields["column"].choices = [("", "–"), *((name, name) for name in names)]
        self.has_columns = bool(names)

    def shown_fields(self) -> list[forms.BoundField]:
        return [field for field in self if self.has_columns or field.name not in ("column", "value")]

    def clean(self) -> None:
        if self.cleaned_data.get("value") and self.cleaned_data.get("column") == "":
            raise forms.ValidationError(_("Choose the column that should have this value."))

    @property
    def _label(self) -> str | None:
        return self.cleaned_data["label"].removeprefix(LABEL_PREFIX) if self.cleaned_data["label"] else None

    def rows(self) -> QuerySet[Row]:
        """Return the matching rows. A faulty filter matches none, which keeps a bulk change safe."""
        if not self.is_valid():
            return Row.objects.none()
        chosen = self.cleaned_data
        found = matching(
            self._corpus,
            label=self._label,
            split=chosen["split"],
            query=chosen["q"],
            column=chosen["column"],
            value=chosen["value"],
        )
        if self._label is None:
            return second_opinions.marking_hidden(found, self._hidden)
        return found.exclude(pk__in=self._hidden)  # Matching a label would give it away.

    def count(self) -> int:
        if self.is_valid() and not (self.cleaned_data["q"] or self.cleaned_data["column"] or self._hidden):
            return self.totals.matching(label=self._label, split=self.cleaned_data["split"])
        return self.rows().count()


class RowForm(VersionedForm):
    _PLAIN_FIELDS = "text", "split", "title", "source"

    text = LimitedTextField(label=_("Text"), rows=6)
    label = _label_field(_("Label"))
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
        return {name: getattr(row, name) for name in cls._PLAIN_FIELDS} | {"label": row.label_name}

    def edited_row(self) -> Row:
        """Return the row with the edits, except to its label. An untouched field keeps every character."""
        for name in self._PLAIN_FIELDS:
            typed = _as_a_browser_sends(self.cleaned_data[name])
            if typed != _as_a_browser_sends(getattr(self._row, name)):
                setattr(self._row, name, typed)
        self._row.version = self.cleaned_data["version"]
        return self._row

    def is_relabelled(self) -> bool:
        """Return whether the user typed another label. An untouched one may have been renamed."""
        if self._row.pk and self.is_untouched("label"):
            return False
        return self.cleaned_data["label"] != self._row.label_name

    def clean_text(self) -> str:
        if text := self.cleaned_data["text"].strip():
            return text
        raise forms.ValidationError(self.fields["text"].error_messages["required"])


class _VersionsField(forms.Field):
    """Ticked rows, each as id:version."""

    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> dict[int, int]:
        try:
            return {int(pk): int(version) for pk, version in (each.split(":") for each in value or ())}
        except ValueError as error:
            raise forms.ValidationError(_("The request could not be read.")) from error


class BulkForm(forms.Form):
    ticked = _VersionsField(required=False)
    scope = forms.ChoiceField(
        label=_("Which rows"),
        choices=[("ticked", _("The ticked rows")), ("matching", _("Every matching row"))],
    )
    action = forms.ChoiceField(label=_("Action"), choices=ACTIONS)
    new_label = _label_field(_("New label"))

    def ticked_ids(self) -> Container[int]:
        return self.cleaned_data.get("ticked", ()) if self.is_bound else ()

    def clean(self) -> None:
        if self.cleaned_data.get("scope") == "ticked" and not self.cleaned_data.get("ticked"):
            raise forms.ValidationError(_("Tick some rows first."))
        if self.cleaned_data.get("action") == "relabel" and not self.cleaned_data.get("new_label"):
            raise forms.ValidationError(_("Type the new label first."))


class RenameLabelForm(forms.Form):
    old = forms.ChoiceField(label=_("Label"))
    new = _label_field(_("New name"), required=True)

    def __init__(self, data: Any, *, totals: RowTotals) -> None:
        super().__init__(data)
        self.fields["old"].choices = [(name, name) for name in totals.names]
        self.fields["new"].help_text = _("Give another label's name to merge the two.")
