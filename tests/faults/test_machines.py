"""The machines, folders and addresses that people have."""

import shutil
import socket
import sys

import httpx
import psutil
import pytest

from scripts import environment
from tests.needs import missing
from tests.processes import manage, running_site
from tests.samples import CLASSICAL
from tests.servers import TlsRedis


def test_a_site_in_an_oddly_named_folder_with_few_open_files_and_an_earlier_runs_leftovers(tmp_path):
    if sys.platform != "linux":
        missing("needs Linux, to limit a running process's open files")
    folder = tmp_path / "my%20data;1?x=#"
    (folder / "tmp" / "killed").mkdir(parents=True)
    for name in ("tmp1.upload.tsv", "killed/sheet.xml"):
        (folder / "tmp" / name).write_text("left behind")
    with running_site(folder) as site:
        user = site.administrator()
        psutil.Process(site.process.pid).rlimit(psutil.RLIMIT_NOFILE, (256, 256))
        project = user.post("/projects/", name="Essays").headers["Location"]
        files = {f"{number}.txt": f"{number} {CLASSICAL * 130}".encode() for number in range(300)}
        corpus, *_ = user.import_files(project, files)
        assert user.open(f"{corpus}export/jsonl/").text.count("\n") == 300

        second = manage("start", "--port", 0, NBSITE_DATA_DIR=str(folder))
        assert (second.returncode, "already running on the data folder" in second.stderr) == (1, True)
        assert sum(path.is_dir() for path in (folder / "tmp").iterdir()) == 2
    assert (list(tmp_path.iterdir()), (folder / "broker.sqlite3").exists()) == ([folder], True)
    assert not [path for path in (folder / "tmp").rglob("*") if path.is_file() and path.suffix != ".lock"]


def test_the_address_that_is_printed_for_every_ipv6_address_answers(tmp_path):
    if not socket.has_dualstack_ipv6():
        pytest.skip("needs IPv6")
    with running_site(tmp_path, arguments=["--host", "::"]) as site:
        assert httpx.get(site.url, trust_env=False).status_code == 200


def test_an_environment_whose_python_has_changed_is_made_again(tmp_path, monkeypatch):
    monkeypatch.setattr(environment, "PYTHON", tmp_path / environment.PYTHON.relative_to(environment.VENV))
    monkeypatch.setattr(environment, "VENV", tmp_path)
    monkeypatch.setattr(sys, "argv", ["environment.py"])
    environment.main()
    (stamp := tmp_path / "installed-1").touch()
    environment.main()
    assert stamp.exists()
    shutil.rmtree(next(tmp_path.rglob("site-packages")))  # A new Python looks for a folder of its own.
    environment.main()
    assert (environment.is_usable(), stamp.exists()) == (True, False)


_USE_REDIS = """
from django.core.cache import caches
from nbsite.celery import app
broker = app.connection_for_write()
for use in (lambda: caches["shared"].add("key", 1), lambda: broker.ensure_connection(max_retries=0)):
    try:
        use()
        print("connected")
    except Exception as error:
        print("unverified" if "CERTIFICATE_VERIFY_FAILED" in str(error) else error)
"""


def test_rediss_is_verified_for_the_broker_and_the_rate_limit_alike(tmp_path):
    with TlsRedis() as redis:
        for url, outcome in {
            redis.url: "unverified",
            f"{redis.url}?ssl_ca_certs={redis.certificate}": "connected",
            f"{redis.url}?ssl_ca_certs={redis.certificate}&ssl_cert_reqs=CERT_REQUIRED": "connected",
            f"{redis.url.replace('127.0.0.1', 'localhost')}?ssl_ca_certs={redis.certificate}": "unverified",
            f"{redis.url}?ssl_cert_reqs=CERT_NONE": "connected",
        }.items():
            done = manage("shell", "--no-imports", "-c", _USE_REDIS, CELERY_BROKER_URL=url)
            assert done.stdout.splitlines() == [outcome] * 2, url
