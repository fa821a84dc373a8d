"""A worker's lanes: one for any job, and a few beside it for small jobs that would otherwise wait."""

from collections.abc import Callable
from datetime import timedelta
from threading import Event, Thread

from django.db import Error, connection
from django.db.models import QuerySet
from django.utils import timezone

from classifier.common.checkpoints import checked_by
from classifier.models import Job
from classifier.services.jobs import runner, turns
from classifier.services.jobs.runner import Run, StoppedError
from classifier.services.jobs.workers import this_worker

MAX_SIDE_LANES = 3
_SECONDS_BETWEEN_LOOKS, _SECONDS_TO_STOP = 0.5, 2


class Lanes:
    def __init__(self, handle: Callable[[Run], None]) -> None:
        self._handle = handle
        self._beside: dict[int, Thread] = {}  # by project

    def run_next(self) -> None:
        if run := _claim_first(Job.objects.all()):
            self._supervise(run)

    def start_small_jobs(self) -> None:
        """A project gets one side lane at most, so a job that only looked small holds up no other project."""
        self._beside = {project: lane for project, lane in self._beside.items() if lane.is_alive()}
        # An idle worker takes a job sooner than this.
        waiting = Job.objects.filter(is_small=True, touched__lt=timezone.now() - timedelta(seconds=0.5))
        while this_worker.leases and len(self._beside) < MAX_SIDE_LANES:
            if not (run := _claim_first(waiting.exclude(project__in=list(self._beside)))):
                return
            self._beside[run.job.project_id] = _started(self._supervise, run)

    def _supervise(self, run: Run) -> None:
        """Frees the lane soon after a cancel, even while the job is inside one long call to a solver."""
        is_cancelled = Event()

        def check() -> None:
            if is_cancelled.is_set():
                is_cancelled.clear()  # The job still has to clean up.
                raise StoppedError

        def work(run: Run) -> None:
            with checked_by(check):
                runner.execute(run, self._handle)

        thread = _started(work, run)
        while thread.is_alive() and _is_wanted(run):
            thread.join(_SECONDS_BETWEEN_LOOKS)
        is_cancelled.set()
        thread.join(_SECONDS_TO_STOP)


def _claim_first(jobs: QuerySet[Job]) -> Run | None:
    return next(filter(None, (runner.claim(turn.job_id) for turn in turns.in_turn(jobs))), None)


def _is_wanted(run: Run) -> bool:
    try:
        return run.mine.exists()
    except Error:  # The job meets the outage too, and deals with it.
        connection.close()
        return True


def _started(work: Callable[[Run], None], run: Run) -> Thread:
    def with_own_connection() -> None:
        try:
            work(run)
        finally:
            connection.close()

    thread = Thread(target=with_own_connection, daemon=True)
    thread.start()
    return thread
