"""The lab's table travels with its page, so that nothing of a visitor's is stored."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec
import numpy as np
from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from classifier.common.errors import InputError
from classifier.engine.lab.tables import DataColumn, TableModel
from classifier.formats import pasted_source
from classifier.formats.data_table import DataTable, read_data_table
from classifier.formats.tables.numbers import as_number
from classifier.forms.fields import EncodingField, HeaderField, LimitedTextField, upload_source
from classifier.services.lab import table_lab
from classifier.services.lab.table_lab import ColumnKind

_KINDS = [
    (ColumnKind.CATEGORICAL.value, _("Categorical")),
    (ColumnKind.NUMERIC.value, _("Numeric")),
    (ColumnKind.IGNORED.value, _("Ignored")),
]
_MAX_SUGGESTIONS = 50


class SmoothingField(forms.FloatField):
    def __init__(self) -> None:
        super().__init__(
            label=_("Smoothing (λ)"),
            initial=1,
            min_value=0,
            max_value=1e6,
            help_text=_("Added to every count. With 0, a value that a class never had rules it out."),
        )


class TableSourceForm(forms.Form):
    file = forms.FileField(label=_("A spreadsheet or CSV file"), required=False)
    pasted = LimitedTextField(label=_("Or paste cells from Excel, with their header"), required=False, rows=3)
    header = HeaderField()
    encoding = EncodingField()

    def clean(self) -> None:
        if not (self.errors or self.cleaned_data["file"] or self.cleaned_data["pasted"].strip()):
            raise forms.ValidationError(_("Paste some rows or choose a file first."))

    def table(self) -> DataTable:
        file = self.cleaned_data["file"]
        pasted = self.cleaned_data["pasted"]
        source = upload_source(file) if file else pasted_source(pasted, str(_("Pasted text")))
        return read_data_table(
            source,
            encoding=self.cleaned_data["encoding"],
            limits=settings.LIMITS,
            header=self.cleaned_data["header"],
        )


def carried_table(text: str) -> DataTable | None:
    try:
        return msgspec.json.decode(text, type=DataTable)
    except (msgspec.MsgspecError, InputError):
        return None


class ColumnsForm(forms.Form):
    table = forms.CharField(widget=forms.HiddenInput)
    target = forms.TypedChoiceField(label=_("Class column"), coerce=int)
    smoothing = SmoothingField()
    smooth_prior = forms.BooleanField(label=_("Smooth the prior too"), required=False)
    keep_totals = forms.BooleanField(label=_("Keep the totals as cases"), required=False)
    keep_units = forms.BooleanField(label=_("Keep that line as a case"), required=False)
    leave_out_unproven = forms.BooleanField(label=_("Leave them out as totals"), required=False)

    def __init__(self, data: Any, table: DataTable) -> None:
        """Bind the form to the data, or if there is none, to guesses about the table."""
        super().__init__(_guesses(table) if data is None else data)
        self._table = table
        self.fields["target"].choices = list(enumerate(table.names))
        for column, name in enumerate(table.names):
            self.fields[f"kind{column}"] = forms.TypedChoiceField(
                label=name, choices=_KINDS, coerce=ColumnKind
            )

    def kind_fields(self) -> list[forms.BoundField]:
        return [self[f"kind{column}"] for column in range(len(self._table.names))]

    def chosen_table(self) -> DataTable:
        """Return the table with the user's choice of which lines are cases."""
        aside = self._table.side_lines
        left_out = []
        if not self["keep_totals"].data:
            left_out += aside.totals
        if not self["keep_units"].data:
            left_out += aside.units
        if self["leave_out_unproven"].data:
            left_out += aside.unproven_totals
        return self._table.leaving_out(left_out)

    def fitted(self, table: DataTable) -> TableModel:
        chosen = self.cleaned_data
        kinds = [chosen[field.name] for field in self.kind_fields()]
        return table_lab.fit(
            table, chosen["target"], kinds, chosen["smoothing"], smooth_prior=chosen["smooth_prior"]
        )


def _guesses(table: DataTable) -> dict[str, Any]:
    kinds = {f"kind{column}": table_lab.guess_kind(table, column).value for column in range(len(table.names))}
    carried = msgspec.json.encode(table).decode()
    return {"table": carried, "target": table_lab.guess_target(table), "smoothing": 1, **kinds}


class EnteredCell(NamedTuple):
    typed: str
    column: DataColumn  # the same value as the model takes it: a column of one cell


class TableRowForm(forms.Form):
    """One row to classify. A field that was not sent holds the table's first row."""

    def __init__(self, data: Any, table: DataTable, columns: Sequence[DataColumn]) -> None:
        self._columns = {f"cell{table.names.index(column.name)}": column for column in columns}
        super().__init__(
            {name: data.get(name, _first_cell(column)) for name, column in self._columns.items()}
        )
        for name, column in self._columns.items():
            attributes = {"inputmode": "decimal"} if column.values is None else {"list": f"{name}-values"}
            widget = forms.TextInput(attributes | {"autocomplete": "off"})
            self.fields[name] = forms.CharField(label=column.name, required=False, widget=widget)

    def suggestions(self) -> dict[str, Sequence[str]]:
        return {
            name: column.values[:_MAX_SUGGESTIONS] for name, column in self._columns.items() if column.values
        }

    def clean(self) -> None:
        for name, column in self._columns.items():
            if column.values is None and as_number(self.cleaned_data.get(name, "")) is None:
                self.add_error(name, _("Enter a number, such as 1234.5, or leave it empty."))

    def row(self) -> list[EnteredCell]:
        return [_entered(self.cleaned_data[name], column) for name, column in self._columns.items()]


def _entered(typed: str, column: DataColumn) -> EnteredCell:
    if column.values is None:
        return EnteredCell(typed, DataColumn(column.name, np.array([as_number(typed)])))
    return EnteredCell(typed, table_lab.as_values(column.name, [typed], column.values))


def _first_cell(column: DataColumn) -> str:
    cell = column.cells[0]
    if np.isnan(cell):
        return ""
    return f"{cell:.12g}" if column.values is None else column.values[int(cell)]
