from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from classifier.engine.study.style import MAX_FEATURES
from classifier.forms.study.base import UNITS, StudyForm, work_field
from classifier.models import Project, WordList
from classifier.workflows.studying.function_words import FUNCTION_WORDS


class StyleForm(StudyForm):
    kind = "style"

    work = work_field(help_text=_("Leave it empty to study every work together."))
    unit = forms.ChoiceField(label=_("What to count"), choices=UNITS)
    features = forms.IntegerField(
        label=_("How many of the commonest"), min_value=2, max_value=MAX_FEATURES, initial=100
    )
    word_list = forms.ChoiceField(
        label=_("Or a word list"), required=False, help_text=_("Function words depend less on the topic.")
    )
    delta = forms.ChoiceField(
        label=_("Distance for the tree"),
        choices=[("burrows", _("Burrows's Delta")), ("cosine", _("Cosine Delta"))],
    )

    def __init__(self, data: Any, *, project: Project, query: QueryDict) -> None:
        super().__init__(data, project=project, query=query)
        plain_lists = project.word_lists.exclude(kind=WordList.Kind.SEED_WORDS)
        lists = {str(pk): name for pk, name in plain_lists.values_list("pk", "name")}
        self.fields["word_list"].choices = (
            {"": "–"} | {key: _(title) for key, title in FUNCTION_WORDS.items()} | lists
        )
