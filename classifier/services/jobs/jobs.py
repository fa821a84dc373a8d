"""Submitting, cancelling and retrying jobs, and knowing whether anyone is there to run them."""

import logging
from datetime import timedelta
from functools import partial

import msgspec
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Model, QuerySet
from django.utils import timezone
from django.utils.text import Truncator

from classifier.errors import InputError, gettext_noop
from classifier.models import Job, Project, Worker
from classifier.models.jobs import TITLE_LENGTH

RUN_TASK, HELP_TASK = "wenbai.run_job", "wenbai.help_with_job"
_SMALL = 3_000_000
# Workers show life every three seconds, and pages ask every second: a dead worker is reported within 15.
WORKER_SILENCE = timedelta(seconds=12)

logger = logging.getLogger(__name__)


def submit(
    project: Project,
    *,
    user: User | None,
    kind: Job.Kind,
    title: str,
    size: int,
    arguments: msgspec.Struct | None = None,
    **about: Model,
) -> Job:
    """`size` is roughly how many bytes or characters it has to read."""
    stored = msgspec.to_builtins(arguments or {})
    job = project.jobs.create(
        author=user,
        kind=kind,
        title=Truncator(title).chars(TITLE_LENGTH),
        arguments=stored,
        touched=timezone.now(),
        is_small=size <= _SMALL,
        **about,
    )
    transaction.on_commit(partial(send, job.pk))
    return job


def send(job_id: int, task: str = RUN_TASK) -> None:
    # Celery is slow to import, and most commands never need it.
    from nbsite.celery import app

    try:
        app.send_task(task, args=[job_id], retry=False)
    except Exception as error:
        logger.warning(
            "Job %s could not be sent (%s). A worker will find it and send it again.", job_id, error
        )


def cancel(job: Job) -> None:
    """A running job stops when it next reports its progress, and nothing that it did is kept."""
    cancel_all(Job.objects.filter(pk=job.pk))


def cancel_all(affected: QuerySet[Job]) -> None:
    """Call it before deleting their rows: a worker locks its job first, so the other order deadlocks."""
    affected.filter(status__in=Job.ACTIVE).update(status=Job.Status.CANCELLED)


@transaction.atomic
def retry(job: Job) -> None:
    about = job.batch or job.file
    if about and about.jobs.filter(pk__gt=job.pk).exists():
        raise InputError(gettext_noop("A later job has taken this one's place, so it cannot be run again."))
    stopped = Job.objects.filter(pk=job.pk, status__in=[Job.Status.FAILED, Job.Status.CANCELLED])
    if stopped.update(
        status=Job.Status.QUEUED, error=None, interruptions=0, stage="", progress=0, touched=timezone.now()
    ):
        transaction.on_commit(partial(send, job.pk))


def workers_alive() -> int:
    return Worker.objects.filter(seen__gt=timezone.now() - WORKER_SILENCE).count()


def worker_is_alive() -> bool:
    return workers_alive() > 0
