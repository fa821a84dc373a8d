"""The site on waitress, for `serve` and `start`."""

import signal
import socket
import sys
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.core.wsgi import get_wsgi_application
from django.urls import reverse
from waitress import create_server
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.utilities import Error

from classifier.services.accounts import admission, invitations
from classifier.services.db import outages
from classifier.workflows import built_in

_EVERY_ADDRESS = ("0.0.0.0", "::", "*")
_THREADS_FOR_LIGHT_REQUESTS = 8
_OPEN_FILES = 4096


class _NoRoom(Error):
    code = 507
    reason = "Insufficient Storage"


class _Parser(HTTPRequestParser):
    def received(self, data: bytes) -> int:
        """Answer 507 if waitress cannot keep an upload on disk. It would otherwise just hang up."""
        try:
            return super().received(data)
        except OSError:
            self.error = _NoRoom(str(outages.NO_ROOM))
            self.completed = True
            return len(data)


def add_address_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 opens the site to your network")
    parser.add_argument("--port", default=8000, type=int, help="the port to listen on (default: 8000)")


class WebServer:
    def __init__(self, host: str, port: int) -> None:
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, signal.default_int_handler)
        if not 0 <= port <= 65535:
            raise CommandError("The port must be between 0 and 65535.")
        if settings.PUBLIC_URL.startswith("https:") and not settings.TRUSTED_PROXY:
            raise CommandError("An https NBSITE_URL needs NBSITE_TRUSTED_PROXY: the reverse proxy's address.")
        is_dual_stack = host == "::" and socket.has_dualstack_ipv6()
        name = _name_in_links(host, is_dual_stack=is_dual_stack)
        settings.ALLOWED_HOSTS.append(name)
        if host in _EVERY_ADDRESS and not settings.PUBLIC_URL:
            # Django's list cannot say "any IP address", so `refuse_foreign_hosts` takes over its check.
            settings.HOSTS_BESIDES_OWN = settings.ALLOWED_HOSTS
            settings.ALLOWED_HOSTS = ["*"]
        HTTPChannel.parser_class = _Parser
        try:
            # waitress's own socket would let a second site take the same port on Windows.
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            listener = socket.create_server(
                (host.strip("*"), port), family=family, dualstack_ipv6=is_dual_stack
            )
        except (OSError, ValueError) as error:
            raise CommandError(
                f"Cannot listen on {host}, port {port}: {error}. Try another --port."
            ) from error
        self._server = create_server(get_wsgi_application(), sockets=[listener], **_waitress_options())
        self.address = f"http://{name}:{listener.getsockname()[1]}"

    def run(self, command: BaseCommand) -> None:
        _allow_more_open_files()
        # Beside a heavy request, a light one waits this long for the interpreter after each query.
        sys.setswitchinterval(0.0001)
        str(settings.SECRET_KEY)  # Made now, so that no two threads each make their own.
        for name in (built_in.DEFAULT, built_in.REGISTERS):  # The first visitor does not wait for the tables.
            built_in.load(name).classify(["预热"])
        command.stdout.write(f"文白 Wenbai is running at {self.address}/")
        if token := invitations.set_up_token():
            link = (settings.PUBLIC_URL or self.address) + reverse("set_up", args=[token])
            command.stdout.write(
                f"To work with projects, create the administrator with this one-time link:\n{link}"
            )
        command.stdout.flush()
        command.stderr.write(f"Data folder: {settings.DATA_DIR}\nPress Ctrl-C to stop.")
        self._server.run()


def _name_in_links(host: str, *, is_dual_stack: bool) -> str:
    """Return the host as a browser on this machine would name it."""
    if host == "::" and not is_dual_stack:
        return "[::1]"
    if host in _EVERY_ADDRESS:
        return "127.0.0.1"
    return f"[{host}]" if ":" in host else host


def _allow_more_open_files() -> None:
    """Raise the limit on open files. macOS starts a process with 256, which is fewer than the connections."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(_OPEN_FILES, hard)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def _waitress_options() -> dict[str, Any]:
    options: dict[str, Any] = {
        "threads": _THREADS_FOR_LIGHT_REQUESTS + admission.MAX_PLACES,
        "channel_request_lookahead": 1,  # so that a request can learn that its client has left
        "recv_bytes": 2**20,
        "asyncore_use_poll": True,  # select fails past 1,024 open files, which many uploads can reach.
        "connection_limit": 400,
        # A little room above the limit lets the site explain a refusal in its own words.
        "max_request_body_size": settings.LIMITS.upload_bytes + settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
    }
    if settings.TRUSTED_PROXY:
        options["trusted_proxy"] = settings.TRUSTED_PROXY
        options["trusted_proxy_headers"] = {"x-forwarded-for", "x-forwarded-proto"}
    return options
