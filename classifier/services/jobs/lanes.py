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
_SECONDS_BETWEEN_LOOKS = 0.5
_SECONDS_TO_STOP = 2
# An idle worker takes a job sooner than this, so only a job that has waited longer needs a side lane.
_SIDE_LANE_AFTER = timedelta(seconds=0.5)


class Lanes:
    def __init__(self, handle: Callable[[Run], None]) -> None:
        self._handle = handle
        self._side_lanes: dict[int, Thread] = {}  # by project

    def run_next(self) -> None:
        """Run the job whose turn it is in the main lane, and return when that lane is free again."""
        if run := _claim_first(Job.objects.all()):
            self._supervise(run)

    def start_small_jobs(self) -> None:
        """Run waiting small jobs in side lanes, while this worker is busy.

        A project gets one side lane at most, so a job that only looked small holds up no other project.
        """
        self._side_lanes = {project: lane for project, lane in self._side_lanes.items() if lane.is_alive()}
        waiting = Job.objects.filter(is_small=True, touched__lt=timezone.now() - _SIDE_LANE_AFTER)
        while this_worker.is_busy and len(self._side_lanes) < MAX_SIDE_LANES:
            run = _claim_first(waiting.exclude(project__in=list(self._side_lanes)))
            if not run:
                return
            self._side_lanes[run.job.project_id] = _started(self._supervise, run)

    def _supervise(self, run: Run) -> None:
        """Run the job in a thread, and return soon after a cancel, even during one long call to a solver."""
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
    """Claim the first job in turn that no other worker claims first."""
    for job_id in turns.in_turn(jobs):
        if run := runner.claim(job_id):
            return run
    return None


def _is_wanted(run: Run) -> bool:
    try:
        return run.claimed_job.exists()
    except Error:  # The job meets the outage too, and deals with it.
        connection.close()
        return True


def _started(work: Callable[[Run], None], run: Run) -> Thread:
    """Start the work in a thread that closes its database connection when it ends."""

    def with_own_connection() -> None:
        try:
            work(run)
        finally:
            connection.close()

    thread = Thread(target=with_own_connection, daemon=True)
    thread.start()
    return thread
