from datetime import datetime

from django.db.models import QuerySet
from ninja import Field, Router, Schema
from ninja.pagination import paginate

from classifier.api.common import ById, Id
from classifier.common.messages import Message
from classifier.models import Job, Role
from classifier.requests import access
from classifier.requests.access import SignedInRequest
from classifier.services.job_kinds import kind_of
from classifier.services.jobs import jobs, turns

router = Router()


class JobOut(Schema):
    id: int
    project_id: int
    kind: str
    title: str
    status: Job.Status
    progress: float
    waiting_for: str | None = Field(description="What a queued job is behind, in words.")
    error: str | None
    created: datetime
    model_id: int | None = Field(description="What a training made.")
    report_id: int | None
    assignment_id: int | None
    study_id: int | None
    successor_id: int | None = Field(description="The job that this one started.")

    @staticmethod
    def resolve_waiting_for(job: Job) -> str | None:
        reason = turns.waiting_for(job)
        return str(reason) if reason else None

    @staticmethod
    def resolve_error(job: Job) -> str | None:
        return str(Message.from_json(job.error)) if job.error else None


@router.get("projects/{project_id}/jobs", response=list[JobOut])
@paginate(ById)
def list_jobs(request: SignedInRequest, project_id: Id) -> QuerySet[Job]:
    return access.project(request, project_id).jobs.all()


@router.get("jobs/{job_id}", response=JobOut)
def get_job(request: SignedInRequest, job_id: Id) -> Job:
    return access.load(request, Job, job_id)


@router.post("jobs/{job_id}/cancel", response=JobOut)
def cancel_job(request: SignedInRequest, job_id: Id) -> Job:
    jobs.cancel(access.load(request, Job, job_id, Role.EDITOR))
    return access.load(request, Job, job_id)


@router.post("jobs/{job_id}/retry", response=JobOut)
def retry_job(request: SignedInRequest, job_id: Id) -> Job:
    job = access.load(request, Job, job_id, Role.EDITOR)
    jobs.retry(job, kind_of(job))
    return access.load(request, Job, job_id)
