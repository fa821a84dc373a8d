from typing import Any

import msgspec
from django.db.models import QuerySet
from ninja import Field, Router, Schema
from ninja.pagination import paginate

from classifier.api.common import Body, ById, Id, Label
from classifier.models import BatchFile, Role, SampledRow
from classifier.requests import access
from classifier.requests.access import SignedInRequest
from classifier.services.batch import sample_checks

router = Router()


class FileOut(Schema):
    id: int
    name: str


class SampledRowOut(Schema):
    id: int
    text: str
    columns: dict[str, str]
    answer: str | None
    labeller: str


class CheckIn(Body):
    label: Label | None = Field(description="A class, “–” for none of them, empty to skip, or null to undo.")


def _sampled_file(request: SignedInRequest, file_id: int, role: Role = Role.VIEWER) -> BatchFile:
    file = access.load(request, BatchFile, file_id, role)
    sample_checks.require_single_label(file)
    return file


@router.get("projects/{project_id}/files", response=list[FileOut])
@paginate(ById)
def list_files(request: SignedInRequest, project_id: Id) -> QuerySet[BatchFile]:
    """Lists the files under Classify files."""
    return access.project(request, project_id).batch_files.only("name", "project")


@router.get("files/{file_id}/sample", response=list[SampledRowOut])
@paginate(ById)
def list_sample(request: SignedInRequest, file_id: Id, kept: bool = False) -> QuerySet[SampledRow]:
    """Check them in this order: answers after an open row do not count yet."""
    return sample_checks.with_answers(_sampled_file(request, file_id)).filter(of_kept=kept)


@router.put("files/{file_id}/sample/{sampled_id}", response={204: None})
def check_row(request: SignedInRequest, file_id: Id, sampled_id: Id, body: CheckIn) -> None:
    file = _sampled_file(request, file_id, Role.EDITOR)
    sample_checks.set_answer(file, user=request.user, row_id=sampled_id, class_name=body.label)


@router.get("files/{file_id}/estimates", response=dict[str, Any])
def get_estimates(request: SignedInRequest, file_id: Id) -> dict[str, Any]:
    return msgspec.to_builtins(sample_checks.checked(_sampled_file(request, file_id)))
