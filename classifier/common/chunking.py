"""Cuts a stream into lists that are small enough to hold in memory."""

from collections.abc import Callable, Iterable, Iterator, Sized
from math import inf
from typing import TypeVar

from classifier.common.checkpoints import checkpoint

Item = TypeVar("Item")


def chunks(
    items: Iterable[Item], text_of: Callable[[Item], Sized], *, characters: int, rows: float = inf
) -> Iterator[list[Item]]:
    """Yield lists that end on reaching either size. Each text counts as one character more than it has."""
    chunk = []
    size = 0
    for item in items:
        chunk.append(item)
        size += len(text_of(item)) + 1
        if size >= characters or len(chunk) >= rows:
            yield chunk
            checkpoint()
            chunk = []
            size = 0
    if chunk:
        yield chunk
