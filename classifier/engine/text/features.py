"""Finds a recipe's features in a batch of texts."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from classifier.engine.arrays import Floats, Integers, Spans, as_spans, covered
from classifier.engine.text import ngrams, patterns
from classifier.engine.text.batch import BATCH_CHARACTERS, Batch, batches
from classifier.engine.text.feature_config import FeatureConfig
from classifier.engine.text.ngrams import BOUNDARY_SIGN
from classifier.engine.text.normalise import Kind
from classifier.engine.text.word_lists import keyword_spans, seed_word_spans, without_stopwords
from classifier.engine.text.words import alphabetic_spans, jieba_spans


class FeatureKind(StrEnum):
    """The kinds of feature. A term is stored as its kind's one character, followed by its text."""

    UNIGRAM = "1"
    BIGRAM = "2"
    TRIGRAM = "3"
    JIEBA_WORD = "j"
    ALPHABETIC_WORD = "a"
    KEYWORD = "k"
    WORD_NGRAM = "n"
    MARK = "p"
    PATTERN = "r"
    SEED_WORD = "s"  # Its text is a label, and it stands for any seed word of that label.


class Occurrences(NamedTuple):
    """Candidate features of one kind, ordered by where they start in the batch.

    N-grams are given at every position, even across boundaries: a vocabulary just never holds those.
    """

    keys: Integers | list[str]  # packed n-grams, or terms
    starts: Integers
    lengths: Integers | int
    bounds: Integers  # text i has keys[bounds[i] : bounds[i + 1]]

    def weights(self, by_position: Floats | None) -> Floats | None:
        """Return each occurrence's position weight, or None if positions have no weights."""
        if by_position is None:
            return None
        # An n-gram may begin on the boundary before its sentence, so its second position counts too.
        seconds = self.starts + np.minimum(self.lengths - 1, 1)
        return np.maximum(by_position[self.starts], by_position[seconds])

    def owners(self) -> Integers:
        """Return the number of the text that each occurrence is in."""
        return np.repeat(np.arange(len(self.bounds) - 1), np.diff(self.bounds))


class WordSequence(NamedTuple):
    """A batch's words in order, with BOUNDARY_SIGN at each end and wherever more than spaces part two."""

    words: list[str]
    starts: Integers  # −1 for a boundary
    ends: Integers


def prepared(
    texts: Sequence[str], features: FeatureConfig, characters: int = BATCH_CHARACTERS
) -> Iterator[Batch]:
    """Yield the texts as batches to extract features from, with layout and stopwords taken out if asked.

    A stopword becomes a gap, and so a boundary for every kind of feature.
    """
    gram_kinds = {Kind.HAN}
    if features.any_script:
        gram_kinds |= {Kind.LETTER, Kind.DIGIT}
    if features.punctuation:
        gram_kinds.add(Kind.PUNCTUATION)
    listed_words = (*features.keywords, *(word for _, word in features.seed_words))
    for whole in batches(texts, characters, frozenset(gram_kinds)):
        batch = whole.without_layout() if features.ignore_layout else whole
        if features.stopwords:
            batch = without_stopwords(batch, features.stopwords, listed_words)
        yield batch


def extract(batch: Batch, features: FeatureConfig) -> Iterator[Occurrences]:
    yield from extract_ngrams(batch, features)
    yield from extract_terms(batch, features)


def extract_ngrams(batch: Batch, features: FeatureConfig) -> Iterator[Occurrences]:
    for order in sorted(set(features.character_orders)):
        yield Occurrences(ngrams.prefixes(batch.windows, order), batch.positions, order, batch.bounds)


def extract_terms(batch: Batch, features: FeatureConfig) -> Iterator[Occurrences]:
    """Yield the terms, which are all features but character n-grams: patterns, listed words and words."""
    if features.seed_words:
        labels, spans = seed_word_spans(batch, features.seed_words)
        yield _occurrences(batch, [FeatureKind.SEED_WORD + label for label in labels], spans)
    for pattern in dict.fromkeys(features.patterns):
        texts = pairwise(batch.bounds.tolist())
        spans = as_spans(
            [span for start, end in texts for span in patterns.find(pattern, batch.folded, start + 1, end)]
        )
        yield _occurrences(batch, [FeatureKind.PATTERN + pattern] * len(spans.starts), spans)
    if features.keywords:
        spans = keyword_spans(batch, features.keywords)
        yield _terms(batch, FeatureKind.KEYWORD, spans)
        # Each keyword stays one token, so only the text around them is cut into words.
        batch = batch.blanked(covered(*spans, len(batch.points)))
    words = _word_spans(batch, features)
    for kind, spans in words.items():
        yield _terms(batch, kind, spans)
    if features.word_order > 1:
        yield from _word_ngrams(batch, _in_order(batch, words), features)


