from typing import Any

import msgspec
from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from classifier.common.errors import InputError
from classifier.common.limits import Limits
from classifier.common.messages import Message, StudyMessage
from classifier.engine.study.concordance import MAX_LENGTH, Query
from classifier.engine.study.style import MAX_FEATURES
from classifier.formats import ReadOptions
from classifier.formats.book_files import Book, read_books
from classifier.forms.fields import (
    AddHeadingsField,
    DropHeadingsField,
    EncodingField,
    FilesField,
    MarkBadBytesField,
    upload_source,
)
from classifier.models import Corpus, Project, Row, RowCount
from classifier.models.cells import MAX_FILTER_LENGTH
from classifier.services.study import studies
from classifier.services.study.concordances import MAX_PAGED_HITS
from classifier.services.study.params import Group, StudyParams
from classifier.workflows.studying.books import with_distinct_works
from classifier.workflows.studying.function_words import FUNCTION_WORDS

HITS_PER_PAGE = 50
_BOOKS = 3  # An upload may be this many times as long as one text.
_UNITS = [("characters", _("Characters")), ("words", _("Words"))]


class BookForm(forms.Form):
    uploads = FilesField(label=_("A book, or a few: txt, Markdown, docx or EPUB"))
    encoding = EncodingField()
    mark_bad_bytes = MarkBadBytesField()
    drop_headings = DropHeadingsField()
    add_headings = AddHeadingsField()
    chapter = forms.IntegerField(required=False, min_value=0)  # one to open

    def books(self, limits: Limits) -> list[Book]:
        options = {
            name: self.cleaned_data[name]
            for name in ("encoding", "mark_bad_bytes", "add_headings", "drop_headings")
        }
        self.notices: list[Message] = []
        sources = map(upload_source, self.cleaned_data["uploads"])
        limit = _BOOKS * settings.LIMITS.text_characters
        books = []
        characters = 0
        for book in with_distinct_works(
            read_books(sources, ReadOptions(**options), limits, self.notices.append)
        ):
            books.append(book)
            characters += len(book.text)
            if characters > limit:
                raise InputError(StudyMessage.TOO_LONG_FOR_PAGE, limit=f"{limit:,}")
        return books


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


def _work_field(**options: Any) -> forms.CharField:
    widget = forms.TextInput({"list": "works", "autocomplete": "off"})
    return forms.CharField(
        label=_("Work"), required=False, max_length=MAX_FILTER_LENGTH, widget=widget, **options
    )


class GroupForm(forms.Form):
    work = _work_field()
    first = forms.IntegerField(label=_("From chapter"), required=False, min_value=1, max_value=10**6)
    last = forms.IntegerField(label=_("To chapter"), required=False, min_value=1, max_value=10**6)
    label = forms.ChoiceField(label=_("Label"), required=False)
    column = forms.ChoiceField(label=_("Column"), required=False)
    value = forms.CharField(label=_("Equals"), required=False, max_length=MAX_FILTER_LENGTH)

    def __init__(self, data: Any, *, project: Project, **options: Any) -> None:
        super().__init__(data, **options)
        labels = (
            RowCount.objects.filter(corpus__project=project)
            .values_list("label__name", flat=True)
            .order_by("label__name")
        )
        columns = project.corpora.values_list("kept_columns__name", flat=True).order_by("kept_columns__name")
        for name, values in (("label", labels), ("column", columns)):
            self.fields[name].choices = [
                ("", _("Any")),
                *((value, value) for value in values.distinct() if value),
            ]

    def clean(self) -> None:
        if self.cleaned_data.get("value") and self.cleaned_data.get("column") == "":
            raise forms.ValidationError(_("Choose the column that should have this value."))


class StudyForm(forms.Form):
    """Each kind of study has some of these fields."""

    FIELDS = {
        "profile": ["model"],
        "keyness": ["unit"],
        "style": ["work", "unit", "features", "word_list", "delta"],
    }

    corpus_ids = forms.TypedMultipleChoiceField(
        label=_("Corpora"), coerce=int, widget=forms.CheckboxSelectMultiple
    )
    model = forms.ChoiceField(label=_("Model"))
    work = _work_field(help_text=_("Leave it empty to study every work together."))
    unit = forms.ChoiceField(label=_("What to count"), choices=_UNITS)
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

    def __init__(
        self, data: Any, *, project: Project, kind: str, built_in: dict[str, str], query: Any
    ) -> None:
        corpora = dict(project.corpora.values_list("pk", "name"))
        books = studies.book_corpora(project)
        initial = {"unit": "words"} if kind == "keyness" else {}
        chosen = query.getlist("corpus_ids") or books or list(corpora)[:1]
        super().__init__(data, initial=initial | query.dict() | {"corpus_ids": chosen})
        self._kind = kind
        self.fields["corpus_ids"].choices = corpora
        stored = {str(model.pk): str(model) for model in project.trained_models.all()}
        self.fields["model"].choices = built_in | stored
        lists = {str(pk): name for pk, name in project.word_lists.values_list("pk", "name")}
        self.fields["word_list"].choices = (
            {"": "–"} | {key: _(title) for key, title in FUNCTION_WORDS.items()} | lists
        )
        self.fields = {name: self.fields[name] for name in ["corpus_ids", *self.FIELDS[kind]]}
        self.groups = []
        if kind == "keyness":
            for prefix in ("a", "b"):
                group_initial = {name: query.get(f"{prefix}-{name}") for name in GroupForm.base_fields}
                self.groups.append(GroupForm(data, project=project, prefix=prefix, initial=group_initial))
        self.works = Row.objects.filter(corpus__in=books).values_list("source", flat=True).distinct()[:200]

    def is_valid(self) -> bool:
        return all([super().is_valid(), *(group.is_valid() for group in self.groups)])

    def params(self) -> StudyParams:
        chosen = {"kind": self._kind, **self.cleaned_data}
        if self.groups:
            chosen["groups"] = [msgspec.to_builtins(Group(**group.cleaned_data)) for group in self.groups]
        return msgspec.convert(chosen, StudyParams)
