from collections.abc import Mapping
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from classifier.engine.study.grouped_profile import GroupBy
from classifier.forms.study.base import StudyForm
from classifier.models import Project
from classifier.models.cells import MAX_FILTER_LENGTH
from classifier.requests import access
from classifier.services.study.profiles import ProfileParams, kept_column_names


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


class ProfileForm(StudyForm, GroupByForm):
    kind = "profile"
    field_order = ["corpus_ids", "model"]

    model = forms.ChoiceField(label=_("Model"))

    def __init__(self, data: Any, *, project: Project, query: QueryDict) -> None:
        super().__init__(data, project=project, query=query)
        stored = {str(model.pk): str(model) for model in project.trained_models.all()}
        self.fields["model"].choices = access.built_in_names() | stored
        kept = {name: name for name in kept_column_names(project.corpora.all())}
        own = {"label": _("Label"), "source": _("Source"), "title": _("Title")}
        self.offer_columns(kept | own, ungrouped=_("Works and chapters"))

    def params(self) -> ProfileParams:
        by = self.group_by()
        chosen = self.cleaned_data
        return ProfileParams(
            chosen["corpus_ids"], chosen["model"], tuple(by.columns), by.bin, by.interval_unit
        )
