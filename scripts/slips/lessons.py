"""Turns sentences into the slip tagger's lessons, with new slips each time that a sentence is drawn."""

import random
from collections.abc import Iterator, Mapping
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from classifier.engine.arrays import Integers
from classifier.engine.proofreading.bigrams import Alphabet
from classifier.engine.proofreading.slip_tagger import MARGIN, Weights, count_features
from scripts.slips.bigram_counts import count_bigrams
from scripts.slips.corpus import Corpus
from scripts.slips.edits import UNKNOWN, joined, labelled
from scripts.slips.slip_maker import Sentence, SlipMaker

_FOLDS = 6
_SENTENCES_PER_FOLD = 25  # in one lesson
_MARGIN_SHARE = 0.1  # of sentences, which are followed by a text's end
_FIRST_PERSON = "吾余予"  # Pupils write of themselves, so a sentence with one of these is drawn more often.
_FIRST_PERSON_WEIGHT = 3


class Lesson(NamedTuple):
    """A run of sentences, for one step of training."""

    ids: Integers
    features: Weights
    labels: NDArray[np.uint8]


def lessons(
    corpus: Corpus, alphabet: Alphabet, dictionary: Mapping[str, int], maker: SlipMaker, chance: random.Random
) -> Iterator[Lesson]:
    """Yield lessons without end.

    A pupil's sentence is not in the bigram counts. So the books are dealt into folds, and a sentence's
    features are counted from the other folds.
    """
    folds = []
    for fold in range(_FOLDS):
        classical = (sentence.text for sentence in corpus.classical if _fold(sentence) != fold)
        vernacular = (sentence.text for sentence in corpus.vernacular if _fold(sentence) != fold)
        sentences = [
            sentence
            for sentence in corpus.classical
            if _fold(sentence) == fold
            for _ in range(_weight(sentence))
        ]
        folds.append((sentences, count_bigrams(alphabet, classical, vernacular, dictionary)))
    while True:
        parts = []
        for sentences, bigrams in folds:
            spoiled = []
            for sentence in chance.choices(sentences, k=_SENTENCES_PER_FOLD):
                spoiled.append(maker.spoil(sentence))
                if chance.random() < _MARGIN_SHARE:
                    spoiled.append(labelled(MARGIN, UNKNOWN))
            text, labels = joined(spoiled)
            ids = alphabet.ids(text)
            digits = np.frombuffer(labels.encode(), np.uint8) - ord("0")
            parts.append(Lesson(ids, count_features(ids, bigrams), digits))
        yield Lesson(*map(np.concatenate, zip(*parts, strict=True)))


def _fold(sentence: Sentence) -> int:
    return crc32(sentence.book.encode()) % _FOLDS


def _weight(sentence: Sentence) -> int:
    return _FIRST_PERSON_WEIGHT if any(word in sentence.text for word in _FIRST_PERSON) else 1
