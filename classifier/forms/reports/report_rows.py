"""The filters of a report's list of rows."""

from typing import Any

from django import forms
from django.db.models import Q, QuerySet
from django.utils.translation import gettext_lazy as _

from classifier.models import Report, ReportRow
from classifier.models.cells import MAX_FILTER_LENGTH, has_cell
from classifier.services.reports.findings import Findings
from classifier.services.reports.multi_label.findings import MultiLabelFindings
from classifier.services.reports.multi_label.stored_rows import has_label, is_wrong_for


def _place_field(title: Any) -> forms.TypedChoiceField:
    return forms.TypedChoiceField(label=title, required=False, coerce=int, empty_value=None)


class BaseRowsForm(forms.Form):
    """Subclasses give the lists that suit their kind of report, and the filters by label."""

    lists: dict[str, Any]
    label_fields: tuple[str, ...]

    q = forms.CharField(label=_("Search"), required=False, max_length=200, widget=forms.SearchInput)
    show = forms.ChoiceField(label=_("Which rows"), required=False)
    column = forms.ChoiceField(label=_("Column"), required=False)
    value = forms.CharField(label=_("Equals"), required=False, max_length=MAX_FILTER_LENGTH)

    def __init__(self, data: Any, *, report: Report, findings: Findings | MultiLabelFindings) -> None:
        super().__init__(data)
        self.order_fields(["q", "show", *self.label_fields])
        self._report = report
        shown = self.lists | {"": _("All rows")}
        if findings.leaked:
            shown["leaked"] = _("Also in the training set")
        if findings.comparison:
            shown["disputed"] = _("Where the two disagree")
        self.fields["show"].choices = shown
        for name in self.label_fields:
            self.fields[name].choices = [("", _("Any")), *enumerate(findings.labels)]
        columns = {breakdown.column: breakdown.column for breakdown in findings.by_column}
        self.fields["column"].choices = {"": "–"} | columns
        if not findings.by_column:
            del self.fields["column"], self.fields["value"]

    def rows(self) -> QuerySet[ReportRow]:
        if not self.is_valid():
            return ReportRow.objects.none()
        chosen = self.cleaned_data
        rows = self._report.rows.filter(self._listed(chosen))
        if chosen.get("column"):
            rows = rows.filter(has_cell(chosen["column"], chosen["value"]))
        if chosen["q"]:
            rows = rows.filter(Q(text__icontains=chosen["q"]) | Q(source__icontains=chosen["q"]))
        return rows

    def _listed(self, chosen: dict[str, Any]) -> Q:
        """Return the filter for the chosen list and labels."""
        raise NotImplementedError


class ReportRowsForm(BaseRowsForm):
    lists = {"wrong": _("Wrong"), "undecided": _("Undecided"), "right": _("Right")}
    label_fields = ("truth", "favoured")

    truth = _place_field(_("Label"))
    favoured = _place_field(_("Verdict"))

    def _listed(self, chosen: dict[str, Any]) -> Q:
        special = {"": Q(), "leaked": Q(leaked=True), "disputed": Q(rival_favoured__isnull=False)}
        classes = {name: chosen[name] for name in self.label_fields if chosen[name] is not None}
        return special.get(chosen["show"], Q(result=chosen["show"])) & Q(**classes)


class MultiLabelRowsForm(BaseRowsForm):
    lists = {
        "wrong": _("Wrong"),
        "missed": _("Missed"),
        "wrongly_given": _("Wrongly given"),
        "right": _("Right"),
        "no_label": _("Rows with none of the labels"),
    }
    label_fields = ("label",)

    label = _place_field(_("Label"))

    def _listed(self, chosen: dict[str, Any]) -> Q:
        """Return the filter for the list. With a label, a row is right or wrong by that label alone."""
        place = chosen["label"]
        is_wrong = Q(result=ReportRow.Result.WRONG)  # This lets the database use its index.
        missed = has_label("missed_labels", place)
        wrongly_given = has_label("wrongly_given_labels", place)
        found = has_label("found_labels", place)
        concerned = Q() if place is None else found | missed | wrongly_given
        lists = {
            "": concerned,
            "wrong": is_wrong_for(place),
            "missed": is_wrong & missed,
            "wrongly_given": is_wrong & wrongly_given,
            "right": Q(result=ReportRow.Result.RIGHT) if place is None else found,
            "no_label": concerned & ~has_label("found_labels") & ~has_label("missed_labels"),
            "leaked": concerned & Q(leaked=True),
            "disputed": concerned & Q(rival_labels__isnull=False),
        }
        return lists[chosen["show"]]
