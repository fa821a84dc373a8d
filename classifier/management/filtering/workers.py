"""Processes that each hold the model. They are spawned, as they must be on Windows and macOS."""

import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, wait
from contextlib import AbstractContextManager
from threading import Thread
from typing import Any, TypeVar

from django.core.management.base import CommandError

from classifier.engine.scoring.model import Model
from classifier.library.classifiers import Classifier, model_in

Item = TypeVar("Item")
Result = TypeVar("Result")
_AHEAD = 3  # items for each process
_own: dict[str, Any] = {}  # in a worker


def _begin(classifier: Classifier, counter: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The command decides what Ctrl-C does.
    _own.update(model=model_in(classifier), counter=counter)
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _call(work: Callable[[Model, Item], Result], item: Item) -> Result:
    return work(_own["model"], item)


def count_bytes(size: int) -> None:
    """In a worker, for the progress bar."""
    with _own["counter"].get_lock():
        _own["counter"].value += size


class Workers(AbstractContextManager["Workers"]):
    """`jobs` processes at work, whose results come in the items' order."""

    def __init__(self, classifier: Classifier, jobs: int) -> None:
        self.model, self.jobs, self._pool = model_in(classifier), jobs, None
        if jobs > 1:
            context = multiprocessing.get_context("spawn")
            self._counter = context.Value("q", 0)
            self._pool = ProcessPoolExecutor(jobs, context, _begin, (classifier, self._counter))
            self._shared = ProcessPoolExecutor(jobs - 1, context, _begin, (classifier, self._counter))

    def map(self, work: Callable[[Model, Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """This process is one of them: it takes an item whenever the others have enough."""
        waiting = deque[Future[Result]]()
        for number, item in enumerate(items):
            # The first is its own, so that a small input starts no process.
            if number and sum(not each.done() for each in waiting) < _AHEAD * (self.jobs - 1):
                waiting.append(self._shared.submit(_call, work, item))
            else:
                waiting.append(own := Future[Result]())
                own.set_result(work(self.model, item))
            while waiting and (waiting[0].done() or len(waiting) > 4 * _AHEAD * self.jobs):
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()

    def map_long(
        self, work: Callable[[Model, Item], Result], items: Iterable[Item], on_bytes: Callable[[int], object]
    ) -> Iterator[Result]:
        """For whole shards. This process only watches."""
        assert self._pool
        waiting, counted = deque(self._pool.submit(_call, work, item) for item in items), 0
        while waiting:
            wait([waiting[0]], 0.2)
            on_bytes(-counted + (counted := self._counter.value))
            if waiting[0].done():
                yield waiting.popleft().result()

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if self._pool:
            for child in multiprocessing.active_children() if error else ():
                child.terminate()
            for pool in (self._pool, self._shared):
                pool.shutdown(cancel_futures=True)
        if isinstance(error, BrokenExecutor):
            raise CommandError(
                "A process was killed, perhaps for want of memory. Try fewer --jobs."
            ) from error
