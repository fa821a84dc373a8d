from typing import Annotated, Literal, Self

from django.db import transaction
from django.db.models import QuerySet
from ninja import Field, Router, Schema, Status
from ninja.errors import HttpError
from ninja.pagination import paginate
from pydantic import AfterValidator, model_validator

from classifier.api.classify import check_limits
from classifier.api.common import Body, ById, Id, Label, Name, Named, Search, Text
from classifier.common.label_sets import LabelSet, label_set
from classifier.formats.tables.kept_columns import MAX_KEPT_COLUMNS, MAX_NAME_LENGTH, OWN_NAMES
from classifier.models import Corpus, Role, Row
from classifier.requests import access
from classifier.requests.access import SignedInRequest
from classifier.services.corpora import (
    corpora,
    kept_columns,
    label_sets,
    labels,
    multi_label_rows,
    row_counts,
    rows,
)
from classifier.services.corpora.row_counts import LabelCount, RowTotals
from classifier.services.labelling import second_opinions

router = Router()
SplitName = Literal["train", "test"]
StoredSplit = Literal["train", "test", "model"]
SomeText = Annotated[Text, Field(min_length=1)]
_PICKED = (
    "Whether it was labelled because a model doubted it or a search found it. It then measures no model."
)
_MULTI_LABEL = "Whether a row has any number of `labels`, in place of one `label`."
_ONE_LABEL = "Only in a corpus with one label a row."
_LABEL_SET = (
    "Only in a multi-label corpus. It is empty for none of the labels, and null for not labelled yet."
)
_MAX_LABELS = 10_000
Labels = Annotated[list[Annotated[Label, Field(min_length=1)]], Field(max_length=_MAX_LABELS, fail_fast=True)]


def _is_free(name: str) -> str:
    if name.lower() in OWN_NAMES:
        raise ValueError(f"“{name}” is a field of the row itself")
    return name


ColumnName = Annotated[Name, Field(max_length=MAX_NAME_LENGTH), AfterValidator(_is_free)]
Columns = Annotated[
    dict[ColumnName, Text], Field(max_length=MAX_KEPT_COLUMNS, description="The row's kept columns, by name.")
]


class LabelOut(Schema):
    label: str = Field(description="Empty for the unlabelled rows.")
    train: int
    test: int
    model: int = Field(description="Its model-labelled rows.")


class NoneOfTheseOut(Schema):
    train: int
    test: int
    model: int


class CorpusIn(Named):
    is_multi_label: bool = Field(False, description=_MULTI_LABEL)


class CorpusOut(Schema):
    id: int
    project_id: int
    name: str
    is_multi_label: bool = Field(description=_MULTI_LABEL)
    labels: list[LabelOut] = Field(description="A row counts for each of its labels.")
    none_of_these: NoneOfTheseOut | None = Field(
        description="A multi-label corpus's rows that have no label."
    )
    columns: list[str] = Field(description="The names of its rows' kept columns.")

    @staticmethod
    def resolve_columns(corpus: Corpus) -> list[str]:
        return kept_columns.names_of(corpus)

    @staticmethod
    def resolve_labels(corpus: Corpus) -> list[LabelCount]:
        return RowTotals(corpus).labels

    @staticmethod
    def resolve_none_of_these(corpus: Corpus) -> LabelCount | None:
        return row_counts.none_of_these(corpus) if corpus.is_multi_label else None


class RowIn(Body):
    text: SomeText
    label: Label = Field("", description=_ONE_LABEL)
    labels: Labels | None = Field(None, description=_LABEL_SET)
    split: StoredSplit = Field("train", description="It is `model` if a model gave the label.")
    labeller: Text | None = Field(
        None, description="The name of that model. Any other row's labeller is you, whatever is given here."
    )
    was_picked: bool = Field(False, description=_PICKED)
    title: Text = ""
    source: Text = ""
    columns: Columns = {}

    @model_validator(mode="after")
    def _model_gave_a_label(self) -> Self:
        if self.split == "model" and not self.label and self.labels is None:
            raise ValueError("a model-labelled row needs a label")
        return self


class RowsIn(Body):
    rows: list[RowIn] = Field(min_length=1, fail_fast=True)


class RowChange(Body):
    version: Id = Field(
        description="The version that you read. If the row has changed since, the answer is 409."
    )
    text: SomeText | None = None
    label: Label | None = Field(None, description=_ONE_LABEL)
    labels: Labels | None = Field(None, description=_LABEL_SET)
    split: SplitName | None = None
    title: Text | None = None
    source: Text | None = None
    columns: Columns | None = None


class RowOut(Schema):
    """A row has either `label` or `labels`, as its corpus does."""

    id: int
    version: int
    text: str
    label: str = Field("", description=_ONE_LABEL)
    labels: list[str] | None = Field(None, description=_LABEL_SET)
    split: StoredSplit
    labeller: str | None = Field(description="The user or model that gave the label, if it was not imported.")
    was_picked: bool = Field(description=_PICKED)
    is_label_hidden: bool = Field(description="You hold it for a second opinion, so its label is left empty.")
    title: str
    source: str
    columns: dict[str, str]

    # A field whose resolver raises AttributeError is unset, and the routes leave unset fields out.
    @staticmethod
    def resolve_label(row: Row) -> str:
        if row.corpus.is_multi_label:
            raise AttributeError("label")
        return "" if row.is_label_hidden else row.label_name

    @staticmethod
    def resolve_labels(row: Row) -> LabelSet | None:
        if not row.corpus.is_multi_label:
            raise AttributeError("labels")
        return None if row.is_label_hidden else row.label_names

    @staticmethod
    def resolve_labeller(row: Row) -> str | None:
        return None if row.is_label_hidden else row.labeller


