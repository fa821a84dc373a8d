"""The forms that a multi-label corpus has in place of those in corpora.py, and the one that makes it such."""

from collections.abc import Collection, Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from classifier.common.label_sets import LabelSet
from classifier.common.messages import LabellingMessage
from classifier.forms.corpora.corpora import (
    NONE_OF_THESE,
    ROW_ACTIONS,
    BaseRowForm,
    BulkForm,
    FindLabel,
    RowForm,
    label_field,
)
from classifier.forms.fields import LabelSeparatorField
from classifier.models import Corpus, Label, Row
from classifier.services.corpora import conversion, label_sets
from classifier.services.corpora.near_labels import lists_labels

_NOT_LABELLED = "unlabelled"


def _require_one_label(typed: str, known: Collection[str]) -> None:
    if lists_labels(typed, known):
        raise forms.ValidationError(_(LabellingMessage.ONE_AT_A_TIME))


class _IdsField(forms.TypedMultipleChoiceField):
    def __init__(self, **options: Any) -> None:
        super().__init__(coerce=int, required=False, **options)


class MultiLabelRowForm(BaseRowForm):
    # Labels go by id, so a tick still means the same label after a colleague has renamed it.
    labels = _IdsField(label=_("Its labels"), widget=forms.CheckboxSelectMultiple)
    labels_before = _IdsField(widget=forms.MultipleHiddenInput)
    new_label = label_field(_("Add a new label"))
    without_labels = forms.ChoiceField(
        label=_("If no label is ticked"),
        widget=forms.RadioSelect,
        choices=[
            (NONE_OF_THESE, _("None of these: no label fits, and models learn that")),
            (_NOT_LABELLED, _("Not labelled yet: nobody has judged this row")),
        ],
    )

    field_order = ["text", "labels", "new_label", "without_labels"]

    def __init__(self, data: Any, *, row: Row) -> None:
        super().__init__(data, row=row)
        self._labels = {label.pk: label for label in row.corpus.labels.single().order_by("name")}
        self._names = set(conversion.class_names(row.corpus))
        for name in ("labels", "labels_before"):
            self.fields[name].choices = [(pk, label.name) for pk, label in self._labels.items()]
        self.fields["labels"].widget.choices = [
            (pk, label.name) for pk, label in self._labels.items() if label.name in self._names
        ]

    @classmethod
    def values_of(cls, row: Row) -> dict[str, Any]:
        ids = [part.pk for part in label_sets.parts_of(row.label)] if row.label else []
        without_labels = NONE_OF_THESE if row.label else _NOT_LABELLED
        return super().values_of(row) | {
            "labels": ids,
            "labels_before": ids,
            "without_labels": without_labels,
        }

    def clean_new_label(self) -> str:
        typed: str = self.cleaned_data["new_label"]
        _require_one_label(typed, self._names)
        return typed

    def chosen_label(self, find: FindLabel) -> Label | None:
        parts = [self._labels[pk] for pk in self.cleaned_data["labels"]]
        if self.cleaned_data["new_label"] and (new := find(self.cleaned_data["new_label"])):
            parts.append(new)
        if not parts and self.cleaned_data["without_labels"] == _NOT_LABELLED:
            return None
        return label_sets.interned(self._row.corpus, parts)

    def merge_with(self, theirs: Mapping[str, Any], version: int) -> None:
        """Apply the ticks that this user added and removed to the colleague's labels."""
        mine, before = self._present_ids("labels"), self._present_ids("labels_before")
        merged = (set(theirs["labels"]) - (before - mine)) | (mine - before)
        super().merge_with(theirs, version)
        self.data = {**self.data, "labels": sorted(merged), "labels_before": theirs["labels"]}

    def _present_ids(self, field: str) -> set[int]:
        return {self._labels[pk].replaced_by_id or pk for pk in self.cleaned_data.get(field, ())}


class MultiLabelBulkForm(BulkForm):
    ACTIONS = {
        "add_label": _("Add a label"),
        "remove_label": _("Remove a label"),
        "none_of_these": _("Set to “None of these”"),
        "unlabel": _("Set to “Not labelled yet”"),
        **ROW_ACTIONS,
    }
    ACTIONS_WITH_LABEL = ("add_label", "remove_label")
    NO_LABEL_TYPED = _("Type the label first.")

    action = forms.ChoiceField(label=_("Action"), choices=ACTIONS)
    new_label = label_field(_("Label"))

    def __init__(self, data: Any, *, corpus: Corpus) -> None:
        super().__init__(data)
        self._corpus = corpus

    def clean_new_label(self) -> str:
        typed: str = self.cleaned_data["new_label"]
        if typed and self.cleaned_data.get("action") in self.ACTIONS_WITH_LABEL:
            known = conversion.class_names(self._corpus)
            _require_one_label(typed, known)
            if self.cleaned_data["action"] == "remove_label" and typed not in known:
                raise forms.ValidationError(_("No row has the label “%(name)s”."), params={"name": typed})
        return typed


def row_form(data: Any, row: Row) -> BaseRowForm:
    return MultiLabelRowForm(data, row=row) if row.corpus.is_multi_label else RowForm(data, row=row)


def bulk_form(data: Any, corpus: Corpus) -> BulkForm:
    return MultiLabelBulkForm(data, corpus=corpus) if corpus.is_multi_label else BulkForm(data)


class MakeMultiLabelForm(forms.Form):
    split_classes = forms.BooleanField(
        label=_("Split classes that combine labels, so that 口味,配送 becomes 口味 and 配送"),
        required=False,
        initial=True,
    )
    separator = LabelSeparatorField()

    def splits(self, corpus: Corpus) -> dict[str, LabelSet]:
        chosen = self.cleaned_data
        return conversion.combinations(corpus, chosen["separator"]) if chosen["split_classes"] else {}
