"""Lets idle workers take parts of a large job.

The job's own worker takes shards too, and takes back those of a helper that falls silent. So a job needs no
helper to end, and a helper's failure costs only time.
"""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from uuid import uuid4

from django.core.files.base import ContentFile
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from classifier.models import Job, Shard
from classifier.services.db.storage import stored_unless_error
from classifier.services.jobs import workers
from classifier.services.jobs.runner import Run, StoppedError
from classifier.services.jobs.workers import this_worker

# A helper that has not touched its shards for this long loses them.
SILENCE = timedelta(seconds=20)
_PAUSE_SECONDS = 0.05

logger = logging.getLogger(__name__)


class ShardLease:
    """One worker's claim on some of a job's shards."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self._holder = uuid4().hex

    @property
    def shards(self) -> QuerySet[Shard]:
        """Return all the shards of this attempt, or none if the attempt is over."""
        shards = Shard.objects.filter(job=self.job, attempt=self.job.attempt).order_by("pk")
        return shards.filter(job__status=Job.Status.RUNNING, job__attempt=self.job.attempt)

    @property
    def _held(self) -> QuerySet[Shard]:
        return Shard.objects.filter(job=self.job, holder=self._holder, done=False)

    def take(self, shard: Shard) -> bool:
        """Take the shard, and return whether it was still free. Only one worker's UPDATE finds it so."""
        free = Shard.objects.filter(pk=shard.pk, holder="")
        return free.update(holder=self._holder, touched=timezone.now()) > 0

    def take_next(self, *, leaving: int = 0) -> Shard | None:
        """Take and return the last free shard, or return None if no more than `leaving` are free."""
        while True:
            last_free = list(self.shards.filter(holder="").reverse()[: leaving + 1])
            if len(last_free) <= leaving:
                return None
            if self.take(last_free[0]):
                return last_free[0]

    def deliver(self, shards: Sequence[Shard], result: bytes) -> None:
        """Store one result for all these shards.

        If any of them was taken back, raise StoppedError, because its rows would count twice.
        """
        first = shards[0]
        with stored_unless_error(first.result, ContentFile(result)), transaction.atomic():
            done_count = self._held.filter(pk__in=[shard.pk for shard in shards]).update(done=True)
            if done_count < len(shards):
                raise StoppedError
            first.save(update_fields=["result"])

    def touch(self) -> None:
        self._held.update(touched=timezone.now())

    def release(self) -> None:
        self._held.update(holder="")

    def wait(self) -> None:
        """Free the shards of silent helpers, and pause. The job's own worker does so when none is free."""
        silent = Shard.objects.filter(job=self.job, done=False, touched__lt=timezone.now() - SILENCE)
        silent.exclude(holder__in=["", self._holder]).update(holder="")
        time.sleep(_PAUSE_SECONDS)


@contextmanager
def sharing(run: Run) -> Iterator[ShardLease]:
    """Give the job's own worker its lease, and delete the shards when the block ends."""
    run.job.shards.filter(attempt__lt=run.job.attempt).delete()
    try:
        yield ShardLease(run.job)
    finally:
        run.job.shards.filter(attempt=run.job.attempt).delete()


def invite_workers(job: Job) -> None:
    """Send one call for help for each of the other workers."""
    for _ in range(workers.workers_alive() - 1):
        workers.send(job.pk, workers.HELP_TASK)


def help_with(job_id: int, assist: Callable[[ShardLease], None]) -> None:
    """Work on another worker's job, if it is still running, and give back any shards left undone."""
    job = Job.objects.filter(pk=job_id, status=Job.Status.RUNNING).first()
    if not job:
        return
    lease = ShardLease(job)
    try:
        with this_worker.holding(lease):
            assist(lease)
    except StoppedError:
        pass
    except Exception as error:  # The job's own worker meets it too, and reports it.
        logger.warning("Could not help with job %s: %r", job_id, error)
    finally:
        lease.release()
