import gc
import os
import sys
import threading
from argparse import ArgumentParser
from typing import Any

from celery.signals import worker_ready

from classifier.management.base import WenbaiCommand
from classifier.management.data_folder import open_data_folder
from classifier.services.heartbeat import Heartbeat
from nbsite.celery import app


class Command(WenbaiCommand):
    help = "Run a Celery worker for imports, training and reports. `start` runs one for you."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--attached", action="store_true", help="stop when standard input is closed")

    def handle(self, *args: Any, attached: bool, **options: Any) -> None:
        open_data_folder()
        # Jobs make millions of short-lived tuples, which the usual threshold would scan again and again.
        gc.set_threshold(100_000)
        heartbeat = Heartbeat()

        def stop_when_detached() -> None:
            # The pipe closes however the parent ends, on every system. A job in the middle of a long
            # computation cannot be interrupted, so the process just leaves: its transactions roll back.
            os.read(sys.stdin.fileno(), 1)
            try:
                heartbeat.sign_off()
            finally:
                os._exit(0)

        if attached:
            threading.Thread(target=stop_when_detached, daemon=True).start()
        worker_ready.connect(lambda **signal: heartbeat.start(), weak=False)
        # The solo pool is the one that works on Windows too.
        worker = app.Worker(
            pool="solo",
            quiet=True,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
            loglevel="WARNING",
        )
        try:
            worker.start()
        finally:
            heartbeat.sign_off()
