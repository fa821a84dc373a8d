"""A vocabulary's n-grams as a trie, which makes scoring take one look-up for each character."""

import sys
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from classifier.engine.arrays import Integers, gather, run_starts
from classifier.engine.text import ngrams
from classifier.engine.text.batch import Batch
from classifier.engine.text.key_index import KeyIndex


class _Branches(NamedTuple):
    """The sorted n-grams cut into runs, each of which extends one prefix of a certain order."""

    prefix_ids: NDArray[np.int32]  # for each run, or `absent` if it extends no known one
    sizes: NDArray[np.int32]


class NgramTrie:
    """Finds n-grams by key, and knows which are prefixes of which.

    The n-grams that start at one position are the longest of them and its prefixes. So a table that holds
    each n-gram's value plus its prefixes' values scores them all at once.
    """

    def __init__(self, keys: Integers, *, absent: int) -> None:
        """`keys` are sorted, which puts every n-gram after its prefixes."""
        self._keys = keys
        self._absent = absent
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
        """Return the id of each of these n-grams, which all have this order, or `absent`."""
        if order == 1:
            return self._character_ids.take(ngrams.first_symbols(keys))
        return self._index.find(keys)

    def longest(self, batch: Batch) -> Integers:
        """Return, for each position, the id of the longest known n-gram that starts there."""
        batch = batch.cut_from or batch
        if batch not in self._longest:
            ids = self.find(batch.windows, ngrams.MAX_ORDER)
            places = np.flatnonzero(ids == self._absent)
            for order in range(ngrams.MAX_ORDER - 1, 0, -1):
                shorter = self.find(ngrams.prefixes(gather(batch.windows, places), order), order)
                ids[places] = shorter
                places = gather(places, np.flatnonzero(shorter == self._absent))
            self._longest[batch] = ids
        return self._longest[batch]

    def with_prefixes(self, table: NDArray) -> NDArray:
        """Return the table with its prefixes' rows added to each n-gram's. The row for `absent` must be 0."""
        totals = table.copy()
        for prefix_ids, sizes in self._branches:
            inherited = np.repeat(table[prefix_ids], sizes, axis=0)
            totals[: len(inherited)] += inherited
        return totals

    def best_prefixes(self, values: NDArray) -> NDArray[np.int32]:
        """Return, for each id, the one with the highest value among itself and its prefixes."""
        values = np.append(values, values.dtype.type(-np.inf))
        best = np.arange(len(values), dtype=np.int32)
        for prefix_ids, sizes in self._branches:
            best_so_far = best[: sizes.sum()]
            prefix_is_better = np.repeat(values[prefix_ids], sizes) > values[best_so_far]
            np.copyto(best_so_far, np.repeat(prefix_ids, sizes), where=prefix_is_better)
        return best

    @cached_property
    def _branches(self) -> list[_Branches]:
        """Return the branches for each order that a prefix can have."""
        branches = []
        for order in range(1, ngrams.MAX_ORDER):
            is_longer = self.orders > order
            # A prefix is given a run of its own, because it does not extend itself.
            starts = run_starts(ngrams.prefixes(self._keys, order) ^ is_longer)
            prefixes = ngrams.prefixes(self._keys.take(starts), order)
            extends = is_longer.take(starts) & (self._keys.take(starts - 1) == prefixes)
            prefix_ids = np.where(extends, starts - 1, self._absent)
            sizes = np.diff(starts, append=len(self._keys))
            branches.append(_Branches(prefix_ids.astype(np.int32), sizes.astype(np.int32)))
        return branches
