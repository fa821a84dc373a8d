"""Processes that each hold the model. They are spawned, as they must be on Windows and macOS."""

import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor, wait
from contextlib import AbstractContextManager
from threading import Thread
from typing import Any, TypeVar

from classifier.engine.multi_label.model import AnyModel

Item = TypeVar("Item")
Result = TypeVar("Result")
_QUEUED_PER_PROCESS = 3
_UNREAD_RESULTS_PER_PROCESS = 12

# These are set only inside a worker process.
_model: AnyModel
_bytes_read: Any  # a number that all the processes share


def _start_worker(load_model: Callable[[], AnyModel], bytes_read: Any) -> None:
    global _model, _bytes_read
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The command decides what Ctrl-C does.
    _model = load_model()
    _bytes_read = bytes_read
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _call(work: Callable[[AnyModel, Item], Result], item: Item) -> Result:
    return work(_model, item)


def count_bytes(size: int) -> None:
    """Add to the progress bar's count, from inside a worker."""
    with _bytes_read.get_lock():
        _bytes_read.value += size


class Workers(AbstractContextManager["Workers"]):
    """`jobs` processes at work, whose results come in the items' order."""

    def __init__(self, load_model: Callable[[], AnyModel], jobs: int) -> None:
        self.model = load_model()
        self.jobs = jobs
        if jobs > 1:
            context = multiprocessing.get_context("spawn")
            self._bytes_read = context.Value("q", 0)
            arguments = (load_model, self._bytes_read)
            # A pool starts no process until it is given work.
            self._full_pool = ProcessPoolExecutor(jobs, context, _start_worker, arguments)
            self._helper_pool = ProcessPoolExecutor(jobs - 1, context, _start_worker, arguments)

    def map(self, work: Callable[[AnyModel, Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """Yield each item's result. This process works too: it takes an item when the others have enough."""
        waiting = deque[Future[Result]]()
        max_queued = _QUEUED_PER_PROCESS * (self.jobs - 1)
        max_unread = _UNREAD_RESULTS_PER_PROCESS * self.jobs
        for number, item in enumerate(items):
            queued = sum(not future.done() for future in waiting)
            # The first item is done here, so that a small input starts no process.
            if number > 0 and queued < max_queued:
                future = self._helper_pool.submit(_call, work, item)
            else:
                future = Future()
                future.set_result(work(self.model, item))
            waiting.append(future)
            while waiting and (waiting[0].done() or len(waiting) > max_unread):
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()

    def map_long(
        self,
        work: Callable[[AnyModel, Item], Result],
        items: Iterable[Item],
        on_bytes: Callable[[int], object],
    ) -> Iterator[Result]:
        """Yield the results of long items, such as whole shards. This process only reports progress."""
        waiting = deque(self._full_pool.submit(_call, work, item) for item in items)
        bytes_counted = 0
        while waiting:
            wait([waiting[0]], timeout=0.2)
            bytes_read = self._bytes_read.value
            on_bytes(bytes_read - bytes_counted)
            bytes_counted = bytes_read
            if waiting[0].done():
                yield waiting.popleft().result()

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if self.jobs > 1:
            if error:
                for child in multiprocessing.active_children():
                    child.terminate()
            self._full_pool.shutdown(cancel_futures=True)
            self._helper_pool.shutdown(cancel_futures=True)
