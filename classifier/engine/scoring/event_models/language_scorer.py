"""Reads a batch token by token for the language model."""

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


class LanguageScorer(Scorer):
    def __init__(self, weights: LanguageWeights, features: FeatureConfig) -> None:
        self._weights, self._features = weights, features

    def score(self, batch: Batch) -> tuple[Floats, Integers]:
        tokens, starts, _ = self._tokens(batch)
        keys, places = self._predictions(tokens)
        bounds = np.searchsorted(starts[places - (tokens[places] == BOUNDARY)], batch.bounds)
        sums = sums_in_parts(self._weights, keys, np.ones(len(keys)), bounds)
        return sums, sums_between(tokens[places] > UNKNOWN, bounds, np.int64)

    def items(self, batch: Batch) -> Items:
        """A prediction is painted on its token, and a sentence's end on the token before it."""
        tokens, starts, ends = self._tokens(batch)
        keys, places = self._predictions(tokens)
        places -= tokens[places] == BOUNDARY
        return Items(keys, starts[places], ends[places], np.ones(len(keys)))

    def names(self, ids: Integers) -> list[str]:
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

    def _tokens(self, batch: Batch) -> tuple[Integers, Integers, Integers]:
        """Symbols and their spans. The first and the last are boundaries."""
        if self._features.character_orders:
            symbols = np.append(ngrams.first_symbols(batch.windows), BOUNDARY)
            places = np.arange(len(symbols))
            return np.where(self._weights.knows(symbols), symbols, UNKNOWN), places, places + 1
        words, starts, ends = word_sequence(batch, self._features)
        known = self._weights.words
        symbols = np.array(
            [BOUNDARY if word == BOUNDARY_SIGN else known.get(word, UNKNOWN) for word in words]
        )
        return symbols, starts, ends

    def _predictions(self, tokens: Integers) -> tuple[Integers, Integers]:
        """The key of each token with its history, which stops at a boundary; and the tokens' places."""
        is_text = tokens != BOUNDARY
        places = np.flatnonzero(is_text[1:] | is_text[:-1]) + 1
        keys = tokens[places] << ngrams.SHIFTS[0]
        if self._weights.order > 1:
            keys = tokens[places - 1] << ngrams.SHIFTS[0] | keys >> ngrams.BITS
        if self._weights.order > 2:
            keys = np.where(
                is_text[places - 1], tokens[places - 2] << ngrams.SHIFTS[0] | keys >> ngrams.BITS, keys
            )
        return keys, places
