"""What a feature declares to have work done in the background. services/job_kinds.py lists them all."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from django.db.models import QuerySet

from classifier.models import Job
from classifier.services.jobs.runner import Run
from classifier.services.jobs.shards import ShardLease


class Page(Protocol):
    def get_absolute_url(self) -> str: ...


@dataclass(frozen=True)
class JobKind:
    name: str  # stored with each job, and shown by the API
    title: str  # marked with gettext_noop
    run: Callable[[Run], None]
    # What it made or works on. Someone who opens the job goes on to its page.
    result: Callable[[Job], Page | None]
    # That page shows the job's progress and errors itself, so they go there before the job is done too.
    is_shown_by_result: bool = False
    # Whether a later job has made it wrong to retry this one.
    is_superseded: Callable[[Job], bool] = lambda job: False
    # The form that started it, filled in as it was, for changing what made it fail.
    form_address: Callable[[Job], str] = lambda job: ""
    # Run every minute, to remove what killed attempts left behind.
    clean_up: Callable[[], None] = lambda: None
    # What an idle worker does with its shards, if it has any.
    assist: Callable[[ShardLease], None] = lambda lease: None

    def destination(self, job: Job) -> Page | None:
        """Return where someone who opens the job is sent, or None to show them the job's own page."""
        if self.is_shown_by_result or job.status == Job.Status.DONE:
            return self.result(job)
        return None

    def latest(self, jobs: QuerySet[Job]) -> Job | None:
        return jobs.filter(kind=self.name).first()

    def active(self, jobs: QuerySet[Job]) -> QuerySet[Job]:
        return jobs.filter(kind=self.name, status__in=Job.ACTIVE)
