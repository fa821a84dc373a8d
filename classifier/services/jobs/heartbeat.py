"""A worker's thread that shows it is alive, and picks up jobs that the broker or another worker dropped."""

import logging
import threading
import time
from collections.abc import Callable, Iterable
from datetime import timedelta

from django.contrib.sessions.backends.db import SessionStore
from django.db import Error, connection
from django.db.models import F, QuerySet
from django.utils import timezone

from classifier.common.messages import Message, SiteMessage
from classifier.models import Job, Shard, Worker
from classifier.services.db.storage import delete_orphans
from classifier.services.jobs import workers
from classifier.services.jobs.kind import JobKind
from classifier.services.jobs.runner import UNDELIVERED_AFTER
from classifier.services.jobs.workers import this_worker

# Longer than the database's own wait for a lock, so that a busy database is not taken for a dead worker.
ABANDONED_AFTER = timedelta(seconds=40)
MAX_INTERRUPTIONS = 3
_SECONDS_AFTER_ERROR = 3
_KEEPS_DYING = Message(SiteMessage.WORKER_KEEPS_DYING)

logger = logging.getLogger(__name__)


class PeriodicThread(threading.Thread):
    """Calls a function at intervals. An error, such as a database outage, does not stop it."""

    def __init__(self, work: Callable[[], None], *, seconds: float) -> None:
        super().__init__(daemon=True)
        self._work = work
        self._seconds = seconds
        self.stopping = threading.Event()

    def run(self) -> None:
        while not self.stopping.is_set():
            try:
                self._work()
            except Exception as error:
                logger.warning("The worker will try again: %s", error, exc_info=not isinstance(error, Error))
                connection.close()
                time.sleep(_SECONDS_AFTER_ERROR)
            self.stopping.wait(self._seconds)


def beat() -> None:
    """Show that this worker and its work are alive. If it is idle, look for dropped jobs too."""
    Worker.objects.update_or_create(name=this_worker.name, defaults={"seen": timezone.now()})
    for lease in list(this_worker.leases):
        lease.touch()
    if not this_worker.is_busy:
        recover_jobs()


def sign_off() -> None:
    """Stop in good order, so that pages learn of it at once and the work waits for the next worker."""
    Worker.objects.filter(name=this_worker.name).delete()
    for lease in list(this_worker.leases):
        lease.release()


def requeue_own_jobs() -> None:
    """Queue again, at start-up, the jobs that a dead process left running under this worker's name."""
    _requeue(Job.objects.filter(status=Job.Status.RUNNING, worker=this_worker.name))


def recover_jobs() -> None:
    """Queue the jobs that workers dropped, and send again those that no worker has taken.

    Sending a job twice does no harm, because only one worker can claim it.
    """
    now = timezone.now()
    Worker.objects.filter(seen__lt=now - ABANDONED_AFTER).delete()
    running = Job.objects.filter(status=Job.Status.RUNNING)
    _requeue(running.filter(touched__lt=now - ABANDONED_AFTER))
    # This worker is idle, so it dropped any that it still holds, as when it lost the database.
    _requeue(running.filter(worker=this_worker.name, touched__lt=now - UNDELIVERED_AFTER))
    undelivered = Job.objects.filter(status=Job.Status.QUEUED, touched__lt=now - UNDELIVERED_AFTER)
    for job_id in list(undelivered.order_by("pk").values_list("pk", flat=True)):
        if undelivered.filter(pk=job_id).update(touched=now):
            workers.send(job_id)


def _requeue(dropped: QuerySet[Job]) -> None:
    """Put the jobs back in the queue, but fail any that has now been interrupted too often."""
    hopeless = dropped.filter(interruptions__gte=MAX_INTERRUPTIONS - 1)
    hopeless.update(status=Job.Status.FAILED, error=_KEEPS_DYING.to_json())
    dropped.update(
        status=Job.Status.QUEUED,
        interruptions=F("interruptions") + 1,
        stage="",
        progress=0,
        touched=timezone.now() - UNDELIVERED_AFTER,
    )


def tidy(kinds: Iterable[JobKind]) -> None:
    """Delete what killed jobs left behind, and the sessions that have expired."""
    Shard.objects.exclude(job__status=Job.Status.RUNNING).delete()
    for kind in kinds:
        kind.clean_up()
    delete_orphans(before=timezone.now() - timedelta(days=1))
    SessionStore.clear_expired()
