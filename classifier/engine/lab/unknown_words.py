"""Guesses a word's tag from its form, by naive Bayes over the words that were seen."""

import unicodedata
from collections import defaultdict
from collections.abc import ItemsView, Mapping
from itertools import groupby

import numpy as np

from classifier.engine.arrays import Floats, softmax2
from classifier.engine.text.words import dictionary_tags

# These features overlap, so each has a weight below 1.
_WEIGHTS = {"dictionary": 0.7, "kinds": 0.7, "length": 0.35, "first": 0.45, "last": 0.45, "ending": 0.3}
_PSEUDO_WORDS = 2


def _form_features(word: str) -> ItemsView[str, str]:
    """Return the name and the value of each feature of the word's form."""
    tags = dictionary_tags()
    kinds = "".join(kind for kind, _ in groupby(map(_kind, word)))
    return {
        "dictionary": tags.get(word, ""),
        "kinds": kinds,
        "length": str(min(len(word), 4)),
        "first": word[0],
        "last": word[-1],
        "ending": word[-3:] if kinds == "L" else tags.get(word[-1], ""),
    }.items()


def _kind(character: str) -> str:
    """Return H for a Han character, or else the first letter of its Unicode category."""
    category = unicodedata.category(character)
    return "H" if category == "Lo" else category[0]


class UnknownWordTagger:
    def __init__(self, tag_counts: Mapping[str, Floats], tags: int) -> None:
        """Learn from each word's counts by tag. A word counts once, because unknown words are like rare
        ones.
        """
        feature_counts: defaultdict[tuple[str, str], Floats] = defaultdict(lambda: np.zeros(tags))
        self._prior = np.full(tags, 0.1)
        for word, counts in tag_counts.items():
            shares = counts / counts.sum()
            self._prior += shares
            for feature in _form_features(word):
                feature_counts[feature] += shares
        self._prior /= self._prior.sum()
        self._bits = {
            (name, value): _WEIGHTS[name]
            * np.log2(smoothed(counts, self._prior, _PSEUDO_WORDS) / self._prior)
            for (name, value), counts in feature_counts.items()
        }

    def probabilities(self, word: str) -> Floats:
        """Return the probability of each tag, from the word's form alone."""
        bits = np.log2(self._prior) + sum(self._bits.get(feature, 0) for feature in _form_features(word))
        return softmax2(bits[None])[0]


def smoothed(counts: Floats, fallback: Floats, weight: float) -> Floats:
    """Return shares along the last axis, after adding `weight` counts that are spread as `fallback` is."""
    return (counts + weight * fallback) / (counts.sum(axis=-1, keepdims=True) + weight)
