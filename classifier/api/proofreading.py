from datetime import datetime
from typing import Annotated, Any, Literal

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
from classifier.services.proofreading import assignments, edits, everywhere
from classifier.workflows.marking.built_in_proofreader import built_in_proofreader
from classifier.workflows.marking.marked_compositions import CHARACTERS_PER_SECOND, commonest_slips
from classifier.workflows.marking.notes import MAX_REMARK_LENGTH, MAX_SUGGESTION_LENGTH, NoteKind

_PART_CHARACTERS = 50_000
_NO_NUL = r"^[^\x00]*$"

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
    access.expect_cost(request, sum(map(len, body.texts)) / CHARACTERS_PER_SECOND)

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
    kind: NoteKind
    suggestion: str | None


class NoteChange(Body):
    start: Id
    end: Id = Field(description="0, with a start of 0, for the whole composition.")
    dismissed: StrictBool | None = None
    remark: Annotated[str, StringConstraints(max_length=MAX_REMARK_LENGTH, pattern=_NO_NUL)] | None = None
    kind: NoteKind | None = Field(None, description="Makes it your own mark. An empty one takes that back.")
    suggestion: (
        Annotated[str, StringConstraints(max_length=MAX_SUGGESTION_LENGTH, pattern=_NO_NUL)] | None
    ) = Field(
        None,
        description='The one that the pupil sees. An empty one means "delete it", and null takes yours back.',
    )
    everywhere: Literal["mark", "allow"] | None = Field(
        None,
        description="Mark the same words in this class and later ones, or add them to the allowed words.",
    )


class RuleOut(Schema):
    word: str
    kind: FlagKind
    suggestion: str | None
    remark: str


class CompositionOut(Proofreading):
    id: int
    name: str
    text: str
    notes: list[NoteOut]
    slips: dict[FlagKind, int] = Field(description="How many there are of each kind that it has.")
    slip_rate: float | None = Field(description="Slips per hundred characters.")


class Slip(Schema):
    word: str
    pupils: int
    times: int
    suggestions: list[str]
    kind: FlagKind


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
    rules: list[RuleOut] = Field(description="The words that are marked everywhere.")


class AssignmentChange(Body):
    name: Name | None = None
    strictness: Strictness | None = None
    remove_rule: Name | None = Field(None, description="A word that is no longer to be marked everywhere.")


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
    """Return the marked compositions. The flags include the teacher's marks, but no dismissed ones."""
    assignment = access.load(request, Assignment, assignment_id)
    compositions = assignments.marked(assignment)
    return vars(assignment) | {
        "notices": list(map(str, assignments.notices_of(assignment))),
        "compositions": [
            {
                "id": marked.key,
                "notes": marked.notes,
                "slips": dict(marked.slips),
                "slip_rate": marked.slip_rate(),
                **vars(marked.composition),
                **msgspec.structs.asdict(marked.result),
            }
            for marked in compositions
        ],
        "slips": [slip._asdict() for slip in commonest_slips(compositions)],
        "rules": [rule._asdict() for rule in everywhere.rules_for(assignment)],
    }


@router.patch("assignments/{assignment_id}", response=AssignmentEntry)
def change_assignment(request: SignedInRequest, assignment_id: Id, body: AssignmentChange) -> Assignment:
    assignment = access.load(request, Assignment, assignment_id, Role.EDITOR)
    fields = body.model_dump(exclude_none=True, exclude={"remove_rule"})
    assignments.update(assignment, user=request.user, **fields)
    if body.remove_rule:
        everywhere.remove_rule(assignment.project, word=body.remove_rule)
    return access.load(request, Assignment, assignment_id)


@router.delete("assignments/{assignment_id}", response={204: None})
def delete_assignment(request: SignedInRequest, assignment_id: Id) -> None:
    assignment = access.load(request, Assignment, assignment_id, Role.EDITOR)
    assignments.delete_assignment(assignment, user=request.user)


@router.post("assignments/{assignment_id}/compositions/{composition_id}/notes", response={204: None})
def change_note(request: SignedInRequest, assignment_id: Id, composition_id: Id, body: NoteChange) -> None:
    """Mark a place, dismiss or restore its mark, or set its suggestion or remark."""
    assignment = access.load(request, Assignment, assignment_id, Role.EDITOR)
    composition = access.composition(assignment, composition_id)
    fields = body.model_dump(exclude_none=True) | body.model_dump(include={"suggestion"}, exclude_unset=True)
    edits.save(composition, user=request.user, edits=[edits.Edit(**fields)])


_ZIP = {"responses": {200: {"description": "OK", "content": {"application/zip": {}}}}}


@router.get("assignments/{assignment_id}/file", openapi_extra=_ZIP)
def download_assignment(request: SignedInRequest, assignment_id: Id) -> HttpResponseBase:
    """Return a zip of Word files with comments, and the table. Accept-Language chooses their language."""
    return assignment_download(request, access.load(request, Assignment, assignment_id), "zip")
