from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from classifier.forms.study.base import StudyForm
from classifier.models import Project
from classifier.requests import access


class ProfileForm(StudyForm):
    kind = "profile"

    model = forms.ChoiceField(label=_("Model"))

    def __init__(self, data: Any, *, project: Project, query: QueryDict) -> None:
        super().__init__(data, project=project, query=query)
        stored = {str(model.pk): str(model) for model in project.trained_models.all()}
        self.fields["model"].choices = access.built_in_names() | stored
