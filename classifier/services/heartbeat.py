"""A worker's thread that shows it is alive, and picks up jobs that the broker or another worker dropped."""

import logging
import threading
from datetime import timedelta
from uuid import uuid4

from django.db import DatabaseError, connection
from django.db.models import F
from django.utils import timezone

from classifier.errors import Message, gettext_noop
from classifier.models import Job, Worker
from classifier.services import jobs
from classifier.services.running import Run

_SECONDS_BETWEEN_BEATS = 3
# Longer than the database's own wait for a lock, so that a busy database is not taken for a dead worker.
ABANDONED_AFTER = timedelta(seconds=40)
UNDELIVERED_AFTER = timedelta(seconds=10)
MOST_INTERRUPTIONS = 3
_KEEPS_DYING = Message(
    gettext_noop("The worker stopped each time that it ran this job. It may need more memory.")
)

logger = logging.getLogger(__name__)


class Heartbeat(threading.Thread):
    def __init__(self) -> None:
        super().__init__(name=uuid4().hex, daemon=True)
        self._stopping = threading.Event()

    def run(self) -> None:
        while not self._stopping.is_set():
            try:
                self._beat()
            except DatabaseError as error:
                logger.warning("The worker could not reach the database: %s", error)
                connection.close()
            self._stopping.wait(_SECONDS_BETWEEN_BEATS)

    def _beat(self) -> None:
        Worker.objects.update_or_create(name=self.name, defaults={"seen": timezone.now()})
        if run := Run.current:
            run.mine.update(touched=timezone.now())
        else:
            recover_jobs()

    def sign_off(self) -> None:
        """On an orderly stop: pages learn of it at once, and the job waits for the next worker."""
        self._stopping.set()
        Worker.objects.filter(name=self.name).delete()
        if run := Run.current:
            run.mine.update(status=Job.Status.QUEUED, stage="", progress=0)


def recover_jobs() -> None:
    """Sending a job twice does no harm, because only one worker can claim it."""
    now = timezone.now()
    Worker.objects.filter(seen__lt=now - ABANDONED_AFTER).delete()
    abandoned = Job.objects.filter(status=Job.Status.RUNNING, touched__lt=now - ABANDONED_AFTER)
    hopeless = abandoned.filter(interruptions__gte=MOST_INTERRUPTIONS - 1)
    hopeless.update(status=Job.Status.FAILED, error=_KEEPS_DYING.to_json())
    abandoned.update(status=Job.Status.QUEUED, interruptions=F("interruptions") + 1, stage="", progress=0)
    undelivered = Job.objects.filter(status=Job.Status.QUEUED, touched__lt=now - UNDELIVERED_AFTER)
    for job_id in list(undelivered.order_by("pk").values_list("pk", flat=True)):
        if undelivered.filter(pk=job_id).update(touched=now):
            jobs.send(job_id)