def _word_spans(batch: Batch, features: FeatureConfig) -> dict[FeatureKind, Spans]:
    spans = {}
    if features.jieba:
        spans[FeatureKind.JIEBA_WORD] = jieba_spans(batch, features.jieba)
    if features.alphabetic_words:
        spans[FeatureKind.ALPHABETIC_WORD] = alphabetic_spans(batch)
    # Character n-grams would cover punctuation. Without them, each mark is a word of its own.
    if spans and features.punctuation and not features.character_orders:
        in_word = covered(*alphabetic_spans(batch), len(batch.points))  # as the apostrophe in don't is
        marks = np.flatnonzero(
            (batch.kinds == Kind.PUNCTUATION) & (batch.points != ord(BOUNDARY_SIGN)) & ~in_word
        )
        spans[FeatureKind.MARK] = Spans(marks, marks + 1)
    return spans


def word_sequence(batch: Batch, features: FeatureConfig) -> WordSequence:
    return _in_order(batch, _word_spans(batch, features))


def _in_order(batch: Batch, by_kind: dict[FeatureKind, Spans]) -> WordSequence:
    """Merge the words of every kind into one sequence. They must not overlap."""
    starts = np.sort(np.concatenate([spans.starts for spans in by_kind.values()]))
    ends = np.sort(np.concatenate([spans.ends for spans in by_kind.values()]))
    text = batch.folded
    words = [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
    # Where this count grows between one word's end and the next one's start, more than spaces part them.
    non_spaces = np.cumsum((batch.points != ord(" ")) & (batch.points != ord("\u3000")))
    breaks = np.flatnonzero(non_spaces[starts[1:] - 1] > non_spaces[ends[:-1] - 1]) + 1
    boundaries = np.concatenate([[0], breaks, [len(starts)]])
    return WordSequence(
        words=np.insert(np.array(words, object), boundaries, BOUNDARY_SIGN).tolist(),
        starts=np.insert(starts, boundaries, -1),
        ends=np.insert(ends, boundaries, -1),
    )


def _word_ngrams(batch: Batch, sequence: WordSequence, features: FeatureConfig) -> Iterator[Occurrences]:
    """Yield word n-grams. None crosses a boundary, but with `edges` one may begin or end on it."""
    words, starts, ends = sequence
    is_word = starts >= 0
    prefix = FeatureKind.WORD_NGRAM.value
    for order in range(2, features.word_order + 1):
        # These have an entry for each place in the sequence where an n-gram could start.
        begins_with_word = is_word[: len(words) - order + 1]
        ends_with_word = is_word[order - 1 :]
        is_feature = is_word[1:-1] if order == 3 else begins_with_word | ends_with_word
        if not features.edges:
            is_feature = is_feature & begins_with_word & ends_with_word
        places = np.flatnonzero(is_feature)
        terms = [prefix + " ".join(words[place : place + order]) for place in places.tolist()]
        # A boundary has no span, so an n-gram's span is that of its words.
        first_words = np.where(begins_with_word[places], places, places + 1)
        last_words = np.where(ends_with_word[places], places + order - 1, places + order - 2)
        yield _occurrences(batch, terms, Spans(starts[first_words], ends[last_words]))


def _terms(batch: Batch, kind: FeatureKind, spans: Spans) -> Occurrences:
    prefix = kind.value
    text = batch.folded
    pairs = zip(spans.starts.tolist(), spans.ends.tolist(), strict=True)
    return _occurrences(batch, [prefix + text[start:end] for start, end in pairs], spans)


def _occurrences(batch: Batch, terms: list[str], spans: Spans) -> Occurrences:
    starts, ends = spans
    return Occurrences(terms, starts, lengths=ends - starts, bounds=np.searchsorted(starts, batch.bounds))
