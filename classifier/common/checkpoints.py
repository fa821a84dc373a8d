"""Places where long work may be paused or stopped, without knowing who waits for it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_check = ContextVar[Callable[[], None]]("check", default=lambda: None)


def checkpoint() -> None:
    """Raise if the work is no longer wanted. Call this between the steps of any long loop."""
    _check.get()()


@contextmanager
def checked_by(check: Callable[[], None]) -> Iterator[None]:
    """Make each `checkpoint` inside the `with` block call `check`."""
    token = _check.set(check)
    try:
        yield
    finally:
        _check.reset(token)
