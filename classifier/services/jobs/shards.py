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

SILENCE = timedelta(seconds=20)
_PAUSE = 0.05

logger = logging.getLogger(__name__)


class ShardLease:
    """One worker's claim on some of a job's shards."""

    def __init__(self, job: Job) -> None:
        self.job, self._name = job, uuid4().hex

    @property
    def shards(self) -> QuerySet[Shard]:
        running = {"job__status": Job.Status.RUNNING, "job__attempt": self.job.attempt}
        return Shard.objects.filter(job=self.job, attempt=self.job.attempt, **running).order_by("pk")

    @property
    def _own(self) -> QuerySet[Shard]:
        return Shard.objects.filter(job=self.job, holder=self._name, done=False)

    def take(self, shard: Shard) -> bool:
        # Only one UPDATE finds it still free.
        return bool(
            Shard.objects.filter(pk=shard.pk, holder="").update(holder=self._name, touched=timezone.now())
        )

    def take_next(self, *, leaving: int = 0) -> Shard | None:
        """The last free shard, unless only `leaving` are free."""
        while len(free := list(self.shards.filter(holder="").reverse()[: leaving + 1])) > leaving:
            if self.take(free[0]):
                return free[0]
        return None

    def deliver(self, shards: Sequence[Shard], result: bytes) -> None:
        """Stops if any of them was taken back, because their rows would then count twice."""
        first = shards[0]
        with stored_unless_error(first.result, ContentFile(result)), transaction.atomic():
            if self._own.filter(pk__in=[shard.pk for shard in shards]).update(done=True) < len(shards):
                raise StoppedError
            first.save(update_fields=["result"])

    def touch(self) -> None:
        self._own.update(touched=timezone.now())

    def release(self) -> None:
        self._own.update(holder="")

    def wait(self) -> None:
        """For the job's own worker, when helpers hold all that it needs."""
        silent = Shard.objects.filter(job=self.job, done=False, touched__lt=timezone.now() - SILENCE)
        silent.exclude(holder__in=["", self._name]).update(holder="")
        time.sleep(_PAUSE)


@contextmanager
def sharing(run: Run) -> Iterator[ShardLease]:
    run.job.shards.filter(attempt__lt=run.job.attempt).delete()
    try:
        yield ShardLease(run.job)
    finally:
        run.job.shards.filter(attempt=run.job.attempt).delete()


def invite_workers(job: Job) -> None:
    for _ in range(workers.workers_alive() - 1):
        workers.send(job.pk, workers.HELP_TASK)


def help_with(job_id: int, assist: Callable[[ShardLease], None]) -> None:
    if not (job := Job.objects.filter(pk=job_id, status=Job.Status.RUNNING).first()):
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
