"""Timing, and the table of targets that each benchmark prints."""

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
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def seconds(work: Callable[[], object], *, repeats: int = 1) -> float:
    """The best of several runs."""
    return min(timed(work)[1] for _ in range(repeats))


def percent(flags: ArrayLike) -> float:
    return 100 * float(np.mean(np.asarray(flags)))


class Process(NamedTuple):
    seconds: float
    megabytes: float


def run_python(arguments: Sequence[object]) -> Process:
    """A whole process's time and peak resident memory."""
    start, peak = time.perf_counter(), 0
    command = [sys.executable, *map(str, arguments)]
    process = psutil.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, process.memory_info().rss)
        time.sleep(0.005)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Process(time.perf_counter() - start, peak / 1e6)


@contextmanager
def peak_memory(processes: Sequence[psutil.Process]) -> Iterator[list[float]]:
    """Each one's highest resident memory meanwhile, in MB."""
    peaks, stop = [0.0] * len(processes), Event()

    def watch() -> None:
        while not stop.wait(0.02):
            peaks[:] = (
                max(peak, each.memory_info().rss / 1e6) for peak, each in zip(peaks, processes, strict=True)
            )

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
