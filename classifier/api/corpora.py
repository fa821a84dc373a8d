from typing import Annotated, Literal, Self

from django.db import transaction
from django.db.models import QuerySet
from ninja import Field, Router, Schema, Status
from ninja.errors import HttpError
from ninja.pagination import paginate
from pydantic import AfterValidator, model_validator

from classifier.api.classify import check_limits
from classifier.api.common import Body, ById, Id, Label, Name, Named, Search, Text
from classifier.formats.tables.kept_columns import MAX_KEPT_COLUMNS, MAX_NAME_LENGTH, OWN_NAMES
from classifier.models import Corpus, Role, Row
from classifier.requests import access
from classifier.requests.access import SignedInRequest
from classifier.services.corpora import corpora, kept_columns, labels, rows
from classifier.services.corpora.row_counts import LabelCount, RowTotals
from classifier.services.labelling import second_opinions

router = Router()
SplitName = Literal["train", "test"]
StoredSplit = Literal["train", "test", "model"]
SomeText = Annotated[Text, Field(min_length=1)]
_PICKED = (
    "Whether it was labelled because a model doubted it or a search found it. It then measures no model."
)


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


class CorpusOut(Schema):
    id: int
    project_id: int
    name: str
    labels: list[LabelOut]
    columns: list[str] = Field(description="The names of its rows' kept columns.")

    @staticmethod
    def resolve_columns(corpus: Corpus) -> list[str]:
        return kept_columns.names_of(corpus)

    @staticmethod
    def resolve_labels(corpus: Corpus) -> list[LabelCount]:
        return RowTotals(corpus).labels


class RowIn(Body):
    text: SomeText
    label: Label = ""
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
        if self.split == "model" and not self.label:
            raise ValueError("a model-labelled row needs a label")
        return self


class RowsIn(Body):
    rows: list[RowIn] = Field(min_length=1, fail_fast=True)


class RowChange(Body):
    version: Id = Field(
        description="The version that you read. If the row has changed since, the answer is 409."
    )
    text: SomeText | None = None
    label: Label | None = None
    split: SplitName | None = None
    title: Text | None = None
    source: Text | None = None
    columns: Columns | None = None


class RowOut(Schema):
    id: int
    version: int
    text: str
    label: str
    split: StoredSplit
    labeller: str | None = Field(description="The user or model that gave the label, if it was not imported.")
    was_picked: bool = Field(description=_PICKED)
    is_label_hidden: bool = Field(description="You hold it for a second opinion, so `label` is left empty.")
    title: str
    source: str
    columns: dict[str, str]

    @staticmethod
    def resolve_label(row: Row) -> str:
        return "" if row.is_label_hidden else row.label_name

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
def create_corpus(request: SignedInRequest, project_id: Id, body: Named) -> Status:
    project = access.project(request, project_id, Role.EDITOR)
    return Status(201, corpora.create_corpus(project, user=request.user, name=body.name))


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


@router.get("corpora/{corpus_id}/rows", response=list[RowOut])
@paginate(ById)
def list_rows(
    request: SignedInRequest,
    corpus_id: Id,
    label: Label | None = None,
    split: StoredSplit | None = None,
    q: Search = "",
    column: Search = "",
    value: Search = "",
) -> QuerySet[Row]:
    """With `column`, the rows whose kept column of that name equals `value`."""
    corpus = access.load(request, Corpus, corpus_id)
    if value and not column:
        raise HttpError(400, "value: name the column too.")
    hidden = second_opinions.hidden_rows(corpus, request.user)
    found = rows.matching(corpus, label=label, split=split or "", query=q, column=column, value=value)
    found = found.prefetch_related("label")
    return second_opinions.marking_hidden(found, hidden) if label is None else found.exclude(pk__in=hidden)


@router.post("corpora/{corpus_id}/rows", response={201: AddedRows})
def add_rows(request: SignedInRequest, corpus_id: Id, body: RowsIn) -> Status:
    """All are added, duplicates too, or none is."""
    corpus = access.load(request, Corpus, corpus_id, Role.EDITOR)
    check_limits([row.text for row in body.rows])
    named_rows = [(row.label, Row(**row.model_dump(exclude={"label"}))) for row in body.rows]
    added = rows.add_rows(corpus, named_rows, user=request.user)
    return Status(201, {"ids": [row.pk for row in added]})


@router.get("corpora/{corpus_id}/rows/{row_id}", response=RowOut)
def get_row(request: SignedInRequest, corpus_id: Id, row_id: Id) -> Row:
    return access.shown_row(request, access.load(request, Corpus, corpus_id), row_id)


@router.patch("corpora/{corpus_id}/rows/{row_id}", response=RowOut)
def change_row(request: SignedInRequest, corpus_id: Id, row_id: Id, body: RowChange) -> Row:
    row = access.shown_row(request, access.load(request, Corpus, corpus_id, Role.EDITOR), row_id)
    second_opinions.require_not_hidden(row)
    for name, value in body.model_dump(exclude_none=True, exclude={"label"}).items():
        setattr(row, name, value)
    check_limits([row.text])
    with transaction.atomic():
        if body.label is not None:
            row.label = labels.named(row.corpus, body.label)
        rows.save_row(row, user=request.user)
    return row


@router.delete("corpora/{corpus_id}/rows/{row_id}", response={204: None})
def delete_row(request: SignedInRequest, corpus_id: Id, row_id: Id) -> None:
    corpus = access.load(request, Corpus, corpus_id, Role.EDITOR)
    rows.delete(corpus, corpus.rows.filter(pk=access.row(corpus, row_id).pk), user=request.user)
