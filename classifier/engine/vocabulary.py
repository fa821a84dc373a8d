"""Numbers the features that a model knows, and finds them in texts."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import compress, repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from classifier.engine import grams
from classifier.engine.arrays import Flags, Integers
from classifier.engine.features import FeatureKind, extract
from classifier.engine.key_index import KeyIndex
from classifier.engine.normalise import Batch, code_points
from classifier.engine.recipe import Features


class Matches(NamedTuple):
    """Occurrences of known features, ordered by where they start in the batch."""

    ids: Integers
    starts: Integers
    lengths: Integers | int


class Vocabulary:
    """Sorted n-gram keys take the first ids, and sorted terms the rest."""

    def __init__(self, gram_keys: Integers, terms: Sequence[str]) -> None:
        self.gram_keys = gram_keys
        self.terms = terms

    def __len__(self) -> int:
        return len(self.gram_keys) + len(self.terms)

    @cached_property
    def _gram_index(self) -> KeyIndex:
        return KeyIndex(self.gram_keys)

    @cached_property
    def _term_ids(self) -> dict[str, int]:
        return {term: feature for feature, term in enumerate(self.terms, len(self.gram_keys))}

    def _find_terms(self, terms: Sequence[str]) -> tuple[Integers, Integers]:
        ids = np.fromiter(map(self._term_ids.get, terms, repeat(-1)), np.int64, len(terms))
        present = np.flatnonzero(ids >= 0)
        return present, ids.take(present)

    def match(self, batch: Batch, features: Features) -> Iterator[Matches]:
        for keys, starts, lengths in extract(batch, features):
            present, ids = self._find_terms(keys) if isinstance(keys, list) else self._gram_index.find(keys)
            yield Matches(
                ids, starts.take(present), lengths if isinstance(lengths, int) else lengths[present]
            )

    def matrix(self, batch: Batch, features: Features, *, once: bool) -> sparse.csr_array:
        """Texts by features. A repeated feature is a repeated entry, unless it counts only `once`."""
        found = list(self.match(batch, features))
        row_starts = [np.searchsorted(matches.starts, batch.bounds) for matches in found]
        pointers = np.sum(row_starts, axis=0)
        ids = np.empty(pointers[-1], np.int64)
        free = pointers[:-1].copy()
        for matches, starts in zip(found, row_starts, strict=True):
            sizes = np.diff(starts)
            ids[np.repeat(free - starts[:-1], sizes) + np.arange(len(matches.ids))] = matches.ids
            free += sizes
        matrix = sparse.csr_array((np.ones(len(ids)), ids, pointers), shape=(batch.size, len(self)))
        if once:
            matrix.sum_duplicates()
            matrix.data[:] = 1
        return matrix

    def ids_of(self, part: "Vocabulary") -> Integers:
        """This vocabulary's id for each feature of `part`, all of which it must hold."""
        return np.concatenate(
            [np.searchsorted(self.gram_keys, part.gram_keys), self._find_terms(part.terms)[1]]
        )

    def select(self, keep: Flags) -> "Vocabulary":
        keep_grams, keep_terms = np.split(keep, [len(self.gram_keys)])
        return Vocabulary(self.gram_keys[keep_grams], list(compress(self.terms, keep_terms)))

    def text(self, feature: int) -> str:
        if feature < len(self.gram_keys):
            return grams.gram_text(int(self.gram_keys[feature]))
        return self.terms[feature - len(self.gram_keys)][1:]

    def kind(self, feature: int) -> FeatureKind:
        return FeatureKind(chr(self._kind_codes[feature]))

    def of_kind(self, kind: FeatureKind) -> Flags:
        return self._kind_codes == ord(kind)

    @cached_property
    def kinds(self) -> list[FeatureKind]:
        return [kind for kind in FeatureKind if self.of_kind(kind).any()]

    @cached_property
    def _kind_codes(self) -> NDArray[np.uint8]:
        orders = ord("0") + np.count_nonzero(grams.unpack(self.gram_keys), axis=0)
        prefixes = code_points("".join(term[0] for term in self.terms))
        return np.concatenate([orders, prefixes]).astype(np.uint8)

    def containing(self, text: str) -> Integers:
        """The features in which this normalised text occurs."""
        in_terms = np.fromiter((text in term[1:] for term in self.terms), bool, len(self.terms))
        return np.flatnonzero(np.concatenate([grams.contain(self.gram_keys, text), in_terms]))
