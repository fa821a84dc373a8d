"""Runs Wenbai's commands and its server as real processes."""

import os
import re
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass

import psutil

from benchmarks.site import User
from tests.needs import IS_WINDOWS, ROOT

MANAGE = [sys.executable, str(ROOT / "manage.py")]
PATIENCE = 4 if IS_WINDOWS else 1  # Under Wine, a process takes several times as long to start.

# Windows sends Ctrl-C to a whole console, and only from a process that has joined it.
_PRESS_CTRL_C = """
import ctypes, sys
kernel = ctypes.windll.kernel32
kernel.FreeConsole()
assert kernel.AttachConsole(int(sys.argv[1]))
kernel.SetConsoleCtrlHandler(None, True)
assert kernel.GenerateConsoleCtrlEvent(0, 0)
"""


def manage(*arguments, stdin=b"", **environment):
    done = subprocess.run(
        [*MANAGE, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        env=os.environ | environment,
        timeout=120 * PATIENCE,
    )
    done.stdout = done.stdout.decode().replace(os.linesep, "\n")
    done.stderr = done.stderr.decode().replace(os.linesep, "\n")
    assert "Traceback" not in done.stderr
    return done


def is_private(path):
    """Say whether only its owner may read a file. Windows has no modes, and leaves that to the folder."""
    return path.is_file() if IS_WINDOWS else path.stat().st_mode & 0o077 == 0


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds * PATIENCE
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

    def send_signal(self, number):
        if IS_WINDOWS and number == signal.SIGINT:
            subprocess.run([sys.executable, "-c", _PRESS_CTRL_C, str(self.process.pid)], check=True)
        else:
            self.process.send_signal(number)

    def worker(self):
        def workers():
            children = psutil.Process(self.process.pid).children(recursive=True)
            if IS_WINDOWS:  # Its console is a child too.
                return [child for child in children if "worker" in child.cmdline()]
            return children

        return eventually(workers)[0]

    def administrator(self):
        return User(self.set_up_link(), "first")


@contextmanager
def running_site(data_dir, command="start", arguments=(), **environment):
    environment = os.environ | {"NBSITE_DATA_DIR": str(data_dir)} | environment
    command = [*MANAGE, command, "--port", "0", *arguments]
    own_console = subprocess.CREATE_NO_WINDOW if IS_WINDOWS else 0  # so that its Ctrl-C reaches no test
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, env=environment, encoding="utf-8", creationflags=own_console
    ) as process:
        try:
            yield Site(re.search(r"http://\S+", process.stdout.readline())[0], process)
        finally:
            process.terminate()
            process.wait(15)
