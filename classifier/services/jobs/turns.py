"""Which job goes next. Projects take turns: the one that was served longest ago goes first."""

from collections import defaultdict
from datetime import UTC, datetime
from itertools import zip_longest
from typing import NamedTuple

from django.db.models import Max, QuerySet

from classifier.common.messages import Message, SiteMessage
from classifier.models import Job

_NEVER = datetime.min.replace(tzinfo=UTC)


class Turn(NamedTuple):
    job_id: int
    project_id: int


def in_turn(jobs: QuerySet[Job]) -> list[Turn]:
    """Those that are queued. Each project's first comes before any project's second."""
    queues = defaultdict(list)
    for row in jobs.filter(status=Job.Status.QUEUED).order_by("pk").values_list("pk", "project_id"):
        queues[row[1]].append(Turn(*row))
    begun = Job.objects.filter(project__in=list(queues), attempt__gt=0).exclude(status=Job.Status.QUEUED)
    served = dict(begun.order_by().values_list("project").annotate(Max("touched")))
    projects = sorted(queues, key=lambda project: served.get(project, _NEVER))
    return [turn for turns in zip_longest(*(queues[each] for each in projects)) for turn in turns if turn]


def waiting_for(job: Job) -> Message | None:
    """What a queued job is behind. It tells nothing of another project's work but how much there is."""
    if job.status != Job.Status.QUEUED:
        return None
    order = [turn.job_id for turn in in_turn(Job.objects.all())]
    running = Job.objects.filter(status=Job.Status.RUNNING)
    ahead = running.count() + (order.index(job.pk) if job.pk in order else 0)
    if own := running.filter(project=job.project_id).last():
        return Message(SiteMessage.WAITS_FOR_OWN_JOB, title=own.title, count=ahead)
    if running.exists():
        return Message(SiteMessage.WAITS_FOR_OTHER_PROJECT, count=ahead)
    return None
