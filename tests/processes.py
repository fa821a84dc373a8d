"""Runs Wenbai's commands and its server as real processes."""

import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass

import psutil

from benchmarks.site import User
from tests.needs import ROOT

MANAGE = [sys.executable, str(ROOT / "manage.py")]


def manage(*arguments, stdin=b"", **environment):
    done = subprocess.run(
        [*MANAGE, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        env=os.environ | environment,
        timeout=120,
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert "Traceback" not in done.stderr
    return done


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return result


@dataclass
class Site:
    url: str
    process: subprocess.Popen

    def set_up_link(self):
        return next(line.strip() for line in self.process.stdout if "/set-up/" in line)

    def worker(self):
        return eventually(psutil.Process(self.process.pid).children)[0]

    def administrator(self):
        return User(self.set_up_link(), "first")


@contextmanager
def running_site(data_dir, command="start", arguments=(), **environment):
    environment = os.environ | {"NBSITE_DATA_DIR": str(data_dir)} | environment
    command = [*MANAGE, command, "--port", "0", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment, encoding="utf-8") as process:
        try:
            yield Site(re.search(r"http://\S+", process.stdout.readline())[0], process)
        finally:
            process.terminate()
            process.wait(15)
