import re
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from classifier.engine.multi_label import recipe as multi_label
from classifier.engine.training.presets import PRESETS
from classifier.forms.fields import NameForm
from classifier.forms.training.recipes import OptionField, RecipeForm
from classifier.models import Corpus, Project, WordList
from classifier.models.projects import NAME_LENGTH
from classifier.services.training.training import TrainingParams


class PresetField(forms.ChoiceField):
    def __init__(self, initial: str) -> None:
        choices = {name: _(preset.description) for name, preset in PRESETS.items()}
        super().__init__(label=_("Preset"), choices=choices, initial=initial, widget=forms.RadioSelect)


class _ListsField(forms.ModelMultipleChoiceField):
    def label_from_instance(self, word_list: Any) -> str:
        return f"{word_list} ({word_list.get_kind_display()})"


class TrainForm(NameForm, RecipeForm):
    is_multi_label = False

    corpora = forms.ModelMultipleChoiceField(
        Corpus.objects.none(),
        label=_("Corpora"),
        widget=forms.CheckboxSelectMultiple,
        help_text=_("The model learns from their labelled training rows."),
    )
    preset = PresetField("fast")
    lists = _ListsField(
        WordList.objects.none(), label=_("Word lists"), required=False, widget=forms.CheckboxSelectMultiple
    )
    keywords_only = forms.BooleanField(
        label=_("Use the listed keywords and no other features"), required=False
    )

    def __init__(self, data: Any, *, project: Project, **options: Any) -> None:
        super().__init__(data, **options)
        self.fields["name"].help_text = _("A name that is already in use gets the next version.")
        # Only one kind is offered. Any other that is sent gets training's own refusal, which names it.
        self.fields["corpora"].queryset = project.corpora.all()
        offered = project.corpora.filter(is_multi_label=self.is_multi_label)
        self.fields["corpora"].widget.choices = [(corpus.pk, str(corpus)) for corpus in offered]
        lists = project.word_lists.filter(kind__in=WordList.MODEL_KINDS).defer("words")
        self.fields["lists"].queryset = lists
        if not lists.exists():
            del self.fields["lists"]
        if not project.word_lists.filter(kind=WordList.Kind.KEYWORDS).exists():
            del self.fields["keywords_only"]

    def main_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in RecipeForm.declared_fields]

    def has_advanced_settings(self) -> bool:
        return any(
            (self.data or self.initial).get(name) not in (None, "") for name in RecipeForm.declared_fields
        )

    def clean(self) -> None:
        super().clean()
        kinds = {word_list.kind for word_list in self.cleaned_data.get("lists", ())}
        if self.cleaned_data.get("keywords_only") and WordList.Kind.KEYWORDS not in kinds:
            self.add_error("keywords_only", _("Tick a keyword list to use this."))

    @classmethod
    def filled_from(cls, params: TrainingParams) -> dict[str, Any]:
        """Return the form's values for these parameters. It is the inverse of `training_params`."""
        main = {
            "name": params.name,
            "preset": params.preset,
            "corpora": params.corpus_ids,
            "lists": params.list_ids,
        }
        return cls.typed_as(params.changes) | main

    def training_params(self) -> TrainingParams:
        chosen = self.cleaned_data
        corpus_ids = [corpus.pk for corpus in chosen["corpora"]]
        list_ids = [word_list.pk for word_list in chosen.get("lists", ())]
        changes = self.changes()
        if chosen.get("keywords_only"):
            changes["keywords_only"] = True
        return TrainingParams(chosen["name"], self._preset(), corpus_ids, list_ids, changes)

    def _preset(self) -> str:
        return self.cleaned_data["preset"]


class MultiLabelTrainForm(TrainForm):
    """A multi-label model has one method, so there is no preset, and there are fewer settings."""

    is_multi_label = True
    setting_names = multi_label.SETTINGS

    def __init__(self, data: Any, *, project: Project, **options: Any) -> None:
        super().__init__(data, project=project, **options)
        del self.fields["preset"]
        for field in self.fields.values():
            if isinstance(field, OptionField):
                _blank, *named = field.widget.choices
                field.choices = [("", _("Default")), *named]

    def _preset(self) -> str:
        return multi_label.PRESET


def train_form_for(corpora: QuerySet[Corpus]) -> type[TrainForm]:
    """Return the multi-label form if these corpora are all multi-label, and otherwise the usual one."""
    kinds = set(corpora.values_list("is_multi_label", flat=True))
    return MultiLabelTrainForm if kinds == {True} else TrainForm


class UploadModelForm(forms.Form):
    file = forms.FileField(
        label=_("Model file"), help_text=_("Downloaded from a model's page, or written by the train command.")
    )
    name = forms.CharField(
        label=_("Name"), required=False, max_length=NAME_LENGTH, help_text=_("By default, the file's.")
    )

    def contents(self) -> dict[str, Any]:
        file = self.cleaned_data["file"]
        name_of_file = re.sub(r"( v\d+)?\.wenbai$", "", file.name)[:NAME_LENGTH] or "model"
        return {"name": self.cleaned_data["name"] or name_of_file, "data": file.read()}
