from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from classifier.forms.study.base import StudyForm
from classifier.forms.study.group_by import GroupByForm, column_choices
from classifier.models import KeptColumn, Project
from classifier.requests import access
from classifier.services.study.profiles import ProfileParams
from classifier.services.trained_models.trained_models import single_label_models


class ProfileForm(StudyForm, GroupByForm):
    kind = "profile"
    field_order = ["corpus_ids", "model"]

    model = forms.ChoiceField(label=_("Model"))

    def __init__(self, data: Any, *, project: Project, query: QueryDict) -> None:
        super().__init__(data, project=project, query=query)
        self._project = project
        stored = {str(model.pk): str(model) for model in single_label_models(project)}
        self.fields["model"].choices = access.built_in_names() | stored
        self.offer_columns(column_choices(project), ungrouped=_("Works and chapters"))

    def clean(self) -> None:
        """Name the corpus to tick, since the columns of every corpus are offered."""
        if self.errors:
            return
        for column in self.group_by().needed_columns:
            holders = self._project.corpora.filter(
                pk__in=KeptColumn.objects.filter(name=column).values("corpus")
            )
            if holders and not holders.filter(pk__in=self.cleaned_data["corpus_ids"]).exists():
                text = _("No ticked corpus has the column “%(column)s”. Tick one that has it: %(corpora)s.")
                names = ", ".join(corpus.name for corpus in holders)
                raise forms.ValidationError(text % {"column": column, "corpora": names})

    def params(self) -> ProfileParams:
        by = self.group_by()
        chosen = self.cleaned_data
        return ProfileParams(
            chosen["corpus_ids"], chosen["model"], tuple(by.columns), by.bin, by.interval_unit
        )
