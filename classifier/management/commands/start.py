import os
import signal
import subprocess
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import CommandError
from django.core.wsgi import get_wsgi_application
from django.urls import reverse
from waitress import create_server

import nbsite
from classifier.management.base import WenbaiCommand
from classifier.management.data_folder import open_data_folder
from classifier.services import built_in, invitations
from nbsite.celery import prepare_embedded_broker

_EVERY_ADDRESS = ("0.0.0.0", "::", "*")
_SECONDS_TO_STOP = 6


class Command(WenbaiCommand):
    help = "Prepare the data folder and the database, then run the site until Ctrl-C."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 opens the site to your network")
        parser.add_argument("--port", default=8000, type=int)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, signal.default_int_handler)
        _prepare_data_folder()
        server = _listen(host, port)
        shown = "127.0.0.1" if host in _EVERY_ADDRESS else _in_url(host)
        address = f"http://{shown}:{getattr(server, 'effective_port', port)}"
        with _worker():
            built_in.load(built_in.DEFAULT).classify(
                ["预热"]
            )  # The first visitor does not wait for the tables.
            self.stdout.write(f"文白 Wenbai is running at {address}/")
            if token := invitations.set_up_token():
                link = address + reverse("set_up", args=[token])
                self.stdout.write(
                    f"To work with projects, create the administrator with this one-time link:\n{link}"
                )
            self.stdout.flush()
            self.stderr.write(f"Data folder: {settings.DATA_DIR}\nPress Ctrl-C to stop.")
            server.run()


def _prepare_data_folder() -> None:
    open_data_folder()
    str(settings.SECRET_KEY)  # Made now, so that no two threads each make their own.
    call_command("migrate", verbosity=0, interactive=False)
    call_command("clearsessions")
    prepare_embedded_broker()


@contextmanager
def _worker() -> Iterator[None]:
    # In a session of its own, so that Ctrl-C reaches only this process, which then stops it in good order.
    command = [sys.executable, "-m", "nbsite.cli", "worker", "--attached"]
    home = Path(nbsite.__file__).parent.parent
    environment = os.environ | {"NBSITE_DATA_DIR": str(settings.DATA_DIR)}
    worker = subprocess.Popen(
        command, stdin=subprocess.PIPE, cwd=home, env=environment, start_new_session=True
    )
    try:
        yield
    finally:
        try:
            worker.communicate(timeout=_SECONDS_TO_STOP)
        except subprocess.TimeoutExpired:
            worker.kill()
            worker.wait()


def _in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def _listen(host: str, port: int) -> Any:
    if not 0 <= port <= 65535:
        raise CommandError("The port must be between 0 and 65535.")
    settings.ALLOWED_HOSTS.append("*" if host in _EVERY_ADDRESS else _in_url(host))
    try:
        return create_server(
            get_wsgi_application(),
            host=host,
            port=port,
            threads=8,
            # Room above the limit lets the site explain a refusal in its own words.
            max_request_body_size=2 * settings.LIMITS.upload_bytes + settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
        )
    except (OSError, ValueError) as error:
        raise CommandError(f"Cannot listen on {host}, port {port}: {error}. Try another --port.") from error
