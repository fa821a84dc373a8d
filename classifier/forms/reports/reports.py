from collections.abc import Mapping
from typing import Any

from django import forms
from django.db.models import Q
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from classifier.common.messages import TitleMessage
from classifier.engine.evaluation.folds import MAX_FOLDS, MAX_SEED, FoldConfig
from classifier.engine.multi_label.recipe import PRESET as MULTI_LABEL_PRESET
from classifier.engine.training.presets import PRESETS
from classifier.models import Corpus, Project, RowCount, Split
from classifier.services.reports.report_params import ReportParams
from classifier.services.trained_models.trained_models import is_id
from classifier.workflows import built_in

_PRESET_TITLES = {name: preset.title for name, preset in PRESETS.items()}


def _split_field(split: Split, title: Any, help_text: Any = "") -> forms.ChoiceField:
    choices = [(split.value, title), ("", _("All rows"))]
    return forms.ChoiceField(
        label=_("Which rows"), required=False, initial=split.value, choices=choices, help_text=help_text
    )


def _likely_corpus(project: Project, key: str, split: Split) -> Corpus | None:
    """Return a corpus with labelled rows in this split, if possible one that the model learned from."""
    stored = project.trained_models.filter(pk=key).first() if is_id(key) else None
    learned_from = project.corpora.filter(
        pk__in=stored.params["corpus_ids"] if stored and stored.params else ()
    )
    counts = RowCount.objects.filter(corpus__project=project, split=split, rows__gt=0).exclude(label=None)
    has_rows = Q(pk__in=counts.values("corpus"))
    return (
        learned_from.filter(has_rows).first()
        or project.corpora.filter(has_rows).first()
        or learned_from.first()
    )


class _ReportForm(forms.Form):
    """Offers the project's models first, and then `other_choices`."""

    usual_split = Split.TRAIN

    model = forms.ChoiceField(label=_("Model"))
    corpus = forms.ModelChoiceField(Corpus.objects.none(), label=_("Corpus"), empty_label=None)
    rival = forms.ChoiceField(label=_("Compare with"), required=False)

    def __init__(self, data: Any, *, project: Project, **options: Any) -> None:
        super().__init__(data, **options)
        choices = {str(model.pk): str(model) for model in project.trained_models.all()}
        choices |= {key: gettext(title) for key, title in self.other_choices(project).items()}
        self.fields["model"].choices = choices
        self.fields["corpus"].queryset = project.corpora.all()
        key = self.initial.get("model") or next(iter(choices))
        self.initial.setdefault("corpus", _likely_corpus(project, key, self.usual_split))
        if "rival" in self.fields:
            self.fields["rival"].choices = {"": _("Nothing")} | choices

    def other_choices(self, project: Project) -> Mapping[str, str]:
        """Return the titles of the presets that suit the project's corpora, by name."""
        if not project.corpora.filter(is_multi_label=True).exists():
            return _PRESET_TITLES
        multi_label = {MULTI_LABEL_PRESET: TitleMessage.MULTI_LABEL_RECIPE}
        if not project.corpora.filter(is_multi_label=False).exists():
            return multi_label
        return _PRESET_TITLES | multi_label

    def clean(self) -> None:
        if self.cleaned_data.get("rival", "") == self.cleaned_data.get("model"):
            self.add_error("rival", _("Choose another one to compare with."))


class ModelTestForm(_ReportForm):
    usual_split = Split.TEST
    field_order = ["model", "corpus", "split"]

    split = _split_field(Split.TEST, _("Test set"))

    def other_choices(self, project: Project) -> Mapping[str, str]:
        return built_in.TITLES

    def report_params(self) -> ReportParams:
        chosen = self.cleaned_data
        return ReportParams(chosen["model"], [chosen["corpus"].pk], chosen["split"], chosen["rival"])


class FoldConfigForm(forms.Form):
    folds = forms.IntegerField(label=_("Folds"), initial=FoldConfig().folds, min_value=2, max_value=MAX_FOLDS)
    seed = forms.IntegerField(
        label=_("Random seed"),
        initial=0,
        min_value=0,
        max_value=MAX_SEED,
        help_text=_("The same seed gives the same split."),
    )
    by_source = forms.BooleanField(label=_("Keep each source's rows together"), required=False)

    def fold_config(self) -> FoldConfig:
        return FoldConfig(**{name: self.cleaned_data[name] for name in FoldConfigForm.declared_fields})


class SetAsideForm(FoldConfigForm):
    def __init__(self, data: Any) -> None:
        super().__init__(data)
        self.fields["folds"].label = _("Move one training row in…")
        self.fields["folds"].help_text = _(
            "Each label gives the same share, and equal texts stay together. Train again afterwards."
        )


class CrossValidationForm(_ReportForm, FoldConfigForm):
    field_order = ["model", "corpus", "split", "rival"]

    model = forms.ChoiceField(label=_("Recipe"))
    split = _split_field(Split.TRAIN, _("Training set"))

    def report_params(self) -> ReportParams:
        chosen = self.cleaned_data
        return ReportParams(
            chosen["model"],
            [chosen["corpus"].pk],
            chosen["split"],
            chosen["rival"],
            cross_validation=self.fold_config(),
        )


class ListPreviewForm(_ReportForm):
    model = forms.ChoiceField(label=_("Recipe"))
    rival = None  # type: ignore[assignment]

    def report_params(self, list_id: int) -> ReportParams:
        key = self.cleaned_data["model"]
        corpus = self.cleaned_data["corpus"]
        return ReportParams(
            key, [corpus.pk], Split.TRAIN.value, cross_validation=FoldConfig(), list_id=list_id
        )


class ThresholdForm(forms.Form):
    confidence = forms.FloatField(min_value=0, max_value=1)
