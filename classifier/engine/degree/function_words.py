"""Counts function words of one character in many texts at once, in either script."""

from collections.abc import Mapping, Sequence

import numpy as np

from classifier.engine.arrays import Integers
from classifier.engine.text.batch import Batch, batches
from classifier.engine.text.normalise import character_tables, code_points, normalise

# One script writes these function words in two ways, which the character table leaves apart.
_VARIANTS = "著妳牠瞭馀幺"
_USUAL_FORMS = "着你它了余么"
_POINT_BITS = 21
_NO_COLUMN = -1


def folded(text: str) -> str:
    """Return the text in the one spelling that function words and compounds are listed in."""
    return normalise(text).translate(str.maketrans(_VARIANTS, _USUAL_FORMS))


class FunctionWords:
    """A list of function words, each with the two-character compounds inside which it does not count.

    For example, 者 does not count in 患者, nor 的 in 目的.
    """

    def __init__(self, compounds_by_word: Mapping[str, Sequence[str]]) -> None:
        self.words = "".join(compounds_by_word)
        usual_forms = np.arange(len(character_tables().folds), dtype=np.uint32)
        usual_forms[code_points(_VARIANTS)] = code_points(_USUAL_FORMS)
        self._folds = usual_forms.take(character_tables().folds)
        columns = np.full(len(usual_forms), _NO_COLUMN, np.int16)
        columns[code_points(self.words)] = np.arange(len(self.words))
        self._columns = columns.take(self._folds)
        pairs = [(word, compound) for word, compounds in compounds_by_word.items() for compound in compounds]
        self._begun = _keys([compound for word, compound in pairs if compound.startswith(word)])
        self._ended = _keys([compound for word, compound in pairs if compound.endswith(word)])

    def count(self, texts: Sequence[str]) -> Integers:
        """Return how often each text has each word, of shape (texts, words)."""
        parts = [self._count_batch(batch.without_layout()) for batch in batches(texts)]
        return np.concatenate(parts) if parts else np.zeros((0, len(self.words)), np.int64)

    def _count_batch(self, batch: Batch) -> Integers:
        columns = self._columns.take(batch.points)
        places = np.flatnonzero(columns != _NO_COLUMN)
        # Every text lies between line breaks, so each place has both neighbours.
        before, here, after = (self._folds.take(batch.points[places + step]) for step in (-1, 0, 1))
        begins_compound = np.isin(_pair_keys(here, after), self._begun)
        ends_compound = np.isin(_pair_keys(before, here), self._ended)
        places = places[~(begins_compound | ends_compound)]
        owners = np.searchsorted(batch.bounds, places, "right") - 1
        width = len(self.words)
        cells = np.bincount(owners * width + columns[places], minlength=batch.size * width)
        return cells.reshape(batch.size, width)


def _keys(compounds: Sequence[str]) -> Integers:
    firsts, seconds = code_points("".join(compounds)).reshape(-1, 2).T
    return _pair_keys(firsts, seconds)


def _pair_keys(firsts: np.ndarray, seconds: np.ndarray) -> Integers:
    return (firsts.astype(np.int64) << _POINT_BITS) | seconds
