"""Timing, and the table of targets that each benchmark prints."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from threading import Event, Thread
from typing import NamedTuple, TypeVar

import numpy as np
import psutil
from numpy.typing import ArrayLike

from benchmarks.data import ROOT

Result = TypeVar("Result")


def timed(work: Callable[[], Result]) -> tuple[Result, float]:
    """Return the work's result, and the seconds that it took."""
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def seconds(work: Callable[[], object], *, repeats: int = 1) -> float:
    """Return the shortest time of several runs."""
    runs = (timed(work) for _ in range(repeats))
    return min(spent for _, spent in runs)


def cpu_timed(work: Callable[[], Result]) -> tuple[Result, float]:
    """Return the work's result, and the CPU seconds that it took."""
    start = time.process_time()
    return work(), time.process_time() - start


def cpu_seconds_in_turns(*works: Callable[[], object], turns: int = 3) -> list[float]:
    """Return each work's shortest CPU time. They take turns, so that a busy spell slows them all."""
    times = [[cpu_timed(work)[1] for work in works] for _ in range(turns)]
    return np.min(times, axis=0).tolist()


def percent(flags: ArrayLike) -> float:
    return 100 * float(np.mean(np.asarray(flags)))


class Process(NamedTuple):
    seconds: float
    megabytes: float
    cpu_seconds: float  # Unlike `seconds`, it leaves out the wait for a busy machine.


def run_python(arguments: Sequence[object]) -> Process:
    return run([sys.executable, *arguments])


def run(arguments: Sequence[object]) -> Process:
    """Run a command to its end, and return the process's times and peak resident memory."""
    start = time.perf_counter()
    peak = 0
    cpu_seconds = 0.0
    command = list(map(str, arguments))
    # Python keeps its compiled modules on a user's computer, so compiling them is no part of a start.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    process = psutil.Popen(
        command, cwd=ROOT, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, process.memory_info().rss)
            used = process.cpu_times()
            cpu_seconds = used.user + used.system
        time.sleep(0.005)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Process(time.perf_counter() - start, peak / 1e6, cpu_seconds)


@contextmanager
def peak_memory(processes: Sequence[psutil.Process]) -> Iterator[list[float]]:
    """Yield a list that keeps each process's highest resident memory so far, in MB."""
    peaks = [0.0] * len(processes)
    stop = Event()

    def watch() -> None:
        while not stop.wait(0.02):
            for number, process in enumerate(processes):
                peaks[number] = max(peaks[number], process.memory_info().rss / 1e6)

    Thread(target=watch, daemon=True).start()
    try:
        yield peaks
    finally:
        stop.set()


class Targets:
    """Prints a Markdown table, and exits non-zero if any target is missed."""

    def __init__(self) -> None:
        self._missed = False
        print("| Measure | Result | Target | Met | Detail |\n| --- | --- | --- | --- | --- |")

    def at_least(self, name: str, value: float, target: float, detail: str = "") -> None:
        self._row(name, value, f"≥ {target:.4g}", value >= target, detail)

    def at_most(self, name: str, value: float, target: float, detail: str = "") -> None:
        self._row(name, value, f"≤ {target:.4g}", value <= target, detail)

    def note(self, name: str, value: float, detail: str = "") -> None:
        print(f"| {name} | {value:.2f} | | | {detail} |", flush=True)

    def _row(self, name: str, value: float, target: str, met: bool, detail: str) -> None:
        self._missed |= not met
        print(f"| {name} | {value:.2f} | {target} | {'yes' if met else 'NO'} | {detail} |", flush=True)

    def exit(self) -> None:
        sys.exit(int(self._missed))
