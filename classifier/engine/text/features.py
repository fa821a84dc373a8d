"""Finds a recipe's features in a batch of texts."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from classifier.engine.arrays import Floats, Integers, as_spans, covered
from classifier.engine.text import ngrams, patterns
from classifier.engine.text.batch import BATCH_CHARACTERS, Batch, batches
from classifier.engine.text.feature_config import FeatureConfig
from classifier.engine.text.ngrams import BOUNDARY_SIGN
from classifier.engine.text.normalise import Kind
from classifier.engine.text.word_lists import Spans, keyword_spans, without_stopwords
from classifier.engine.text.words import alphabetic_spans, jieba_spans


class FeatureKind(StrEnum):
    """One character each: a term is stored as its kind followed by its text."""

    UNIGRAM = "1"
    BIGRAM = "2"
    TRIGRAM = "3"
    JIEBA_WORD = "j"
    ALPHABETIC_WORD = "a"
    KEYWORD = "k"
    WORD_NGRAM = "n"
    MARK = "p"
    PATTERN = "r"


class Occurrences(NamedTuple):
    """Candidate features of one kind, ordered by where they start in the batch.

    N-grams are given at every position, even across boundaries: a vocabulary just never holds those.
    """

    keys: Integers | list[str]  # packed n-grams, or terms
    starts: Integers
    lengths: Integers | int
    bounds: Integers  # text i has keys[bounds[i] : bounds[i + 1]]

    def weights(self, by_position: Floats | None) -> Floats | None:
        """An n-gram may begin on the boundary before its sentence, so its second position has a say."""
        if by_position is None:
            return None
        return np.maximum(
            by_position[self.starts], by_position[self.starts + np.minimum(self.lengths - 1, 1)]
        )

    def owners(self) -> Integers:
        return np.repeat(np.arange(len(self.bounds) - 1), np.diff(self.bounds))


def prepared(
    texts: Sequence[str], features: FeatureConfig, characters: int = BATCH_CHARACTERS
) -> Iterator[Batch]:
    """Batches to extract from. A stopword has become a gap, and so a boundary for every kind of feature."""
    kinds = {Kind.HAN}
    kinds |= {Kind.LETTER, Kind.DIGIT} if features.any_script else set()
    kinds |= {Kind.PUNCTUATION} if features.punctuation else set()
    for whole in batches(texts, characters, frozenset(kinds)):
        batch = whole.without_layout() if features.ignore_layout else whole
        yield without_stopwords(batch, features.stopwords, features.keywords) if features.stopwords else batch


def extract(batch: Batch, features: FeatureConfig) -> Iterator[Occurrences]:
    yield from extract_ngrams(batch, features)
    yield from extract_terms(batch, features)


def extract_ngrams(batch: Batch, features: FeatureConfig) -> Iterator[Occurrences]:
    for order in sorted(set(features.character_orders)):
        yield Occurrences(ngrams.prefixes(batch.windows, order), batch.positions, order, batch.bounds)


def extract_terms(batch: Batch, features: FeatureConfig) -> Iterator[Occurrences]:
    for pattern in dict.fromkeys(features.patterns):
        texts = pairwise(batch.bounds.tolist())
        spans = as_spans(
            [span for start, end in texts for span in patterns.find(pattern, batch.folded, start + 1, end)]
        )
        yield _occurrences(batch, [FeatureKind.PATTERN + pattern] * len(spans[0]), *spans)
    if features.keywords:
        spans = keyword_spans(batch, features.keywords)
        yield _terms(batch, FeatureKind.KEYWORD, *spans)
        # Each keyword stays one token, so only the text around them is cut into words.
        batch = batch.blanked(covered(*spans, len(batch.points)))
    words = _word_spans(batch, features)
    for kind, spans in words.items():
        yield _terms(batch, kind, *spans)
    if features.word_order > 1:
        yield from _word_ngrams(batch, *_in_order(batch, words), features)


def _word_spans(batch: Batch, features: FeatureConfig) -> dict[FeatureKind, Spans]:
    spans = {}
    if features.jieba:
        spans[FeatureKind.JIEBA_WORD] = jieba_spans(batch, features.jieba)
    if features.alphabetic_words:
        spans[FeatureKind.ALPHABETIC_WORD] = alphabetic_spans(batch)
    if spans and features.punctuation and not features.character_orders:
        in_word = covered(*alphabetic_spans(batch), len(batch.points))  # as the apostrophe in don't is
        marks = np.flatnonzero(
            (batch.kinds == Kind.PUNCTUATION) & (batch.points != ord(BOUNDARY_SIGN)) & ~in_word
        )
        spans[FeatureKind.MARK] = marks, marks + 1
    return spans


def word_sequence(batch: Batch, features: FeatureConfig) -> tuple[list[str], Integers, Integers]:
    return _in_order(batch, _word_spans(batch, features))


def _in_order(batch: Batch, words: dict[FeatureKind, Spans]) -> tuple[list[str], Integers, Integers]:
    """Words and their spans, with a boundary at each end and wherever more than spaces part two."""
    starts, ends = (np.sort(np.concatenate(column)) for column in zip(*words.values(), strict=True))
    text = batch.folded
    sequence = [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
    marks_before = np.cumsum((batch.points != ord(" ")) & (batch.points != ord("\u3000")))
    breaks = np.flatnonzero(marks_before[starts[1:] - 1] > marks_before[ends[:-1] - 1]) + 1
    places = np.concatenate([[0], breaks, [len(starts)]])
    sequence = np.insert(np.array(sequence, object), places, BOUNDARY_SIGN).tolist()
    return sequence, np.insert(starts, places, -1), np.insert(ends, places, -1)


def _word_ngrams(
    batch: Batch, words: list[str], starts: Integers, ends: Integers, features: FeatureConfig
) -> Iterator[Occurrences]:
    """Word n-grams, which meet boundaries as character n-grams do."""
    is_word, prefix = starts >= 0, FeatureKind.WORD_NGRAM.value
    for order in range(2, features.word_order + 1):
        firsts, lasts = is_word[: len(words) - order + 1], is_word[order - 1 :]
        inner = is_word[1:-1] if order == 3 else firsts | lasts
        places = np.flatnonzero(inner if features.edges else inner & firsts & lasts)
        terms = [prefix + " ".join(words[place : place + order]) for place in places.tolist()]
        yield _occurrences(
            batch, terms, starts[places + ~firsts[places]], ends[places + order - 1 - ~lasts[places]]
        )


def _terms(batch: Batch, kind: FeatureKind, starts: Integers, ends: Integers) -> Occurrences:
    prefix, text = kind.value, batch.folded
    terms = [prefix + text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
    return _occurrences(batch, terms, starts, ends)


def _occurrences(batch: Batch, terms: list[str], starts: Integers, ends: Integers) -> Occurrences:
    return Occurrences(terms, starts, ends - starts, np.searchsorted(starts, batch.bounds))
