"""The workers: sending them a job, knowing whether any is alive, and what this process is doing."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Protocol
from uuid import uuid4

from django.utils import timezone

from classifier.models import Worker

RUN_TASK = "wenbai.run_job"
HELP_TASK = "wenbai.help_with_job"
# Workers show life every three seconds, and pages ask every second: a dead worker is reported within 15.
WORKER_SILENCE = timedelta(seconds=12)

logger = logging.getLogger(__name__)


class Lease(Protocol):
    """A worker's claim on a job or on some of its shards. It lapses unless it is touched."""

    def touch(self) -> None: ...

    def release(self) -> None: ...


@dataclass
class WorkerProcess:
    name: str = field(default_factory=lambda: uuid4().hex)
    leases: list[Lease] = field(default_factory=list)

    @property
    def is_busy(self) -> bool:
        return bool(self.leases)

    @contextmanager
    def holding(self, lease: Lease) -> Iterator[None]:
        """Have the heartbeat keep the lease alive until the block ends."""
        self.leases.append(lease)
        try:
            yield
        finally:
            self.leases.remove(lease)


this_worker = WorkerProcess()


def send(job_id: int, task: str = RUN_TASK) -> None:
    """Wake a worker for the job. If the broker is away, a worker's heartbeat finds the job later."""
    # Celery is slow to import, and most commands never need it.
    from nbsite.celery import app

    try:
        app.send_task(task, args=[job_id], retry=False)
    except Exception as error:
        logger.warning(
            "Job %s could not be sent (%s). A worker will find it and send it again.", job_id, error
        )


def workers_alive() -> int:
    return Worker.objects.filter(seen__gt=timezone.now() - WORKER_SILENCE).count()


def worker_is_alive() -> bool:
    return workers_alive() > 0
