from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from classifier.engine.study.concordance import MAX_LENGTH, Query
from classifier.engine.study.group_by import GroupBy
from classifier.forms.study.base import suggested_works
from classifier.forms.study.group_by import GroupByForm
from classifier.forms.study.groups import GroupForm
from classifier.models import Corpus, Project, Study
from classifier.services.study.concordances import MAX_PAGED_HITS, Concordance, scope_of

HITS_PER_PAGE = 50


class ConcordanceForm(GroupForm, GroupByForm):
    _MAIN_FIELDS = ("q", "mode", "corpus", "side", "order")

    q = forms.CharField(label=_("Word, phrase or pattern"), max_length=MAX_LENGTH, widget=forms.SearchInput)
    mode = forms.ChoiceField(
        label=_("Match"),
        required=False,
        choices=[
            ("either", _("In either script")),
            ("exact", _("Exactly")),
            ("word", _("As a whole word (cut by jieba)")),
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
    front_matter = forms.BooleanField(label=_("Search front matter too"), required=False)
    study = forms.ModelChoiceField(
        Study.objects.none(),
        required=False,
        widget=forms.HiddenInput,
        error_messages={"invalid_choice": _("That comparison has been deleted. Search again.")},
    )
    side = forms.ChoiceField(
        label=_("Compared group"), required=False, choices=[("a", "A"), ("b", "B"), ("", _("All rows"))]
    )

    def __init__(self, data: Any, *, project: Project, **options: Any) -> None:
        super().__init__(data, project=project, **options)
        self._project = project
        self.works = suggested_works(project)
        self.fields["corpus"].queryset = project.corpora.all()
        self.fields["study"].queryset = project.studies.filter(kind=Study.Kind.KEYNESS).defer("result")
        self.offer_columns(self.columns, ungrouped="–")
        if not data or not data.get("study"):
            del self.fields["study"], self.fields["side"]

    def main_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self._MAIN_FIELDS if name in self.fields]

    def limiting_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in GroupForm.base_fields]

    def rate_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in GroupByForm.base_fields]

    def has_options(self) -> bool:
        """Say whether any field beyond the main ones is filled in."""
        others = [*self.limiting_fields(), *self.rate_fields(), self["front_matter"]]
        return any(field.value() for field in others)

    def compared_study(self) -> Study | None:
        return self.cleaned_data["study"] if self.cleaned_data.get("side") else None

    def concordance(self) -> Concordance:
        chosen = self.cleaned_data
        scope = scope_of(
            self._project,
            corpus=chosen["corpus"],
            group=self.group(),
            with_front_matter=chosen["front_matter"],
            study=self.compared_study(),
            side=chosen.get("side") or "a",
        )
        return Concordance(scope, Query(chosen["q"], chosen["mode"] or "either"))

    def rates_by(self) -> GroupBy | None:
        by = self.group_by()
        by.check(list(self.columns))
        return by if by.columns else None
