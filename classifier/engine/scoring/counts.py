"""Counts features by class. Counts add up, so texts may arrive in any chunks and any order."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from classifier.engine.arrays import Flags, Integers, run_starts
from classifier.engine.examples import Example
from classifier.engine.scoring.vocabulary import Vocabulary
from classifier.engine.text import ngrams
from classifier.engine.text.batch import Batch
from classifier.engine.text.feature_config import FeatureConfig
from classifier.engine.text.features import Occurrences, extract_ngrams, extract_terms, prepared

# Larger than a scoring batch: the more repeats one sort removes, the less is left to merge.
_SORT_CHARACTERS = 1_000_000


@dataclass(frozen=True)
class Counts:
    """How often each of V features occurs in each of K classes."""

    labels: tuple[str, ...]
    documents: Integers  # (K,): the texts in each class
    vocabulary: Vocabulary
    table: sparse.csr_array  # (V, K)

    @cached_property
    def class_totals(self) -> Integers:
        return self.table.sum(axis=0, dtype=np.int64)

    @cached_property
    def feature_totals(self) -> Integers:
        return self.table @ np.ones(len(self.labels), self.table.dtype)

    @property
    def size(self) -> int:
        """Return the number of features, as smoothing counts them."""
        return len(self.vocabulary)

    def at_least(self, minimum: int) -> "Counts":
        return self.select(frequent(self.vocabulary, self.feature_totals, minimum))

    def strongest(self, number: int) -> "Counts":
        """Return the counts of the features with the highest χ² against the class, and of listed words."""
        shares = self.class_totals / max(self.class_totals.sum(), 1)
        inverse_shares = np.divide(1, shares, out=np.zeros_like(shares), where=shares > 0)
        # χ² = Σ observed² / expected − total, where a class expects its share of the feature's total.
        squares = self.table.astype(float).power(2) @ inverse_shares
        chi_squared = squares / np.maximum(self.feature_totals, 1) - self.feature_totals
        keep = self.vocabulary.listed()
        keep[np.argsort(-chi_squared, kind="stable")[:number]] = True
        return self.select(keep)

    def select(self, keep: Flags) -> "Counts":
        if keep.all():
            return self
        return Counts(self.labels, self.documents, self.vocabulary.select(keep), self.table[keep])

    def without(self, part: "Counts") -> "Counts":
        """Return the counts that are left when the texts counted in `part` are taken back."""
        columns = np.array([self.labels.index(label) for label in part.labels], np.int32)
        cells = part.table.tocoo()
        ids = self.vocabulary.ids_of(part.vocabulary).astype(np.int32)
        documents = self.documents.copy()
        documents[columns] -= part.documents
        taken = sparse.csr_array((cells.data, (ids[cells.row], columns[cells.col])), shape=self.table.shape)
        return Counts(self.labels, documents, self.vocabulary, self.table - taken)


@dataclass(frozen=True)
class CountsSubset(Counts):
    """Some rows of a larger table. It keeps that table's totals, so their weights stay the same."""

    whole_size: int
    whole_totals: Integers

    @property
    def size(self) -> int:
        return self.whole_size

    @cached_property
    def class_totals(self) -> Integers:
        return self.whole_totals


def frequent(vocabulary: Vocabulary, totals: Integers, minimum: int) -> Flags:
    """Say which features were seen this often. A listed word needs only to have been seen."""
    keep = totals >= minimum
    if minimum > 1:
        keep |= vocabulary.listed() & (totals > 0)
    return keep


class FeatureCounter:
    """Accumulates examples into Counts. With `once`, a feature counts once in each text."""

    def __init__(self, features: FeatureConfig, *, once: bool) -> None:
        self._features = features
        self._classes: defaultdict[str, _ClassCounter] = defaultdict(lambda: _ClassCounter(features, once))

    def add(self, examples: Iterable[Example]) -> "FeatureCounter":
        texts = defaultdict(list)
        for label, text in examples:
            texts[label].append(text)
        for label, class_texts in texts.items():
            self.add_texts(label, class_texts)
        return self

    def add_texts(self, label: str, texts: Sequence[str]) -> None:
        for batch in prepared(texts, self._features, _SORT_CHARACTERS):
            self._classes[label].add(batch)

    def packed(self) -> dict[str, "PackedCounts"]:
        """Return the counts of each class, in a form that another process can `absorb`."""
        return {label: counter.packed() for label, counter in self._classes.items()}

    def absorb(self, packed: dict[str, "PackedCounts"]) -> None:
        for label, part in packed.items():
            self._classes[label].absorb(part)

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(sorted(self._classes))

    def counts(self) -> Counts:
        if not self._classes:
            nothing = np.empty(0, np.int64)
            return Counts((), nothing, Vocabulary(nothing, []), sparse.csr_array((0, 0), dtype=np.int32))
        classes = [self._classes[label] for label in self.labels]
        runs = [counter.ngram_counts() for counter in classes]
        keys = np.concatenate([run.keys for run in runs])
        keys.sort(kind="stable")
        keys = keys.take(run_starts(keys))
        terms = sorted(set().union(*(counter.terms for counter in classes)))
        vocabulary = Vocabulary(keys, terms)
        # The table is built a column at a time: for each class, its features' ids and their counts.
        ids = []
        values = []
        for counter, run in zip(classes, runs, strict=True):
            ids.append(vocabulary.ids_of(Vocabulary(run.keys, list(counter.terms))))
            values += [run.counts, np.fromiter(counter.terms.values(), np.int64)]
        column_bounds = np.cumsum([0, *map(len, ids)], dtype=np.int32)
        table = sparse.csc_array(
            (np.concatenate(values, dtype=np.int32), np.concatenate(ids, dtype=np.int32), column_bounds),
            shape=(len(vocabulary), len(classes)),
        ).tocsr()
        return Counts(self.labels, np.array([counter.documents for counter in classes]), vocabulary, table)


