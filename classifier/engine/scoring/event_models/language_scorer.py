"""Reads a batch token by token for the language model."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from classifier.engine.arrays import Floats, Integers, sums_between
from classifier.engine.scoring.event_models.language_weights import UNKNOWN, UNKNOWN_SIGN, LanguageWeights
from classifier.engine.scoring.scorer import Items, Scorer, sums_in_parts
from classifier.engine.text import ngrams
from classifier.engine.text.batch import Batch
from classifier.engine.text.feature_config import FeatureConfig
from classifier.engine.text.features import word_sequence
from classifier.engine.text.ngrams import BOUNDARY, BOUNDARY_SIGN


class _Tokens(NamedTuple):
    """A batch's characters or words, with their spans. The first and the last are boundaries."""

    symbols: Integers
    starts: Integers
    ends: Integers


class LanguageScorer(Scorer):
    def __init__(self, weights: LanguageWeights, features: FeatureConfig) -> None:
        self._weights = weights
        self._features = features

    def score(self, batch: Batch) -> tuple[Floats, Integers]:
        tokens = self._tokens(batch)
        keys, places = self._predictions(tokens.symbols)
        bounds = np.searchsorted(tokens.starts[_painted_on(tokens, places)], batch.bounds)
        sums = sums_in_parts(self._weights, keys, np.ones(len(keys)), bounds)
        return sums, sums_between(tokens.symbols[places] > UNKNOWN, bounds, np.int64)

    def items(self, batch: Batch) -> Items:
        tokens = self._tokens(batch)
        keys, places = self._predictions(tokens.symbols)
        painted = _painted_on(tokens, places)
        return Items(keys, tokens.starts[painted], tokens.ends[painted], np.ones(len(keys)))

    def names(self, ids: Integers) -> list[str]:
        # Symbols count from 1, and 0 pads a short n-gram.
        words = [BOUNDARY_SIGN, UNKNOWN_SIGN, *self._weights.words]
        rows = [[symbol for symbol in row if symbol] for row in ngrams.unpack(ids).T.tolist()]
        if self._features.character_orders:
            return [
                "".join(words[symbol - 1] if symbol <= UNKNOWN else chr(symbol) for symbol in row)
                for row in rows
            ]
        return [" ".join(words[symbol - 1] for symbol in row) for row in rows]

    def counts(self, ids: Integers) -> sparse.csr_array:
        return self._weights.counts_of(ids)

    def _tokens(self, batch: Batch) -> _Tokens:
        if self._features.character_orders:
            symbols = np.append(ngrams.first_symbols(batch.windows), BOUNDARY)
            places = np.arange(len(symbols))
            return _Tokens(np.where(self._weights.knows(symbols), symbols, UNKNOWN), places, places + 1)
        words, starts, ends = word_sequence(batch, self._features)
        known = self._weights.words
        symbols = np.array(
            [BOUNDARY if word == BOUNDARY_SIGN else known.get(word, UNKNOWN) for word in words]
        )
        return _Tokens(symbols, starts, ends)

    def _predictions(self, symbols: Integers) -> tuple[Integers, Integers]:
        """Return the key of each token with its history, which stops at a boundary, and the token's place."""
        is_text = symbols != BOUNDARY
        # A boundary is predicted only where it ends some text.
        places = np.flatnonzero(is_text[1:] | is_text[:-1]) + 1
        keys = symbols[places] << ngrams.SHIFTS[0]
        if self._weights.order > 1:
            keys = _preceded_by(symbols[places - 1], keys)
        if self._weights.order > 2:
            keys = np.where(is_text[places - 1], _preceded_by(symbols[places - 2], keys), keys)
        return keys, places


def _preceded_by(symbols: Integers, keys: Integers) -> Integers:
    return (symbols << ngrams.SHIFTS[0]) | (keys >> ngrams.BITS)


def _painted_on(tokens: _Tokens, places: Integers) -> Integers:
    """Return the token that shows each prediction: its own, or for a sentence's end the one before."""
    return np.where(tokens.symbols[places] == BOUNDARY, places - 1, places)
