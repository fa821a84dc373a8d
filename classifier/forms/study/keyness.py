from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from classifier.forms.study.base import UNITS, StudyForm
from classifier.forms.study.groups import GroupForm
from classifier.models import Project
from classifier.services.study.comparisons import KeynessParams


class KeynessForm(StudyForm):
    kind = "keyness"

    unit = forms.ChoiceField(label=_("What to count"), choices=UNITS, initial="words")
    rest = forms.ChoiceField(
        label=_("If A is part of a work, an empty B is"),
        choices=[("work", _("The rest of that work")), ("all", _("The rest of every work"))],
    )

    def __init__(self, data: Any, *, project: Project, query: QueryDict) -> None:
        super().__init__(data, project=project, query=query)
        self.groups = []
        for prefix in ("a", "b"):
            initial = {name: query.get(f"{prefix}-{name}") for name in GroupForm.base_fields}
            self.groups.append(GroupForm(data, project=project, prefix=prefix, initial=initial))

    def is_valid(self) -> bool:
        return all([super().is_valid(), *(group.is_valid() for group in self.groups)])

    def params(self) -> KeynessParams:
        first, second = (form.group() for form in self.groups)
        return KeynessParams(**self.cleaned_data, groups=(first, second))
