"""A real site to measure, and a user of it over HTTP."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import httpx
import psutil

from benchmarks.data import ROOT

_PASSWORD = "only for this benchmark"
_CHOICES = {"split": "train", "duplicates": "skip", "conflicts": "keep"}


class User:
    def __init__(self, link: str, name: str, **options: Any) -> None:
        """Signs up through a set-up or invitation link."""
        origin = str(httpx.URL(link).copy_with(path="/")).rstrip("/")
        self.http = httpx.Client(
            base_url=origin, headers={"Origin": origin}, timeout=120, trust_env=False, **options
        )
        self.http.get(link)
        self.post(link, username=name, password1=_PASSWORD, password2=_PASSWORD)

    def post(self, address: str, files: Any = None, **fields: object) -> httpx.Response:
        headers = {"X-CSRFToken": self.http.cookies["csrftoken"]}
        return self.http.post(address, data=fields, files=files, headers=headers)

    def wait_for_job(self, address: str) -> None:
        while 'id="progress"' in self.http.get(address).text:
            time.sleep(0.2)

    def open(self, address: str) -> httpx.Response:
        return self.http.get(address).raise_for_status()

    def import_files(self, project: str, files: dict[str, bytes]) -> tuple[str, float, float]:
        """The new corpus's address, and the seconds until the preview and from there to the landing."""
        start = time.perf_counter()
        uploads = [("uploads", file) for file in files.items()]
        address = self.post(f"{project}import/", files=uploads).headers["Location"]
        self.wait_for_job(address)
        previewed = time.perf_counter()
        self.post(address, name="Corpus", **_CHOICES)
        self.wait_for_job(address)
        return self.http.get(address).headers["Location"], previewed - start, time.perf_counter() - previewed

    def train(self, project: str, corpora: list[str], preset: str = "fast") -> str:
        """Starts the job, and gives its address."""
        ids = [corpus.split("/")[2] for corpus in corpora]
        return self.post(f"{project}models/new/", name="Model", preset=preset, corpora=ids).headers[
            "Location"
        ]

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
    """One of Wenbai's commands, on the embedded set-up unless the variables say otherwise."""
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
    """The administrator of a new site, and the site's worker."""
    with running("start", "--port", "0", NBSITE_DATA_DIR=str(folder), **environment) as site:
        user = User(next(line.strip() for line in site.stdout or () if "/set-up/" in line), "first")
        while not user.http.get("/healthz").json()["worker"]:
            time.sleep(0.2)
        yield user, psutil.Process(site.pid).children()[0]