class PackedCounts(NamedTuple):
    """One class's counts, with its n-grams' keys and counts as little-endian bytes."""

    documents: int
    terms: dict[str, int]
    keys: bytes
    counts: bytes


class _Run(NamedTuple):
    """Some n-grams, and how often each occurred."""

    keys: Integers  # sorted and distinct
    counts: Integers


class _ClassCounter:
    """Counts one class. Each batch adds a sorted run of n-grams, and the runs are merged now and then."""

    def __init__(self, features: FeatureConfig, once: bool) -> None:
        self._features = features
        self._once = once
        self.documents = 0
        self.terms: Counter[str] = Counter()
        self._runs = [_Run(np.empty(0, np.int64), np.empty(0, np.int64))]

    def add(self, batch: Batch) -> None:
        self.documents += batch.size
        for occurrences in extract_terms(batch, self._features):
            self.terms.update(_terms_once(occurrences) if self._once else occurrences.keys)
        if self._once:
            self._runs += map(_grams_once, extract_ngrams(batch, self._features))
        elif self._features.character_orders:
            # Only the longest n-grams are sorted and merged. The shorter ones are their prefixes.
            keys = ngrams.prefixes(batch.windows, max(self._features.character_orders))
            self._runs.append(_Run(*np.unique(keys, return_counts=True)))
        # Merging only when the new runs outweigh the merged one keeps the total work near linear.
        if sum(len(run.keys) for run in self._runs[1:]) > len(self._runs[0].keys):
            self._runs = [_merge(self._runs)]

    def packed(self) -> PackedCounts:
        whole = _merge(self._runs)
        return PackedCounts(
            documents=self.documents,
            terms=dict(self.terms),
            keys=whole.keys.astype("<i8").tobytes(),
            counts=whole.counts.astype("<u4").tobytes(),
        )

    def absorb(self, part: PackedCounts) -> None:
        self.documents += part.documents
        self.terms.update(part.terms)
        self._runs.append(_Run(np.frombuffer(part.keys, "<i8"), np.frombuffer(part.counts, "<u4")))

    def ngram_counts(self) -> _Run:
        """Return the counts of the n-grams of every order that can be features."""
        whole = _merge(self._runs)
        self._runs = [whole]
        if not self._once and len(whole.keys):
            orders = set(self._features.character_orders)
            whole = _merge([_add_equal(ngrams.prefixes(whole.keys, order), whole.counts) for order in orders])
        keep = ngrams.are_features(whole.keys, edges=self._features.edges)
        return _Run(whole.keys[keep], whole.counts[keep].astype(np.int32))


def _merge(runs: list[_Run]) -> _Run:
    keys = np.concatenate([run.keys for run in runs])
    counts = np.concatenate([run.counts for run in runs])
    order = np.argsort(keys, kind="stable")  # The stable sort merges sorted runs without sorting them.
    keys, counts = keys.take(order), counts.take(order)
    return _add_equal(keys, counts)


def _add_equal(sorted_keys: Integers, counts: Integers) -> _Run:
    """Return each distinct key with the sum of its counts."""
    starts = run_starts(sorted_keys)
    return _Run(sorted_keys.take(starts), np.add.reduceat(counts, starts))


def _terms_once(occurrences: Occurrences) -> Iterable[str]:
    """Yield each term once for every text that has it."""
    return (term for term, _ in set(zip(occurrences.keys, occurrences.owners().tolist(), strict=True)))


def _grams_once(occurrences: Occurrences) -> _Run:
    """Return each n-gram with the number of texts that have it."""
    order = np.argsort(occurrences.keys, kind="stable")
    keys, owners = np.take(occurrences.keys, order), occurrences.owners().take(order)
    is_first_in_text = (np.diff(keys, prepend=-1) != 0) | (np.diff(owners, prepend=-1) != 0)
    return _add_equal(keys, is_first_in_text.astype(np.int64))
