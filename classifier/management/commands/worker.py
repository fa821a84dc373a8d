import gc
import os
import signal
import sys
import threading
import warnings
from argparse import ArgumentParser
from typing import Any

from celery.exceptions import SecurityWarning
from celery.signals import worker_ready

from classifier import tasks
from classifier.management.base import WenbaiCommand
from classifier.management.data_folder import (
    keep_scratch_in_data_folder,
    remove_leftovers,
    require_current_database,
)
from classifier.services.job_kinds import JOB_KINDS
from classifier.services.jobs import heartbeat
from classifier.services.jobs.heartbeat import PeriodicThread
from classifier.services.jobs.workers import this_worker
from nbsite.celery import app, prune_embedded_broker


class Command(WenbaiCommand):
    help = "Run a Celery worker for imports, training and reports. `start` runs one for you."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--name", help="a unique name; after a crash, a new worker of that name resumes its jobs at once"
        )
        parser.add_argument("--attached", action="store_true", help="stop when standard input is closed")

    def handle(self, *args: Any, name: str | None, attached: bool, **options: Any) -> None:
        keep_scratch_in_data_folder()
        require_current_database()
        # Jobs make millions of short-lived tuples, which the usual threshold would scan again and again.
        gc.set_threshold(100_000)
        sys.setswitchinterval(0.001)  # A small job waits this long for the interpreter after each query.
        if name:
            this_worker.name = name[:100]
            heartbeat.requeue_own_jobs()
        threads = (
            PeriodicThread(heartbeat.beat, seconds=3),
            PeriodicThread(tasks.lanes.start_small_jobs, seconds=0.5),
            PeriodicThread(_tidy, seconds=60),
        )

        def leave() -> None:
            # A long computation cannot be interrupted, so the process just leaves. Its writes roll back.
            try:
                for thread in threads:
                    thread.stopping.set()
                heartbeat.sign_off()
            finally:
                os._exit(0)

        def leave_when_closed(pipe: int) -> None:
            os.read(pipe, 1)  # The pipe closes however the parent ends, on every system.
            leave()

        def on_ready(**details: Any) -> None:
            for stop in (signal.SIGINT, signal.SIGTERM):
                signal.signal(stop, lambda *_: threading.Thread(target=leave).start())
            for thread in threads:
                thread.start()

        if attached:
            # On Windows, loading SciPy looks at standard input, and would wait behind a read of it.
            pipe = os.dup(0)
            os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
            threading.Thread(target=leave_when_closed, args=[pipe], daemon=True).start()
        worker_ready.connect(on_ready, weak=False)
        # Celery warns about running as root because of pickled messages, and these are JSON.
        warnings.filterwarnings("ignore", category=SecurityWarning)
        # The solo pool is the one that works on Windows too.
        quiet = {"quiet": True, "without_gossip": True, "without_mingle": True, "without_heartbeat": True}
        worker = app.Worker(pool="solo", concurrency=1, loglevel="WARNING", **quiet)
        worker.start()
        sys.exit(worker.exitcode)


def _tidy() -> None:
    heartbeat.tidy(JOB_KINDS.values())
    prune_embedded_broker()
    remove_leftovers()
