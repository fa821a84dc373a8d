from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from classifier.engine.study.group_by import GroupBy
from classifier.models import Project
from classifier.models.cells import MAX_FILTER_LENGTH
from classifier.services.study.corpus_passages import study_columns

_ROW_FIELD_NAMES = {"label": _("Label"), "source": _("Source"), "title": _("Title")}


def column_choices(project: Project) -> dict[str, Any]:
    """Return the columns of a project's corpora, with the name to show for each."""
    corpora = project.corpora.all()
    columns = study_columns(corpora)
    if "label" not in columns and corpora.filter(is_multi_label=False).exists():
        columns.append("label")
    return {column: _ROW_FIELD_NAMES.get(column, column) for column in columns}


def _column_field(label: Any, help_text: Any = "") -> forms.CharField:
    # Any name is taken, since the columns are checked once the corpora or the files are known.
    return forms.CharField(
        label=label, help_text=help_text, required=False, max_length=MAX_FILTER_LENGTH, widget=forms.Select
    )


class GroupByForm(forms.Form):
    by = _column_field(_("Group by"), _("A column, such as the year or the author."))
    bin = forms.CharField(
        label=_("In bins of"),
        help_text=_("For dates and numbers: 10 gives decades, and 6m half years. Empty gives each value."),
        required=False,
        max_length=20,
    )
    and_by = _column_field(_("And by"), _("Each value of a second column gets a line of its own."))
    interval_unit = _column_field(
        _("Unit of the intervals"),
        _("If one author wrote many of the documents, choose the author's column."),
    )

    def offer_columns(self, columns: Mapping[str, Any], *, ungrouped: Any) -> None:
        for name, nothing in (("by", ungrouped), ("and_by", "–"), ("interval_unit", _("Each document"))):
            self.fields[name].widget.choices = [("", nothing), *columns.items()]

    def group_by(self) -> GroupBy:
        chosen = self.cleaned_data
        columns = [column for column in (chosen["by"], chosen["and_by"]) if column]
        return GroupBy(columns, chosen["bin"], chosen["interval_unit"])
