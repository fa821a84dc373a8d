"""A whole running site whose database, broker, disk or worker fails."""

import random
import socket
import sqlite3
import sys
import time
from contextlib import closing

import httpx
import psutil
import pytest

from tests.needs import missing
from tests.processes import eventually, manage, running_site
from tests.samples import REGISTERS, as_tsv, topics, zipped
from tests.servers import Postgres, Redis

FEW = {"few.tsv": as_tsv([("label", "text"), *REGISTERS]).encode()}


@pytest.fixture(scope="module")
def many():
    return {
        "many.tsv": as_tsv((label, f"{text} {n}") for n, (label, text) in enumerate(topics(100_000))).encode()
    }


def new_project(user):
    return user.post("/projects/", name="Faults").headers["Location"]


def begin_import(user, project, files):
    address = user.post(f"{project}import/", files=[("uploads", file) for file in files.items()]).headers[
        "Location"
    ]
    user.wait_for_job(address)
    return address


def confirm(user, address):
    return user.post(address, name="Large", split="train", duplicates="skip", conflicts="keep")


def test_a_site_outlives_a_restart_of_its_database_and_of_its_broker(tmp_path, many):
    with (
        Postgres() as database,
        Redis() as broker,
        running_site(tmp_path, DATABASE_URL=database.url, CELERY_BROKER_URL=broker.url) as site,
    ):
        user = site.administrator()
        project = new_project(user)
        address = begin_import(user, project, many)
        confirm(user, address)
        eventually(lambda: "Storing the rows" in user.http.get(address).text)
        database.stop()
        down = user.http.get(project)
        assert (down.status_code, user.http.get("/healthz").status_code) == (503, 503)
        assert "database cannot be reached" in down.text
        database.start()
        assert all(user.http.get(project).status_code == 200 for _ in range(20))

        broker.stop()
        began = time.monotonic()
        waiting = user.post(f"{project}import/", files=[("uploads", *FEW.items())]).headers["Location"]
        assert user.http.post("/api/v1/classify", json={"texts": ["不亦说乎"]}).status_code == 200
        assert time.monotonic() < began + 20  # It would otherwise wait for the broker without end.
        broker.start()
        eventually(lambda: 'id="confirm-import"' in user.http.get(waiting).text, 90)
        eventually(lambda: user.http.get(address).is_redirect, 90)
        corpus = user.http.get(address).headers["Location"]
        assert user.open(f"{corpus}export/jsonl/").text.count("\n") == 100_000


def test_a_full_disk_is_named_and_harms_nothing(tmp_path, many):
    if sys.platform != "linux":
        missing("needs Linux, to limit the size of a running process's files")

    def allow(size):
        for process in (psutil.Process(site.process.pid), site.worker()):
            process.rlimit(psutil.RLIMIT_FSIZE, (size, psutil.RLIM_INFINITY))

    with running_site(tmp_path) as site:
        user = site.administrator()
        project = new_project(user)
        corpus, *_ = user.import_files(project, FEW)
        before = user.open(f"{corpus}export/jsonl/").text
        address = begin_import(user, project, many)

        allow(0)  # as on a read-only disk
        refused = user.post("/projects/", name="More")
        assert (refused.status_code, "disk is full or read-only" in refused.text) == (507, True)
        assert REGISTERS[0][1] in user.open(corpus).text
        assert user.http.post("/api/v1/classify", json={"texts": ["不亦说乎"]}).status_code == 200

        allow(max(file.stat().st_size for file in tmp_path.glob("wenbai.*")) + 300_000)
        confirm(user, address)
        user.wait_for_job(address)
        assert "disk is full or read-only" in user.open(address).text

        allow(psutil.RLIM_INFINITY)
        assert user.open(f"{corpus}export/jsonl/").text == before
        confirm(user, address)
        user.wait_for_job(address)
        large = user.http.get(address).headers["Location"]
        assert user.open(f"{large}export/jsonl/").text.count("\n") == 100_000
    with closing(sqlite3.connect(tmp_path / "wenbai.sqlite3")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_a_data_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    done = manage("start", "--port", 0, NBSITE_DATA_DIR=str(tmp_path / "file" / "data"))
    assert (done.returncode, "cannot be written" in done.stderr) == (1, True)


def test_start_replaces_a_worker_that_died_and_its_job_goes_on(tmp_path, many):
    with running_site(tmp_path) as site:
        user = site.administrator()
        address = begin_import(user, new_project(user), many)
        confirm(user, address)
        eventually(lambda: "Storing the rows" in user.http.get(address).text)
        site.worker().kill()
        eventually(lambda: user.http.get(address).is_redirect)


def test_a_visitor_who_holds_the_visitors_share_keeps_nobody_else_waiting_and_loses_it_on_leaving(tmp_path):
    with running_site(tmp_path) as site:
        user, address = site.administrator(), httpx.URL(site.url)
        token = user.http.cookies["csrftoken"]
        visitor = httpx.Client(
            base_url=site.url,
            cookies={"csrftoken": token},
            headers={"X-CSRFToken": token},
            trust_env=False,
            timeout=60,
        )
        rows = as_tsv(REGISTERS).encode()
        padded = {
            "uploads": ("a.zip", zipped({"a.tsv": rows * 400_000, "b.bin": random.randbytes(12_000_000)}))
        }
        request, medium = (
            visitor.build_request("POST", "/report/", files=padded),
            {"uploads": ("a.tsv", rows * 400)},
        )
        head = "".join(f"{name}: {value}\r\n" for name, value in request.headers.items())
        with socket.create_connection((address.host, address.port)) as holder:
            holder.sendall(f"POST /report/ HTTP/1.1\r\n{head}\r\n".encode() + request.read())
            eventually(lambda: visitor.post("/report/", files=medium).status_code == 503)
            busy = visitor.post("/report/", files=medium)
            assert ("The site is busy" in busy.text, busy.headers["Retry-After"]) == (True, "10")
            assert visitor.post("/", data={"text": "之乎者也"}).status_code == 200
            assert user.post("/report/", files=medium).status_code == 200
        eventually(lambda: visitor.post("/report/", files=medium).status_code == 200, 10)
