"""A seeded random sample of a stream of unknown length."""

import random
from math import exp, log
from typing import Generic, TypeVar

Item = TypeVar("Item")


class Reservoir(Generic[Item]):
    """Li's algorithm L (1994), which costs next to nothing for an item that is passed over."""

    def __init__(self, size: int, seed: int = 0) -> None:
        self._size, self._chance, self._weight = size, random.Random(seed), 1.0
        self._items: list[Item] = []
        self.skip = 0  # The caller passes over this many items before the next `add`.

    def add(self, item: Item) -> None:
        if len(self._items) < self._size:
            self._items.append(item)
        else:
            self._items[self._chance.randrange(self._size)] = item
        if len(self._items) == self._size:
            self._weight *= exp(log(1 - self._chance.random()) / self._size)
            self.skip = int(log(1 - self._chance.random()) / log(1 - self._weight))

    def shuffled(self) -> list[Item]:
        return self._chance.sample(self._items, len(self._items))
