"""A letter trigram model: how much a string looks like a word of a vocabulary."""

from collections import Counter
from collections.abc import Iterable
from math import log2

_BOUNDARY = " "
_BACKOFF_COUNTS = 5  # extra counts for each context, spread as the next shorter context spreads them
_MIN_ALPHABET = 27


class LetterModel:
    def __init__(self, words: Iterable[str]) -> None:
        text = _padded((2 * _BOUNDARY).join(words))
        trigrams = Counter(map("".join, zip(text, text[1:], text[2:], strict=False)))
        self._ngram_counts: Counter[str] = Counter()
        self._context_counts: Counter[str] = Counter()
        for trigram, count in trigrams.items():
            if not trigram.endswith(2 * _BOUNDARY):
                for start in range(3):
                    self._ngram_counts[trigram[start:]] += count
                    self._context_counts[trigram[start:2]] += count
        self._alphabet = max(len(set(text)), _MIN_ALPHABET)

    def bits(self, word: str) -> float:
        """Return log₂ of the probability of these letters, and then of the word's end."""
        text = _padded(word)
        return sum(log2(self._probability(text[end - 3 : end])) for end in range(3, len(text) + 1))

    def _probability(self, ngram: str) -> float:
        """Return the probability of the n-gram's last letter after its others."""
        if not ngram:
            return 1 / self._alphabet
        spread = _BACKOFF_COUNTS * self._probability(ngram[1:])
        return (self._ngram_counts[ngram] + spread) / (self._context_counts[ngram[:-1]] + _BACKOFF_COUNTS)


def _padded(word: str) -> str:
    return 2 * _BOUNDARY + word + _BOUNDARY
