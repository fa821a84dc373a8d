"""Submitting, cancelling and retrying jobs."""

from functools import partial

import msgspec
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Model, QuerySet
from django.utils import timezone
from django.utils.text import Truncator

from classifier.common.errors import InputError
from classifier.common.messages import SiteMessage
from classifier.models import Job, Project
from classifier.models.jobs import TITLE_LENGTH
from classifier.services.jobs.kind import JobKind
from classifier.services.jobs.workers import send

# A job that costs no more than this may run in a side lane: see lanes.py.
_MAX_SMALL_COST = 3_000_000


def submit(
    project: Project,
    *,
    user: User | None,
    kind: JobKind,
    title: str,
    cost: float,
    arguments: msgspec.Struct | None = None,
    **about: Model,
) -> Job:
    """Queue a job, and wake a worker once the transaction commits.

    `cost` is roughly how many characters could be counted in the time that the job takes. `about` names what
    it works on, by the Job's foreign keys.
    """
    job = project.jobs.create(
        author=user,
        kind=kind.name,
        title=Truncator(title).chars(TITLE_LENGTH),
        arguments=msgspec.to_builtins(arguments or {}),
        touched=timezone.now(),
        is_small=cost <= _MAX_SMALL_COST,
        **about,
    )
    transaction.on_commit(partial(send, job.pk))
    return job


def cancel(job: Job) -> None:
    """Cancel the job. If it is running, it stops at its next checkpoint, and nothing that it did is kept."""
    cancel_all(Job.objects.filter(pk=job.pk))


def cancel_all(affected: QuerySet[Job]) -> None:
    """Cancel the active jobs. Do so before deleting their data, as a worker locks its job before writing."""
    affected.filter(status__in=Job.ACTIVE).update(status=Job.Status.CANCELLED)


@transaction.atomic
def retry(job: Job, kind: JobKind) -> None:
    """Queue a failed or cancelled job again. Any other job is left as it is."""
    if kind.is_superseded(job):
        raise InputError(SiteMessage.JOB_REPLACED)
    stopped = Job.objects.filter(pk=job.pk, status__in=[Job.Status.FAILED, Job.Status.CANCELLED])
    if stopped.update(
        status=Job.Status.QUEUED, error=None, interruptions=0, stage="", progress=0, touched=timezone.now()
    ):
        transaction.on_commit(partial(send, job.pk))
