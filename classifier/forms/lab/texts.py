"""The spelling and tagging pages' forms."""

from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from classifier.forms.fields import EncodingField, LimitedTextField, NameForm
from classifier.models import Corpus, LabModel, Project


class LabTextForm(forms.Form):
    text = LimitedTextField(label=_("Text"))
    counts = forms.ChoiceField(label=_("Counts from"), required=False)

    def __init__(
        self, data: Any, *, built_in: dict[str, Any], own: QuerySet[LabModel], longest: int, **options: Any
    ) -> None:
        super().__init__(data, **options)
        self.fields["text"].longest = longest
        self._own_models = {str(model.pk): model for model in own.exclude(file="")}
        names = {key: f"{model} · {model.project}" for key, model in self._own_models.items()}
        self.fields["counts"].choices = built_in | names

    def own_model(self) -> LabModel | None:
        return self._own_models.get(self.cleaned_data["counts"])


class TaggerForm(NameForm):
    project = forms.ModelChoiceField(Project.objects.none(), label=_("Project"), empty_label=None)
    train = forms.FileField(
        label=_("File to learn from"),
        help_text=_("CoNLL-U, or one sentence a line, written like 我/PRON 爱/VERB 你/PRON."),
    )
    test = forms.FileField(
        label=_("File to test on"),
        required=False,
        help_text=_("Without one, every fifth sentence is the test."),
    )
    encoding = EncodingField()

    def __init__(self, data: Any, files: Any, *, projects: QuerySet[Project]) -> None:
        super().__init__(data, files)
        self.fields["project"].queryset = projects


class WordCountsForm(forms.Form):
    corpus = forms.ModelChoiceField(
        Corpus.objects.none(),
        label=_("Corpus"),
        empty_label=None,
        help_text=_("Its words are counted as they are now. Any alphabetic language will do."),
    )

    def __init__(self, data: Any, *, corpora: QuerySet[Corpus]) -> None:
        super().__init__(data)
        self.fields["corpus"].queryset = corpora
        self.fields["corpus"].label_from_instance = lambda corpus: f"{corpus} · {corpus.project}"
