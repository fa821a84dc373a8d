"""Finds a recipe's features in a batch of texts."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from classifier.engine.arrays import Integers
from classifier.engine.grams import find_grams, symbols
from classifier.engine.normalise import Batch, Kind
from classifier.engine.recipe import Features
from classifier.engine.words import alphabetic_spans, jieba_spans


class FeatureKind(StrEnum):
    """One character each: a term is stored as its kind followed by its text."""

    UNIGRAM = "1"
    BIGRAM = "2"
    TRIGRAM = "3"
    JIEBA_WORD = "j"
    ALPHABETIC_WORD = "a"


class Occurrences(NamedTuple):
    """Features of one kind, ordered by where they start in the batch."""

    keys: Integers | list[str]  # packed n-grams, or terms
    starts: Integers
    lengths: Integers | int


def extract(batch: Batch, features: Features) -> Iterator[Occurrences]:
    if features.character_orders:
        sequence = symbols(batch, Kind.HAN)
        for order, keys, starts in find_grams(sequence, features.character_orders, edges=features.edges):
            yield Occurrences(keys, starts, order)
    if features.jieba:
        yield _terms(batch, FeatureKind.JIEBA_WORD, *jieba_spans(batch, features.jieba))
    if features.alphabetic_words:
        yield _terms(batch, FeatureKind.ALPHABETIC_WORD, *alphabetic_spans(batch))


def _terms(batch: Batch, kind: FeatureKind, starts: Integers, ends: Integers) -> Occurrences:
    prefix, text = kind.value, batch.folded
    terms = [prefix + text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
    return Occurrences(terms, starts, ends - starts)
