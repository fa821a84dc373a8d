import os
import subprocess
import sys
import threading
import time
from argparse import ArgumentParser
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from socket import gethostname
from typing import Any

from django.conf import settings
from django.core.management import call_command

import nbsite
from classifier.management.base import WenbaiCommand
from classifier.management.data_folder import keep_scratch_in_data_folder, only_site_on_data_folder
from classifier.management.web_server import WebServer, add_address_arguments

_SECONDS_TO_STOP = 6
_MIN_PAUSE = 0.5  # seconds before a worker is started again
_MAX_PAUSE = 30


class Command(WenbaiCommand):
    help = "Prepare the data folder and the database, then run the site and a worker until Ctrl-C."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_address_arguments(parser)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        with only_site_on_data_folder():  # First, so that a second start never migrates a running site.
            self._run(WebServer(host, port))

    def _run(self, server: WebServer) -> None:
        keep_scratch_in_data_folder()
        call_command("migrate", verbosity=0)
        # Only one process can hold the lock, so only one worker has this name.
        name = sha256(f"{gethostname()} {settings.DATA_DIR}".encode()).hexdigest()
        keeper = _WorkerKeeper(name, self.stderr.write)
        keeper.start()
        try:
            server.run(self)
        finally:
            keeper.stop()


class _WorkerKeeper(threading.Thread):
    """Runs a worker, and another whenever it dies."""

    def __init__(self, name: str, say: Callable[[str], None]) -> None:
        super().__init__(daemon=True)
        self._command = [sys.executable, "-m", "nbsite.cli", "worker", "--attached", "--name", name]
        self._say = say
        self._stopping = threading.Event()
        self._worker = self._spawn()

    def _spawn(self) -> subprocess.Popen:
        # In a session of its own, so that Ctrl-C reaches only this process, which stops it in good order.
        return subprocess.Popen(
            self._command,
            stdin=subprocess.PIPE,
            cwd=Path(nbsite.__file__).parent.parent,
            env=os.environ | {"NBSITE_DATA_DIR": str(settings.DATA_DIR)},
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),  # the same, for Windows
        )

    def run(self) -> None:
        pause = 0.0
        while True:
            began = time.monotonic()
            code = self._worker.wait()
            if time.monotonic() - began >= _MAX_PAUSE:
                pause = 0
            # The pause doubles for as long as workers keep dying soon after they start.
            pause = min(max(2 * pause, _MIN_PAUSE), _MAX_PAUSE)
            if self._stopping.wait(pause):
                return
            self._say(f"The worker stopped with code {code}. Starting another.")
            self._worker = self._spawn()

    def stop(self) -> None:
        self._stopping.set()
        try:
            self._worker.communicate(timeout=_SECONDS_TO_STOP)
        except subprocess.TimeoutExpired:
            self._worker.kill()
