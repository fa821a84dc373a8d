from typing import Annotated, Literal

from django.db.models import QuerySet
from ninja import Field, Router, Schema, Status
from ninja.pagination import paginate

from classifier.api.common import ById, Id, Named, Text
from classifier.models import Role, WordList
from classifier.requests import access
from classifier.requests.access import SignedInRequest
from classifier.services.corpora import word_lists

router = Router()
Kind = Literal["stopwords", "keywords", "allowed", "seed_words"]
LabelAndWord = Annotated[list[Text], Field(min_length=2, max_length=2)]


class WordListIn(Named):
    kind: Kind
    words: list[Text | LabelAndWord] = Field(
        fail_fast=True, description="Each seed word is a pair of its label and the word."
    )


class WordListChange(WordListIn):
    version: int = Field(ge=1, le=2**30, description="The version that you read.")


class WordListEntry(Schema):
    id: int
    project_id: int
    name: str
    kind: Kind
    version: int


class WordListOut(WordListEntry):
    words: list[str | list[str]]


@router.get("projects/{project_id}/lists", response=list[WordListEntry])
@paginate(ById)
def list_word_lists(request: SignedInRequest, project_id: Id) -> QuerySet[WordList]:
    return access.project(request, project_id).word_lists.defer("words")


@router.post("projects/{project_id}/lists", response={201: WordListOut})
def create_word_list(request: SignedInRequest, project_id: Id, body: WordListIn) -> Status:
    project = access.project(request, project_id, Role.EDITOR)
    return Status(201, word_lists.create_list(project, user=request.user, **body.model_dump()))


@router.get("lists/{list_id}", response=WordListOut)
def get_word_list(request: SignedInRequest, list_id: Id) -> WordList:
    return access.load(request, WordList, list_id)


@router.put("lists/{list_id}", response=WordListOut)
def replace_word_list(request: SignedInRequest, list_id: Id, body: WordListChange) -> WordList:
    word_list = access.load(request, WordList, list_id, Role.EDITOR)
    word_lists.update_list(word_list, user=request.user, **body.model_dump())
    return access.load(request, WordList, list_id)


@router.delete("lists/{list_id}", response={204: None})
def delete_word_list(request: SignedInRequest, list_id: Id) -> None:
    word_lists.delete_list(access.load(request, WordList, list_id, Role.EDITOR), user=request.user)
