"""Finds a recipe's features in a batch of texts."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from classifier.engine import grams
from classifier.engine.arrays import Integers, covered
from classifier.engine.batch import BATCH_CHARACTERS, Batch, batches
from classifier.engine.recipe import Features
from classifier.engine.word_lists import keyword_spans, without_stopwords
from classifier.engine.words import alphabetic_spans, jieba_spans


class FeatureKind(StrEnum):
    """One character each: a term is stored as its kind followed by its text."""

    UNIGRAM = "1"
    BIGRAM = "2"
    TRIGRAM = "3"
    JIEBA_WORD = "j"
    ALPHABETIC_WORD = "a"
    KEYWORD = "k"


class Occurrences(NamedTuple):
    """Candidate features of one kind, ordered by where they start in the batch.

    N-grams are given at every position, even across boundaries: a vocabulary just never holds those.
    """

    keys: Integers | list[str]  # packed n-grams, or terms
    starts: Integers
    lengths: Integers | int
    bounds: Integers  # text i has keys[bounds[i] : bounds[i + 1]]

    def owners(self) -> Integers:
        return np.repeat(np.arange(len(self.bounds) - 1), np.diff(self.bounds))


def prepared(texts: Sequence[str], features: Features, characters: int = BATCH_CHARACTERS) -> Iterator[Batch]:
    """Batches to extract from. A stopword has become a gap, and so a boundary for every kind of feature."""
    for batch in batches(texts, characters):
        yield without_stopwords(batch, features.stopwords, features.keywords) if features.stopwords else batch


def extract(batch: Batch, features: Features) -> Iterator[Occurrences]:
    yield from extract_grams(batch, features)
    yield from extract_terms(batch, features)


def extract_grams(batch: Batch, features: Features) -> Iterator[Occurrences]:
    for order in sorted(set(features.character_orders)):
        yield Occurrences(grams.prefixes(batch.windows, order), batch.positions, order, batch.bounds)


def extract_terms(batch: Batch, features: Features) -> Iterator[Occurrences]:
    if features.keywords:
        spans = keyword_spans(batch, features.keywords)
        yield _terms(batch, FeatureKind.KEYWORD, *spans)
        # Each keyword stays one token, so only the text around them is cut into words.
        batch = batch.blanked(covered(*spans, len(batch.points)))
    if features.jieba:
        yield _terms(batch, FeatureKind.JIEBA_WORD, *jieba_spans(batch, features.jieba))
    if features.alphabetic_words:
        yield _terms(batch, FeatureKind.ALPHABETIC_WORD, *alphabetic_spans(batch))


def _terms(batch: Batch, kind: FeatureKind, starts: Integers, ends: Integers) -> Occurrences:
    prefix, text = kind.value, batch.folded
    terms = [prefix + text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
    return Occurrences(terms, starts, ends - starts, np.searchsorted(starts, batch.bounds))
