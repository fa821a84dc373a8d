"""A vocabulary's n-grams as a trie, which makes scoring take one look-up for each character."""

import sys
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from classifier.engine.arrays import Integers, gather, run_starts
from classifier.engine.text import ngrams
from classifier.engine.text.batch import Batch
from classifier.engine.text.key_index import KeyIndex


class NgramTrie:
    """The n-grams that start at one position are the longest of them and its prefixes.

    So a table that holds each n-gram's value plus its prefixes' values scores them all at once.
    """

    def __init__(self, keys: Integers, *, absent: int) -> None:
        """`keys` are sorted, which puts every n-gram after its prefixes."""
        self._keys, self._absent = keys, absent
        self._longest: WeakKeyDictionary[Batch, Integers] = WeakKeyDictionary()

    @cached_property
    def orders(self) -> NDArray[np.int8]:
        return ngrams.orders(self._keys)

    @cached_property
    def _index(self) -> KeyIndex:
        return KeyIndex(self._keys, absent=self._absent)

    @cached_property
    def _character_ids(self) -> Integers:
        ids = np.full(sys.maxunicode + 1, self._absent)
        singles = np.flatnonzero(self.orders == 1)
        ids[ngrams.first_symbols(self._keys[singles])] = singles
        return ids

    def find(self, keys: Integers, order: int) -> Integers:
        return self._character_ids.take(ngrams.first_symbols(keys)) if order == 1 else self._index.find(keys)

    def longest(self, batch: Batch) -> Integers:
        """At each position, the id of the longest known n-gram that starts there."""
        if batch not in self._longest:
            ids = self.find(batch.windows, ngrams.MAX_ORDER)
            places = np.flatnonzero(ids == self._absent)
            for order in range(ngrams.MAX_ORDER - 1, 0, -1):
                ids[places] = found = self.find(ngrams.prefixes(gather(batch.windows, places), order), order)
                places = gather(places, np.flatnonzero(found == self._absent))
            self._longest[batch] = ids
        return self._longest[batch]

    def with_prefixes(self, table: NDArray) -> NDArray:
        """Adds to each n-gram's row the rows of its prefixes. The row for `absent` must be zero."""
        totals = table.copy()
        for heads, sizes in self._branches:
            inherited = np.repeat(table[heads], sizes, axis=0)
            totals[: len(inherited)] += inherited
        return totals

    def best_prefixes(self, values: NDArray) -> NDArray[np.int32]:
        """For each id, the one with the highest value among itself and its prefixes."""
        values = np.append(values, values.dtype.type(-np.inf))
        best = np.arange(len(values), dtype=np.int32)
        for heads, sizes in self._branches:
            own = best[: sizes.sum()]
            np.copyto(own, np.repeat(heads, sizes), where=np.repeat(values[heads], sizes) > values[own])
        return best

    @cached_property
    def _branches(self) -> list[NDArray[np.int32]]:
        """For each shorter order, runs of n-grams that extend one prefix: its id, and their number."""
        branches = []
        for order in range(1, ngrams.MAX_ORDER):
            is_longer = self.orders > order
            # A prefix is given a run of its own, because it does not extend itself.
            starts = run_starts(ngrams.prefixes(self._keys, order) ^ is_longer)
            prefixes = ngrams.prefixes(self._keys.take(starts), order)
            extends = is_longer.take(starts) & (self._keys.take(starts - 1) == prefixes)
            heads = np.where(extends, starts - 1, self._absent)
            branches.append(np.array([heads, np.diff(starts, append=len(self._keys))], np.int32))
        return branches
