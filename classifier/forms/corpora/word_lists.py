from typing import Any

from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from classifier.formats import read_words
from classifier.forms.fields import EncodingField, FilesField, LimitedTextField, NameForm, upload_source
from classifier.models import Project, WordList
from classifier.services.corpora.word_lists import MAX_ENTRY_LENGTH


class WordListForm(NameForm):
    kind = forms.ChoiceField(
        label=_("Kind"),
        choices=WordList.Kind,
        help_text=_(
            "A model ignores stopwords. It keeps each listed keyword whole, "
            "and always counts it as a feature."
        ),
    )
    words = LimitedTextField(label=_("Words"), rows=12, required=False, help_text=_("One on each line."))
    uploads = FilesField(label=_("Add the words in a file"), required=False)
    encoding = EncodingField()
    version = forms.IntegerField(widget=forms.HiddenInput, initial=1)

    def contents(self) -> dict[str, Any]:
        words = self.cleaned_data["words"].split("\n")
        for upload in self.cleaned_data["uploads"]:
            words += read_words(
                upload_source(upload), encoding=self.cleaned_data["encoding"], limits=settings.LIMITS
            )
        return {"name": self.cleaned_data["name"], "kind": self.cleaned_data["kind"], "words": words}


class CopyListForm(NameForm):
    project = forms.ModelChoiceField(Project.objects.none(), label=_("Project"), empty_label=None)

    def __init__(self, data: Any, *, projects: Any, **options: Any) -> None:
        super().__init__(data, **options)
        self.fields["project"].queryset = projects


class AddWordForm(forms.Form):
    word = forms.CharField(max_length=MAX_ENTRY_LENGTH)
    # A list's id, or the kind and project of a list that is yet to be made.
    target = forms.RegexField(r"^(\d{1,18}|(stopwords|keywords):\d{1,18})$")
