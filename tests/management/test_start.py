import json
import signal
import socket
from urllib.parse import urlsplit
from urllib.request import urlopen

import httpx
import psutil
import pytest

from tests.needs import posix
from tests.processes import eventually, is_private, manage, running_site


@pytest.mark.parametrize("stop", [pytest.param(signal.SIGTERM, marks=posix("SIGTERM")), signal.SIGINT])
def test_start_serves_from_an_empty_folder_and_stops_when_asked(tmp_path, stop):
    with running_site(tmp_path / "new" / "data") as site:
        assert urlsplit(site.url).hostname == "127.0.0.1"
        eventually(lambda: json.load(urlopen(f"{site.url}healthz")) == {"status": "ok", "worker": True})
        worker = site.worker()
        assert b"--vermilion" in urlopen(f"{site.url}static/css/tokens.css").read()
        site.send_signal(stop)
        assert site.process.wait(15) == 0
        assert not worker.is_running()
    assert is_private(tmp_path / "new" / "data" / "secret-key")


def test_a_site_on_every_address_answers_to_addresses_and_its_own_names_alone(tmp_path):
    machine = socket.gethostname()
    own = ["192.168.1.20:8000", "[2001:db8::1]:8000", "localhost", "wenbai.school.example"]
    own += [f"{machine.upper()}:8000", f"{machine.partition('.')[0]}.local.", socket.getfqdn()]
    foreign = ["evil.example", "192.168.1.20.evil.example", f"{machine}.evil.example", "[zz]", "a b"]
    with (
        running_site(
            tmp_path, arguments=["--host", "0.0.0.0"], NBSITE_ALLOWED_HOSTS=".school.example"
        ) as site,
        httpx.Client(base_url=site.url, trust_env=False, timeout=60) as visitor,
    ):
        for path in ("/", "/api/v1/openapi.json"):
            replies = {host: visitor.get(path, headers={"Host": host}) for host in own + foreign}
            statuses = {host: reply.status_code for host, reply in replies.items()}
            assert statuses == dict.fromkeys(own, 200) | dict.fromkeys(foreign, 400)
            assert "Add it to NBSITE_ALLOWED_HOSTS" in replies["evil.example"].text


def test_a_port_that_is_taken_is_named(tmp_path):
    with running_site(tmp_path / "first") as site:
        port = urlsplit(site.url).port
        done = manage("start", "--port", port, NBSITE_DATA_DIR=str(tmp_path / "second"))
    assert done.returncode == 1
    assert f"port {port}" in done.stderr


def test_the_worker_does_not_outlive_a_start_that_was_killed(tmp_path):
    with running_site(tmp_path) as site:
        worker = site.worker()
        site.process.kill()

        def has_ended():
            try:
                return worker.status() == psutil.STATUS_ZOMBIE
            except psutil.NoSuchProcess:
                return True

        assert eventually(has_ended)