class AddedRows(Schema):
    ids: list[int]


@router.get("projects/{project_id}/corpora", response=list[CorpusOut])
@paginate(ById)
def list_corpora(request: SignedInRequest, project_id: Id) -> QuerySet[Corpus]:
    return access.project(request, project_id).corpora.all()


@router.post("projects/{project_id}/corpora", response={201: CorpusOut})
def create_corpus(request: SignedInRequest, project_id: Id, body: CorpusIn) -> Status:
    project = access.project(request, project_id, Role.EDITOR)
    return Status(201, corpora.create_corpus(project, user=request.user, **body.model_dump()))


@router.get("corpora/{corpus_id}", response=CorpusOut)
def get_corpus(request: SignedInRequest, corpus_id: Id) -> Corpus:
    return access.load(request, Corpus, corpus_id)


@router.patch("corpora/{corpus_id}", response=CorpusOut)
def rename_corpus(request: SignedInRequest, corpus_id: Id, body: Named) -> Corpus:
    corpora.rename_corpus(
        access.load(request, Corpus, corpus_id, Role.EDITOR), user=request.user, name=body.name
    )
    return access.load(request, Corpus, corpus_id)


@router.delete("corpora/{corpus_id}", response={204: None})
def delete_corpus(request: SignedInRequest, corpus_id: Id) -> None:
    corpora.delete_corpus(access.load(request, Corpus, corpus_id, Role.EDITOR), user=request.user)


@router.get("corpora/{corpus_id}/rows", response=list[RowOut], exclude_unset=True)
@paginate(ById)
def list_rows(
    request: SignedInRequest,
    corpus_id: Id,
    label: Label | None = None,
    none_of_these: bool = False,
    split: StoredSplit | None = None,
    q: Search = "",
    column: Search = "",
    value: Search = "",
) -> QuerySet[Row]:
    """With `column`, the rows whose kept column of that name equals `value`.

    In a multi-label corpus, `label` finds the rows that have it, and `none_of_these` those with no label.
    """
    corpus = access.load(request, Corpus, corpus_id)
    if value and not column:
        raise HttpError(400, "value: name the column too.")
    hidden = second_opinions.hidden_rows(corpus, request.user)
    found = rows.matching(
        corpus,
        label=label,
        none_of_these=none_of_these,
        split=split or "",
        query=q,
        column=column,
        value=value,
    )
    # Prefetching a thousand different labels would pass the depth that SQLite allows an expression.
    found = found.select_related("label").prefetch_related("corpus", "label__parts")
    if label is None and not none_of_these:
        return second_opinions.marking_hidden(found, hidden)
    return found.exclude(pk__in=hidden)


def _require_right_field(corpus: Corpus, *, has_label: bool, has_labels: bool) -> None:
    if has_label and corpus.is_multi_label:
        raise HttpError(400, "label: this is a multi-label corpus, so give a list as `labels`.")
    if has_labels and not corpus.is_multi_label:
        raise HttpError(400, "labels: this corpus has one label a row, so give `label`.")


def _label_set(names: list[str] | None) -> LabelSet | None:
    return None if names is None else label_set(names)


@router.post("corpora/{corpus_id}/rows", response={201: AddedRows})
def add_rows(request: SignedInRequest, corpus_id: Id, body: RowsIn) -> Status:
    """All are added, duplicates too, or none is."""
    corpus = access.load(request, Corpus, corpus_id, Role.EDITOR)
    check_limits([row.text for row in body.rows])
    for row in body.rows:
        _require_right_field(corpus, has_label=bool(row.label), has_labels=row.labels is not None)
    new_rows = [(row, Row(**row.model_dump(exclude={"label", "labels"}))) for row in body.rows]
    if corpus.is_multi_label:
        with_sets = [(_label_set(given.labels), row) for given, row in new_rows]
        added = multi_label_rows.add_rows(corpus, with_sets, user=request.user)
    else:
        added = rows.add_rows(corpus, [(given.label, row) for given, row in new_rows], user=request.user)
    return Status(201, {"ids": [row.pk for row in added]})


@router.get("corpora/{corpus_id}/rows/{row_id}", response=RowOut, exclude_unset=True)
def get_row(request: SignedInRequest, corpus_id: Id, row_id: Id) -> Row:
    return access.shown_row(request, access.load(request, Corpus, corpus_id), row_id)


@router.patch("corpora/{corpus_id}/rows/{row_id}", response=RowOut, exclude_unset=True)
def change_row(request: SignedInRequest, corpus_id: Id, row_id: Id, body: RowChange) -> Row:
    row = access.shown_row(request, access.load(request, Corpus, corpus_id, Role.EDITOR), row_id)
    second_opinions.require_not_hidden(row)
    has_labels = "labels" in body.model_fields_set  # Null is a value of it.
    _require_right_field(row.corpus, has_label=body.label is not None, has_labels=has_labels)
    for name, value in body.model_dump(exclude_none=True, exclude={"label", "labels"}).items():
        setattr(row, name, value)
    check_limits([row.text])
    with transaction.atomic():
        if body.label is not None:
            row.label = labels.named(row.corpus, body.label)
        if has_labels:
            row.label = label_sets.named(row.corpus, _label_set(body.labels))
        rows.save_row(row, user=request.user)
    return row


@router.delete("corpora/{corpus_id}/rows/{row_id}", response={204: None})
def delete_row(request: SignedInRequest, corpus_id: Id, row_id: Id) -> None:
    corpus = access.load(request, Corpus, corpus_id, Role.EDITOR)
    rows.delete(corpus, corpus.rows.filter(pk=access.row(corpus, row_id).pk), user=request.user)
