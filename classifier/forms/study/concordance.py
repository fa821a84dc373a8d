from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from classifier.engine.study.column_rates import RatesBy
from classifier.engine.study.concordance import MAX_LENGTH, Query
from classifier.forms.study.base import suggested_works
from classifier.forms.study.groups import GroupForm
from classifier.models import Corpus, Project, Study
from classifier.services.study.concordances import MAX_PAGED_HITS, Concordance, scope_of

HITS_PER_PAGE = 50


class ConcordanceForm(GroupForm):
    _MAIN_FIELDS = ("q", "mode", "corpus", "side", "order")
    _RATE_FIELDS = ("by", "bin", "and_by", "interval_unit")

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
    by = forms.ChoiceField(label=_("Rates by column"), required=False)
    bin = forms.CharField(
        label=_("In bins of"), required=False, max_length=20, widget=forms.TextInput({"placeholder": "10"})
    )
    and_by = forms.ChoiceField(label=_("And by"), required=False)
    interval_unit = forms.ChoiceField(label=_("Unit of the intervals"), required=False)

    def __init__(self, data: Any, *, project: Project, **options: Any) -> None:
        super().__init__(data, project=project, **options)
        self._project = project
        self.works = suggested_works(project)
        self.fields["corpus"].queryset = project.corpora.all()
        self.fields["study"].queryset = project.studies.filter(kind=Study.Kind.KEYNESS).defer("result")
        _any, *columns = self.fields["column"].choices
        self.fields["by"].choices = self.fields["and_by"].choices = [("", "–"), *columns]
        self.fields["interval_unit"].choices = [("", _("Each document")), *columns]
        if not data or not data.get("study"):
            del self.fields["study"], self.fields["side"]

    def main_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self._MAIN_FIELDS if name in self.fields]

    def limiting_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in GroupForm.base_fields]

    def rate_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self._RATE_FIELDS]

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

    def rates_by(self) -> RatesBy | None:
        chosen = self.cleaned_data
        columns = tuple(dict.fromkeys(filter(None, (chosen["by"], chosen["and_by"]))))
        return RatesBy(columns, chosen["bin"], chosen["interval_unit"]) if columns else None
