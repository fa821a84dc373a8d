from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from classifier.engine.study.concordance import MAX_LENGTH, Query
from classifier.models import Corpus, Project
from classifier.services.study.concordances import MAX_PAGED_HITS

HITS_PER_PAGE = 50


class ConcordanceForm(forms.Form):
    q = forms.CharField(label=_("Word, phrase or pattern"), max_length=MAX_LENGTH, widget=forms.SearchInput)
    mode = forms.ChoiceField(
        label=_("Match"),
        required=False,
        choices=[
            ("either", _("In either script")),
            ("exact", _("Exactly")),
            ("pattern", _("As a regular expression")),
        ],
    )
    corpus = forms.ModelChoiceField(
        Corpus.objects.none(), label=_("Corpus"), required=False, empty_label=_("All")
    )
    order = forms.ChoiceField(
        label=_("Sort by"),
        required=False,
        choices=[
            ("text", _("Place in the text")),
            ("left", _("What comes before")),
            ("right", _("What comes after")),
        ],
    )
    page = forms.IntegerField(
        required=False, min_value=1, max_value=MAX_PAGED_HITS // HITS_PER_PAGE, widget=forms.HiddenInput
    )

    def __init__(self, data: Any, *, project: Project, **options: Any) -> None:
        super().__init__(data, **options)
        self._corpora = project.corpora.all()
        self.fields["corpus"].queryset = self._corpora

    def query(self) -> Query:
        return Query(self.cleaned_data["q"], self.cleaned_data["mode"] or "either")

    def corpora(self) -> list[Corpus]:
        return [self.cleaned_data["corpus"]] if self.cleaned_data["corpus"] else list(self._corpora)
