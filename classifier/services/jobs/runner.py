"""A worker's side of a job: claim it, report progress, and finish it exactly once."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import timedelta
from functools import partial

from django.db import Error, connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from classifier.common.errors import InputError
from classifier.common.messages import Message, SiteMessage
from classifier.engine.progress import within
from classifier.models import Job
from classifier.services.db import outages
from classifier.services.jobs.workers import this_worker

# A job that has been queued for this long is sent again, in case the broker lost its message.
UNDELIVERED_AFTER = timedelta(seconds=10)
_SECONDS_BETWEEN_REPORTS = 0.5
_UNEXPECTED = Message(SiteMessage.UNEXPECTED)
_NO_MEMORY = Message(SiteMessage.NO_MEMORY)

logger = logging.getLogger(__name__)


class StoppedError(Exception):
    """The job was cancelled, deleted or given to another worker."""


class Progress:
    """A progress bar that nobody sees, for work that is done outside a job."""

    def report(self, stage: Job.Stage, share: float) -> None:
        pass

    def finishing(self) -> AbstractContextManager[None]:
        return transaction.atomic()

    def between(self, stage: Job.Stage, start: float, end: float) -> Callable[[float], None]:
        """Return a function that takes the share done of a step, and fills the bar from start to end."""
        return within(partial(self.report, stage), start, end)

    def counter(self, stage: Job.Stage, total: int, start: float = 0, end: float = 1) -> Callable[..., None]:
        """Return a function that counts items, and fills the bar from start to end as they reach `total`.

        If the total is unknown, give 0. The bar then stays at its start.
        """
        on_progress = self.between(stage, start, end)
        done = 0
        next_report_at = 0.0

        def count(items: int = 1) -> None:
            nonlocal done, next_report_at
            done += items
            if time.monotonic() >= next_report_at:
                on_progress(min(done / total, 1) if total else 0)
                next_report_at = time.monotonic() + _SECONDS_BETWEEN_REPORTS

        return count


class Run(Progress):
    """One attempt at a job. Every write checks that the job is still this attempt's."""

    def __init__(self, job: Job) -> None:
        self.job = job

    @property
    def claimed_job(self) -> QuerySet[Job]:
        """Return a query that finds the job only while this attempt is the one that runs it."""
        return Job.objects.filter(pk=self.job.pk, status=Job.Status.RUNNING, attempt=self.job.attempt)

    def touch(self) -> None:
        self.claimed_job.update(touched=timezone.now())

    def release(self) -> None:
        """Put the job back in the queue, backdated so that the next idle worker sends it at once."""
        self.claimed_job.update(
            status=Job.Status.QUEUED, stage="", progress=0, touched=timezone.now() - UNDELIVERED_AFTER
        )

    def report(self, stage: Job.Stage, share: float) -> None:
        self._update(stage=stage, progress=share)

    def enter(self, stage: Job.Stage) -> None:
        self._update(stage=stage)

    def advance(self, share: float) -> None:
        self._update(progress=share)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Open a transaction, or raise StoppedError if the job is no longer this attempt's."""
        with transaction.atomic():
            self.job.project.lock()
            self._update()
            yield

    @contextmanager
    def finishing(self) -> Iterator[None]:
        """Open a transaction that ends the job, so that its result is stored with its end or not at all."""
        with transaction.atomic():
            self.job.project.lock()
            self._update(status=Job.Status.DONE, progress=1)
            yield

    def _update(self, **fields: object) -> None:
        if not self.claimed_job.update(touched=timezone.now(), **fields):
            raise StoppedError


@transaction.atomic
def claim(job_id: int) -> Run | None:
    """Begin this worker's attempt at the job, or return None if the job is no longer queued."""
    # A message may arrive twice, or at two workers. Only one UPDATE finds the job still queued.
    queued = Job.objects.filter(pk=job_id, status=Job.Status.QUEUED)
    if queued.update(
        status=Job.Status.RUNNING, attempt=F("attempt") + 1, worker=this_worker.name, touched=timezone.now()
    ):
        return Run(Job.objects.select_related("project").get(pk=job_id))
    return None


def execute(run: Run, handle: Callable[[Run], None]) -> None:
    """Run the job's handler, and store any failure as the job's error."""
    job_id = run.job.pk
    try:
        with this_worker.holding(run):
            handle(run)
    except StoppedError:
        pass
    except InputError as error:
        _fail(run, error.message)
    except Exception as error:
        if outages.is_storage_fault(error):
            _fail(run, outages.NO_ROOM)
        elif outages.is_outage(error):
            # The heartbeat queues the job again once the database is back.
            logger.warning("Job %s lost the database: %s", job_id, error)
            connection.close()
        else:
            has_failed = _fail(run, _NO_MEMORY if isinstance(error, MemoryError) else _UNEXPECTED)
            if has_failed:  # Otherwise it had been stopped, which may well have caused the error.
                logger.exception("Job %s failed.", job_id)


def _fail(run: Run, message: Message) -> bool:
    """Mark the job as failed, and return whether that was stored."""
    try:
        return run.claimed_job.update(status=Job.Status.FAILED, error=message.to_json()) > 0
    except Error as error:
        logger.warning("Job %s failed (%s), and that could not be stored: %s", run.job.pk, message, error)
        return False
