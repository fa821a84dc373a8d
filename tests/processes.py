"""Runs Wenbai's commands and its server as real processes."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass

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


@dataclass
class Site:
    url: str
    process: subprocess.Popen


@contextmanager
def running_site(data_dir, **environment):
    environment = os.environ | {"NBSITE_DATA_DIR": str(data_dir)} | environment
    command = [*MANAGE, "start", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment, encoding="utf-8") as process:
        try:
            yield Site(re.search(r"http://\S+", process.stdout.readline())[0], process)
        finally:
            process.terminate()
            process.wait(15)
