"""Finds the entries of a list of stopwords, keywords or seed words in a batch."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from classifier.engine.arrays import Flags, Spans, as_spans, covered
from classifier.engine.text.batch import Batch
from classifier.engine.text.feature_config import SeedWords
from classifier.engine.text.normalise import Kind, character_tables, code_points, normalise
from classifier.engine.text.words import alphabetic_spans, jieba_spans


class _Entries:
    """The normalised entries of a list, indexed by their first characters."""

    def __init__(self, entries: tuple[str, ...]) -> None:
        self._entries = {normalise(entry) for entry in entries if entry and "\n" not in entry}
        lengths = defaultdict(set)
        for entry in self._entries:
            lengths[entry[0]].add(len(entry))
        self._lengths = {first: sorted(sizes, reverse=True) for first, sizes in lengths.items()}
        self._firsts = code_points("".join(lengths))
        self.has_han = Kind.HAN in character_tables().kinds.take(code_points("".join(self._entries)))

    def find(self, batch: Batch, within_word: Flags) -> Iterator[tuple[int, int]]:
        """Yield every match that neither starts nor ends within a word, leftmost and then longest first."""
        text = batch.folded
        may_start = np.isin(code_points(text), self._firsts) & ~within_word
        for start in np.flatnonzero(may_start).tolist():
            for length in self._lengths[text[start]]:
                end = start + length
                if end < len(text) and text[start:end] in self._entries and not within_word[end]:
                    yield start, end


_entries = lru_cache(maxsize=16)(_Entries)


def _within(batch: Batch, words: Spans) -> Flags:
    """Mark the positions inside the words, after each one's first character."""
    starts, ends = words
    return covered(starts + 1, ends, len(batch.points))


def keyword_spans(batch: Batch, keywords: tuple[str, ...]) -> Spans:
    """Return where the keywords are: anywhere in Han text, and as whole words in alphabetic text."""
    if not keywords:
        return as_spans([])
    return as_spans(list(_entries(keywords).find(batch, _within(batch, alphabetic_spans(batch)))))


@lru_cache(maxsize=16)
def _labels_by_word(seed_words: SeedWords) -> dict[str, list[str]]:
    labels = defaultdict(set)
    for label, word in seed_words:
        labels[normalise(word)].add(label)
    return {word: sorted(its_labels) for word, its_labels in labels.items()}


def seed_word_spans(batch: Batch, seed_words: SeedWords) -> tuple[list[str], Spans]:
    """Return the label and the span of each seed word that occurs. They are matched as keywords are.

    A word of two labels is given twice. One that lies inside a longer seed word, as 好吃 does in 不好吃, is
    left out.
    """
    labels_by_word = _labels_by_word(seed_words)
    starts, ends = keyword_spans(batch, tuple(labels_by_word))
    labels = []
    spans = []
    last_end = 0
    for start, end in zip(starts.tolist(), ends.tolist(), strict=True):
        if end > last_end:
            last_end = end
            for label in labels_by_word[batch.folded[start:end]]:
                labels.append(label)
                spans.append((start, end))
    return labels, as_spans(spans)


def without_stopwords(batch: Batch, stopwords: tuple[str, ...], kept: tuple[str, ...]) -> Batch:
    """Return the batch with its stopwords erased, except in `kept` words.

    Only whole words go: 的 stays in 目的.
    """
    entries = _entries(stopwords)
    size = len(batch.points)
    protected = covered(*keyword_spans(batch, kept), size)
    within_word = _within(batch, alphabetic_spans(batch))
    if entries.has_han:
        within_word |= _within(batch, jieba_spans(batch.blanked(protected), "precise"))
    matches = as_spans(list(entries.find(batch, within_word)))
    return batch.blanked(covered(*matches, size) & ~protected)
