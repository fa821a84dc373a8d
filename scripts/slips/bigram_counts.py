"""Counts the slip tagger's alphabet and bigrams."""

from collections.abc import Iterable, Mapping

import numpy as np

from classifier.engine.proofreading.bigrams import COLUMNS, STEPS_PER_NAT, Alphabet, Bigrams
from classifier.engine.text.normalise import code_points

_MIN_CHARACTER_USES = 10
_MIN_COUNTS = 2, 3, 10  # by column. A smaller count is taken as 0.


def count_alphabet(texts: Iterable[str]) -> Alphabet:
    uses = np.bincount(code_points("".join(texts)))
    return Alphabet(np.flatnonzero(uses >= _MIN_CHARACTER_USES).astype(np.uint32))


def count_bigrams(
    alphabet: Alphabet, classical: Iterable[str], vernacular: Iterable[str], dictionary: Mapping[str, int]
) -> Bigrams:
    """Count the bigrams of plain texts, and those inside a dictionary's words by the words' frequencies."""
    word_ids = alphabet.ids("\n".join(dictionary))
    frequencies = np.repeat(list(dictionary.values()), [len(word) + 1 for word in dictionary])
    is_inside_a_word = (word_ids[:-1] > 0) & (word_ids[1:] > 0)
    sources = [
        (alphabet.ids("".join(classical)), None),
        (alphabet.ids("".join(vernacular)), None),
        (word_ids, frequencies[:-2] * is_inside_a_word),
    ]
    steps = np.zeros((len(alphabet) ** 2, len(COLUMNS)), np.uint8)
    for column, (ids, weights) in enumerate(sources):
        counts = np.bincount(alphabet.pair_keys(ids), weights)
        common = np.flatnonzero(counts >= _MIN_COUNTS[column])
        steps[common, column] = np.round(STEPS_PER_NAT * np.log1p(counts[common]))
    keys = np.flatnonzero(steps.any(axis=1))
    return Bigrams(alphabet, keys, steps[keys])
