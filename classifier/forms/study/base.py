from collections.abc import Iterable
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from classifier.models import Project, Row
from classifier.models.cells import MAX_FILTER_LENGTH
from classifier.services.study import studies
from classifier.services.study.params import StudyParams
from classifier.services.study.reading import book_corpora

UNITS = [("characters", _("Characters")), ("words", _("Words"))]


def work_field(**options: Any) -> forms.CharField:
    widget = forms.TextInput({"list": "works", "autocomplete": "off"})
    return forms.CharField(
        label=_("Work"), required=False, max_length=MAX_FILTER_LENGTH, widget=widget, **options
    )


def suggested_works(project: Project) -> Iterable[str]:
    books = Row.objects.filter(corpus__in=book_corpora(project))
    return books.values_list("source", flat=True).distinct()[:200]


class StudyForm(forms.Form):
    """Each kind of study adds its own fields to the choice of corpora."""

    kind: str

    corpus_ids = forms.TypedMultipleChoiceField(
        label=_("Corpora"), coerce=int, widget=forms.CheckboxSelectMultiple
    )

    def __init__(self, data: Any, *, project: Project, query: QueryDict) -> None:
        corpora = dict(project.corpora.values_list("pk", "name"))
        books = book_corpora(project)
        chosen = query.getlist("corpus_ids") or books or list(corpora)[:1]
        super().__init__(data, initial=query.dict() | {"corpus_ids": chosen})
        self.fields["corpus_ids"].choices = corpora
        self.works = suggested_works(project)

    def params(self) -> StudyParams:
        return studies.params_from({"kind": self.kind, **self.cleaned_data})
