"""How far a long computation has come, as a share from 0 to 1."""

from collections.abc import Callable

OnProgress = Callable[[float], None]


def unwatched(share: float) -> None:
    pass


def within(on_progress: OnProgress, start: float, end: float) -> OnProgress:
    """Return the callback for a step that takes the whole computation from `start` to `end`."""
    return lambda share: on_progress(start + (end - start) * share)


def step(on_progress: OnProgress, number: int, steps: int) -> OnProgress:
    """Report that one of several equal steps, numbered from 0, has begun, and return its callback."""
    on_progress(number / steps)
    return within(on_progress, number / steps, (number + 1) / steps)
