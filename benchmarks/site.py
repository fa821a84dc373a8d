"""A real site to measure, and a user of it over HTTP."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import httpx
import psutil

from benchmarks.data import ROOT

_PASSWORD = "only for this benchmark"
_CHOICES = {"split": "train", "duplicates": "skip", "conflicts": "keep"}


class Imported(NamedTuple):
    corpus: str  # its address
    preview_seconds: float
    landing_seconds: float  # from the preview until the rows are in the corpus


def id_in(address: str) -> str:
    """Return the id in an address such as /corpora/12/."""
    return address.split("/")[2]


class User:
    def __init__(self, link: str, name: str, **options: Any) -> None:
        """Sign up through a set-up or invitation link."""
        origin = str(httpx.URL(link).copy_with(path="/")).rstrip("/")
        self.http = httpx.Client(
            base_url=origin, headers={"Origin": origin}, timeout=120, trust_env=False, **options
        )
        self.http.get(link)
        self.post(link, username=name, password1=_PASSWORD, password2=_PASSWORD)

    def post(self, address: str, files: Any = None, **fields: object) -> httpx.Response:
        headers = {"X-CSRFToken": self.http.cookies["csrftoken"]}
        return self.http.post(address, data=fields, files=files, headers=headers)

    def submit(self, address: str, files: Any = None, **fields: object) -> str:
        """Post a form, and return the address that it leads to."""
        return self.post(address, files, **fields).headers["Location"]

    def new_project(self, name: str = "Benchmark") -> str:
        return self.submit("/projects/", name=name)

    def wait_for_job(self, address: str) -> None:
        while 'id="progress"' in self.http.get(address).text:
            time.sleep(0.2)

    def open(self, address: str) -> httpx.Response:
        return self.http.get(address).raise_for_status()

    def import_files(self, project: str, files: dict[str, bytes]) -> Imported:
        """Import the files into a new corpus, and time both steps."""
        start = time.perf_counter()
        uploads = [("uploads", file) for file in files.items()]
        address = self.submit(f"{project}import/", uploads)
        self.wait_for_job(address)
        previewed = time.perf_counter()
        self.post(address, name="Corpus", **_CHOICES)
        self.wait_for_job(address)
        corpus = self.http.get(address).headers["Location"]
        return Imported(corpus, previewed - start, time.perf_counter() - previewed)

    def train(self, project: str, corpora: list[str], preset: str = "fast") -> str:
        """Start a training, and return its job's address."""
        ids = [id_in(corpus) for corpus in corpora]
        return self.submit(f"{project}models/new/", name="Model", preset=preset, corpora=ids)

    def api(self) -> httpx.Client:
        """Return a client of the API, with a new token."""
        page = self.post("/tokens/", name="Benchmark").text
        token = re.findall(r'id="token" value="([^"]+)"', page)[0]
        headers = {"Authorization": f"Bearer {token}"}
        return httpx.Client(
            base_url=self.http.base_url.join("/api/v1/"), headers=headers, timeout=120, trust_env=False
        )

    def invite(self, project: str, name: str) -> "User":
        page = self.post(f"{project}members/", role=2, places=1).text
        return User(re.findall(r'id="link" value="([^"]+)"', page)[0], name)


@contextmanager
def running(*arguments: str, **environment: str) -> Iterator[subprocess.Popen]:
    """Run one of Wenbai's commands, on the embedded set-up unless the variables say otherwise."""
    with subprocess.Popen(
        [sys.executable, "manage.py", *arguments],
        cwd=ROOT,
        env=os.environ | {"DATABASE_URL": "", "CELERY_BROKER_URL": ""} | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        encoding="utf-8",
    ) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def running_site(folder: Path, **environment: str) -> Iterator[tuple[User, psutil.Process]]:
    """Start a new site, and yield its administrator and its worker."""
    with running("start", "--port", "0", NBSITE_DATA_DIR=str(folder), **environment) as site:
        user = User(next(line.strip() for line in site.stdout or () if "/set-up/" in line), "first")
        while not user.http.get("/healthz").json()["worker"]:
            time.sleep(0.2)
        yield user, psutil.Process(site.pid).children()[0]
