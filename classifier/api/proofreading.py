from datetime import datetime
from typing import Annotated, Any

import msgspec
from django.db.models import QuerySet
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from ninja import Field, File, Form, Query, Router, Schema, Status, UploadedFile
from ninja.pagination import paginate
from pydantic import StrictBool, StrictStr, StringConstraints

from classifier.api.classify import check_limits
from classifier.api.common import Body, ById, Id, Name, Search, Token, json_items, no_token
from classifier.api.jobs import JobOut
from classifier.common.chunking import chunks
from classifier.engine.proofreading.marks import FlagKind, Strictness
from classifier.engine.proofreading.reading import renderings_of
from classifier.formats.compositions import ClassOptions
from classifier.forms.fields import upload_source
from classifier.models import Assignment, Role
from classifier.requests import access
from classifier.requests.access import SignedInRequest
from classifier.responses.downloads import reply_of_any_size
from classifier.responses.hand_back import assignment_download
from classifier.services.proofreading import assignments
from classifier.workflows.marking.built_in_proofreader import built_in_proofreader
from classifier.workflows.marking.marked_compositions import commonest_slips
from classifier.workflows.marking.notes import MAX_REMARK_LENGTH, Change

_PART_CHARACTERS = 50_000
_CHARACTERS_PER_SECOND = 100_000

router = Router()


class ProofreadIn(Body):
    texts: list[StrictStr] = Field(fail_fast=True, examples=[["余觉得此言甚善。"]])
    strictness: Strictness = "normal"
    allowed: list[Name] = Field([], max_length=10_000, fail_fast=True, description="Words not to mark.")


class Match(Schema):
    word: str
    count: int = Field(description="How often translators rendered it so. 0 for a model-written suggestion.")
    phrases: list[str]


class Flag(Schema):
    start: int
    end: int
    text: str
    kind: FlagKind
    probability: float
    strictness: Strictness = Field(description="The most lenient at which it is shown.")
    suggestions: list[str] = Field(description='An empty one means "delete it".')
    matches: list[Match]
    cause: str = Field(description="A lasting name for the explanation, such as `plural` or `modern_thing`.")
    explanation: str = Field(description="Why it is marked, in English.")


class Proofreading(Schema):
    flags: list[Flag]
    characters: int
    share: float | None
    reason: str | None


class Proofreadings(Schema):
    results: list[Proofreading]


class Rendering(Schema):
    word: str
    count: int


class Renderings(Schema):
    word: str
    total: int
    renderings: list[Rendering]


@router.post("proofread", response=Proofreadings, auth=[Token(), no_token])
def proofread(request: HttpRequest, body: ProofreadIn) -> HttpResponseBase:
    """Find the slips and 白话 clauses of each 文言 text. Offsets count code points, and exclude the end."""
    check_limits(body.texts)
    access.expect_cost(request, sum(map(len, body.texts)) / _CHARACTERS_PER_SECOND)

    def write(out: Any) -> None:
        out.write(b'{"results":[')
        for number, texts in enumerate(chunks(body.texts, str, characters=_PART_CHARACTERS)):
            if number > 0:
                out.write(b",")
            results = built_in_proofreader().proofread(texts, body.strictness, tuple(body.allowed))
            out.write(json_items(results))
        out.write(b"]}")

    return reply_of_any_size(write, "application/json")


@router.get("renderings", response=Renderings, auth=[Token(), no_token])
def renderings(request: HttpRequest, word: Query[Search]) -> Any:
    """Return how translators rendered a 文言 word, commonest first."""
    return renderings_of(word, built_in_proofreader().lexicon)


class NoteOut(Schema):
    start: int
    end: int
    dismissed: bool
    remark: str


class NoteChange(Body):
    start: Id
    end: Id = Field(description="0, with a start of 0, for the whole composition.")
    dismissed: StrictBool | None = None
    remark: Annotated[str, StringConstraints(max_length=MAX_REMARK_LENGTH, pattern=r"^[^\x00]*$")] | None = (
        None
    )


class CompositionOut(Proofreading):
    id: int
    name: str
    text: str
    notes: list[NoteOut]


class Slip(Schema):
    word: str
    pupils: int
    times: int
    suggestions: list[str]


