"""Which job goes next. Projects take turns: the one that was served longest ago goes first."""

from collections import defaultdict
from datetime import UTC, datetime
from itertools import zip_longest

from django.db.models import Max, QuerySet

from classifier.common.messages import Message, SiteMessage
from classifier.models import Job

_NEVER = datetime.min.replace(tzinfo=UTC)


def in_turn(jobs: QuerySet[Job]) -> list[int]:
    """Return the queued jobs' ids in their order. Each project's first comes before any project's second."""
    queued = jobs.filter(status=Job.Status.QUEUED).order_by("pk")
    queues = defaultdict(list)
    for job_id, project_id in queued.values_list("pk", "project_id"):
        queues[project_id].append(job_id)
    begun = Job.objects.filter(project__in=list(queues), attempt__gt=0).exclude(status=Job.Status.QUEUED)
    last_served = dict(begun.order_by().values_list("project").annotate(Max("touched")))
    project_ids = sorted(queues, key=lambda project_id: last_served.get(project_id, _NEVER))
    rounds = zip_longest(*(queues[project_id] for project_id in project_ids))
    return [job_id for job_ids in rounds for job_id in job_ids if job_id is not None]


def waiting_for(job: Job) -> Message | None:
    """Say what a queued job waits for. Of another project's work, it tells only how much there is."""
    if job.status != Job.Status.QUEUED:
        return None
    running = Job.objects.filter(status=Job.Status.RUNNING)
    jobs_ahead = running.count()
    queue = in_turn(Job.objects.all())
    if job.pk in queue:  # A worker may just have taken it.
        jobs_ahead += queue.index(job.pk)
    if same_project_job := running.filter(project=job.project_id).last():
        return Message(SiteMessage.WAITS_FOR_OWN_JOB, title=same_project_job.title, count=jobs_ahead)
    if running.exists():
        return Message(SiteMessage.WAITS_FOR_OTHER_PROJECT, count=jobs_ahead)
    return None
