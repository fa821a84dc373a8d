"""Seed words give a class a head start, which fades as labelled rows show what the words are worth.

Stored naive Bayes models depend on these rules, so they must never change. See docs/methods.md.
"""

import numpy as np
from scipy import sparse

from classifier.engine.arrays import Floats, Integers
from classifier.engine.examples import classes_of
from classifier.engine.scoring.counts import Counts
from classifier.engine.scoring.vocabulary import Vocabulary
from classifier.engine.scoring.weights import LearnedWeights, Weights, stored_columns
from classifier.engine.text.feature_config import FeatureConfig
from classifier.engine.text.features import FeatureKind
from classifier.engine.text.normalise import class_named

_HEAD_START_BITS = 10.0
# A head start is halved once labelled rows have held the seed feature this often.
_HALVING_COUNT = 10
# A class with no rows starts this far behind, so that it never wins a tie.
_HANDICAP_BITS = 1.0


def seeded_counts(counts: Counts, features: FeatureConfig) -> Counts:
    """Return the counts with zeros for the seed features, and for their classes, that no row has."""
    if not features.seed_words:
        return counts
    labels = classes_of(counts.labels, features.seed_words)
    vocabulary = seeded_vocabulary(counts.vocabulary, features)
    ids = vocabulary.ids_of(counts.vocabulary).astype(np.int32)
    columns = np.array([labels.index(label) for label in counts.labels], np.int32)
    cells = counts.table.tocoo()
    shape = len(vocabulary), len(labels)
    table = sparse.csr_array((cells.data, (ids[cells.row], columns[cells.col])), shape)
    documents = np.zeros(len(labels), np.int64)
    documents[columns] = counts.documents
    return Counts(labels, documents, vocabulary, table)


def seeded_vocabulary(vocabulary: Vocabulary, features: FeatureConfig) -> Vocabulary:
    """Return the vocabulary with every seed feature, whether or not a training text had it."""
    missing = {FeatureKind.SEED_WORD + label for label in features.seed_labels}.difference(vocabulary.terms)
    if not missing:
        return vocabulary
    return Vocabulary(vocabulary.ngram_keys, sorted([*vocabulary.terms, *missing]))


def head_starts(counts: Counts) -> sparse.csr_array:
    """Return the bits that each seed feature adds to its own class, with shape (V, K)."""
    vocabulary = counts.vocabulary
    bits = sparse.dok_array(counts.table.shape)
    for feature in np.flatnonzero(vocabulary.of_kind(FeatureKind.SEED_WORD)).tolist():
        label = class_named(vocabulary.text(feature), counts.labels)
        if label is not None:
            seen = counts.feature_totals[feature]
            bits[feature, counts.labels.index(label)] = _HEAD_START_BITS / (1 + seen / _HALVING_COUNT)
    return bits.tocsr()


class SeededWeights(Weights):
    """A method's weights with the head starts added.

    The method knows nothing of a class that has no rows. That class takes the mean of the other classes'
    weights, so only its seed words can put it ahead.
    """

    def __init__(self, weights: Weights, counts: Counts) -> None:
        self.shape = weights.shape
        self._weights = weights
        self._has_rows = counts.documents > 0
        self._head_starts = head_starts(counts)
        self.bias = self._filled(weights.bias) - np.where(self._has_rows, 0, _HANDICAP_BITS)

    def rows(self, ids: Integers | slice) -> Floats:
        return self._filled(self._weights.rows(ids)) + self._head_starts[ids].toarray()

    def as_learned(self) -> LearnedWeights:
        """Return the same weights in the form that a model file stores."""
        features, classes = self.shape
        stored = np.empty((features, stored_columns(classes)), np.float16)
        for part, rows in self.in_parts(np.arange(features)):
            stored[part] = -np.diff(rows) if classes == 2 else rows
        return LearnedWeights(stored, self.bias)

    def _filled(self, by_class: Floats) -> Floats:
        if self._has_rows.all() or not self._has_rows.any():
            return by_class
        return np.where(self._has_rows, by_class, by_class[..., self._has_rows].mean(axis=-1, keepdims=True))