class AssignmentEntry(Schema):
    id: int
    project_id: int
    name: str
    strictness: Strictness
    created: datetime


class AssignmentOut(AssignmentEntry):
    notices: list[str]
    compositions: list[CompositionOut]
    slips: list[Slip]


class AssignmentChange(Body):
    name: Name | None = None
    strictness: Strictness | None = None


class ClassReading(Schema):
    encoding: Name | None = None
    text_column: Name | None = None
    name_column: Name | None = None


def _hand_in(
    request: SignedInRequest, assignment: Assignment, files: list[Any], reading: ClassReading
) -> Status:
    sources = [upload_source(file) for file in files]
    options = ClassOptions(**reading.model_dump())
    return Status(202, assignments.hand_in(assignment, user=request.user, sources=sources, options=options))


@router.get("projects/{project_id}/assignments", response=list[AssignmentEntry])
@paginate(ById)
def list_assignments(request: SignedInRequest, project_id: Id) -> QuerySet[Assignment]:
    return access.project(request, project_id).assignments.all()


@router.post("projects/{project_id}/assignments", response={202: JobOut})
def create_assignment(
    request: SignedInRequest,
    project_id: Id,
    name: Form[Name],
    files: File[list[UploadedFile]],
    reading: Form[ClassReading],
) -> Status:
    """Proofread a class's compositions. The job has the new assignment's id."""
    project = access.project(request, project_id, Role.EDITOR)
    return _hand_in(request, Assignment(project=project, author=request.user, name=name), files, reading)


@router.post("assignments/{assignment_id}/compositions", response={202: JobOut})
def add_compositions(
    request: SignedInRequest, assignment_id: Id, files: File[list[UploadedFile]], reading: Form[ClassReading]
) -> Status:
    return _hand_in(request, access.load(request, Assignment, assignment_id, Role.EDITOR), files, reading)


@router.get("assignments/{assignment_id}", response=AssignmentOut)
def get_assignment(request: SignedInRequest, assignment_id: Id) -> dict[str, Any]:
    """Return the marked compositions. Dismissed marks and allowed words are not among the flags."""
    assignment = access.load(request, Assignment, assignment_id)
    compositions = assignments.marked(assignment)
    return vars(assignment) | {
        "notices": list(map(str, assignments.notices_of(assignment))),
        "compositions": [
            {
                "id": marked.key,
                "notes": marked.notes,
                **vars(marked.composition),
                **msgspec.structs.asdict(marked.result),
            }
            for marked in compositions
        ],
        "slips": [slip._asdict() for slip in commonest_slips(compositions)],
    }


@router.patch("assignments/{assignment_id}", response=AssignmentEntry)
def change_assignment(request: SignedInRequest, assignment_id: Id, body: AssignmentChange) -> Assignment:
    assignment = access.load(request, Assignment, assignment_id, Role.EDITOR)
    assignments.update(assignment, user=request.user, **body.model_dump(exclude_none=True))
    return access.load(request, Assignment, assignment_id)


@router.delete("assignments/{assignment_id}", response={204: None})
def delete_assignment(request: SignedInRequest, assignment_id: Id) -> None:
    assignment = access.load(request, Assignment, assignment_id, Role.EDITOR)
    assignments.delete_assignment(assignment, user=request.user)


@router.post("assignments/{assignment_id}/compositions/{composition_id}/notes", response={204: None})
def change_note(request: SignedInRequest, assignment_id: Id, composition_id: Id, body: NoteChange) -> None:
    """Dismiss or restore the mark at a place, or set the remark there."""
    assignment = access.load(request, Assignment, assignment_id, Role.EDITOR)
    composition = access.composition(assignment, composition_id)
    assignments.change_notes(composition, user=request.user, changes=[Change(**body.model_dump())])


_ZIP = {"responses": {200: {"description": "OK", "content": {"application/zip": {}}}}}


@router.get("assignments/{assignment_id}/file", openapi_extra=_ZIP)
def download_assignment(request: SignedInRequest, assignment_id: Id) -> HttpResponseBase:
    """Return a zip of Word files with comments, and the table. Accept-Language chooses their language."""
    return assignment_download(request, access.load(request, Assignment, assignment_id), "zip")
