import signal
import tempfile
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import CommandError
from django.core.wsgi import get_wsgi_application
from django.db import DatabaseError
from waitress import create_server

from classifier.management.base import WenbaiCommand
from classifier.services import built_in

_EVERY_ADDRESS = ("0.0.0.0", "::", "*")


class Command(WenbaiCommand):
    help = "Prepare the data folder and the database, then run the site until Ctrl-C."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 opens the site to your network")
        parser.add_argument("--port", default=8000, type=int)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        _prepare_data_folder()
        server = _listen(host, port)
        built_in.load(built_in.DEFAULT).classify(["预热"])  # The first visitor does not wait for the tables.
        shown = "127.0.0.1" if host in _EVERY_ADDRESS else _in_url(host)
        self.stdout.write(
            f"文白 Wenbai is running at http://{shown}:{getattr(server, 'effective_port', port)}/"
        )
        self.stdout.flush()
        self.stderr.write(f"Data folder: {settings.DATA_DIR}\nPress Ctrl-C to stop.")
        server.run()


def _prepare_data_folder() -> None:
    # Large uploads wait here, because the system's temporary folder may be small or read-only.
    scratch = settings.DATA_DIR / "tmp"
    settings.DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
    scratch.mkdir(exist_ok=True)
    tempfile.tempdir = str(scratch)
    str(settings.SECRET_KEY)  # Made now, so that no two threads each make their own.
    try:
        call_command("migrate", verbosity=0, interactive=False)
    except DatabaseError as error:
        raise CommandError(f"The database cannot be used: {error}") from error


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
