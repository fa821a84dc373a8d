"""A sample of a fixed size from a stream of unknown length."""

from collections.abc import Iterable
from math import inf
from typing import Generic, TypeVar

Item = TypeVar("Item")


class Sample(Generic[Item]):
    """Keeps the items with the lowest lots, which is known as bottom-k sampling.

    A lot is a number that the caller draws for an item. Random lots give a random sample. Lots that are
    hashes of the items give the same sample in whatever order, and in however many parts, the items arrive.
    Where two lots are equal, the smaller item comes first.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        self._entries: list[tuple[float, Item]] = []
        # An item with a higher lot cannot be in the sample, so a caller need not even build it.
        self.cutoff: float = inf

    def add(self, lot: float, item: Item) -> None:
        if lot > self.cutoff:
            return
        self._entries.append((lot, item))
        if len(self._entries) >= 2 * self._size:
            self._trim()

    def extend(self, lots: Iterable[float], items: Iterable[Item]) -> None:
        for lot, item in zip(lots, items, strict=True):
            if lot <= self.cutoff:
                self.add(lot, item)

    def items(self) -> list[Item]:
        """Return the sample, lowest lot first. Any first part of it is therefore a sample too."""
        self._trim()
        return [item for _, item in self._entries]

    def _trim(self) -> None:
        self._entries.sort()
        del self._entries[self._size :]
        if self._entries and len(self._entries) == self._size:
            self.cutoff, _ = self._entries[-1]
