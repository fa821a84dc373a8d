"""Numbers the features that a model knows, and finds them in texts."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import compress, repeat

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from classifier.engine.arrays import Flags, Floats, Integers, run_starts
from classifier.engine.text import ngrams
from classifier.engine.text.batch import Batch
from classifier.engine.text.feature_config import FeatureConfig
from classifier.engine.text.features import FeatureKind, Occurrences, extract
from classifier.engine.text.ngram_trie import NgramTrie
from classifier.engine.text.normalise import code_points
from classifier.engine.text.positions import position_weights


class Vocabulary:
    """Sorted n-gram keys take the first ids, and sorted terms the rest."""

    def __init__(self, ngram_keys: Integers, terms: Sequence[str]) -> None:
        self.ngram_keys = ngram_keys
        self.terms = terms

    def __len__(self) -> int:
        return len(self.ngram_keys) + len(self.terms)

    @cached_property
    def tree(self) -> NgramTrie:
        return NgramTrie(self.ngram_keys, absent=len(self))

    @cached_property
    def _term_ids(self) -> dict[str, int]:
        return {term: feature for feature, term in enumerate(self.terms, len(self.ngram_keys))}

    def _find_terms(self, terms: Sequence[str]) -> Integers:
        return np.fromiter(map(self._term_ids.get, terms, repeat(len(self))), np.int64, len(terms))

    def find(self, occurrences: Occurrences) -> Integers:
        """Return each occurrence's id. An unknown feature gets len(self)."""
        if isinstance(occurrences.keys, list):
            return self._find_terms(occurrences.keys)
        return self.tree.find(occurrences.keys, int(occurrences.lengths))

    def values(
        self, ids: Integers, bounds: Integers, weights: Floats | None, *, once: bool
    ) -> sparse.csr_array:
        """Return a (texts, V + 1) matrix of the ids, whose last column is for unknown features.

        Text i has ids[bounds[i] : bounds[i + 1]]. A repeated feature is a repeated entry, unless it counts
        only `once`. It then has the highest of its position `weights`.
        """
        texts = len(bounds) - 1
        columns = len(self) + 1
        if once and weights is not None:
            cells = np.repeat(np.arange(texts), np.diff(bounds)) * columns + ids
            order = np.lexsort((-weights, cells))
            best = order[run_starts(cells[order])]
            return sparse.csr_array((weights[best], np.divmod(cells[best], columns)), shape=(texts, columns))
        entries = np.ones(len(ids)) if weights is None else weights
        # Summing duplicates works in place, so the caller's arrays are copied first.
        matrix = sparse.csr_array((entries, ids, bounds), shape=(texts, columns), copy=once)
        if once:
            matrix.sum_duplicates()
            matrix.data[:] = 1
        return matrix

    def matrix(self, batch: Batch, features: FeatureConfig, *, once: bool) -> sparse.csr_array:
        """Return the (texts, V) matrix of the known features in the batch."""
        return self.matrix_of(extract(batch, features), position_weights(batch, features), once=once)

    def matrix_of(
        self, kinds: Iterable[Occurrences], weights: Floats | None, *, once: bool
    ) -> sparse.csr_array:
        """Return the (texts, V) matrix of these occurrences. Entries may repeat, as in `values`."""
        parts = [
            self.values(self.find(occurrences), occurrences.bounds, occurrences.weights(weights), once=once)[
                :, :-1
            ]
            for occurrences in kinds
        ]
        # Side by side and then folded, because adding them would cost a pass over the whole vocabulary.
        wide = sparse.hstack(parts, "csr")
        return sparse.csr_array((wide.data, wide.indices % max(len(self), 1), wide.indptr), parts[0].shape)

    def ids_of(self, part: "Vocabulary") -> Integers:
        """Return this vocabulary's id for each feature of `part`, all of which it must hold."""
        return np.concatenate(
            [np.searchsorted(self.ngram_keys, part.ngram_keys), self._find_terms(part.terms)]
        )

    def select(self, keep: Flags) -> "Vocabulary":
        keep_grams, keep_terms = np.split(keep, [len(self.ngram_keys)])
        return Vocabulary(self.ngram_keys[keep_grams], list(compress(self.terms, keep_terms)))

    def text(self, feature: int) -> str:
        if feature < len(self.ngram_keys):
            return ngrams.ngram_text(int(self.ngram_keys[feature]))
        return self.terms[feature - len(self.ngram_keys)][1:]

    def kind(self, feature: int) -> FeatureKind:
        return FeatureKind(chr(self._kind_codes[feature]))

    def of_kind(self, kind: FeatureKind) -> Flags:
        return self._kind_codes == ord(kind)

    def listed(self) -> Flags:
        """Say which features a user listed, as keywords or seed words. None is dropped for being rare."""
        return self.of_kind(FeatureKind.KEYWORD) | self.of_kind(FeatureKind.SEED_WORD)

    @cached_property
    def kinds(self) -> list[FeatureKind]:
        return [kind for kind in FeatureKind if self.of_kind(kind).any()]

    @cached_property
    def _kind_codes(self) -> NDArray[np.uint8]:
        """Return the code point of each feature's FeatureKind. An n-gram's is the digit of its order."""
        orders = ord("0") + self.tree.orders
        prefixes = code_points("".join(term[0] for term in self.terms))
        return np.concatenate([orders, prefixes]).astype(np.uint8)

    def containing(self, text: str) -> Integers:
        """Return the ids of the features in which this normalised text occurs."""
        in_terms = np.fromiter((text in term[1:] for term in self.terms), bool, len(self.terms))
        return np.flatnonzero(np.concatenate([ngrams.contain(self.ngram_keys, text), in_terms]))
