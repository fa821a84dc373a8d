"""Three part-of-speech taggers on one set of counts."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import msgspec
import numpy as np

from classifier.engine.arrays import Floats
from classifier.engine.lab.tag_counts import EDGE_WORD, Cells, Sentence, TagCounts, folded
from classifier.engine.lab.unknown_words import UnknownWordTagger, smoothed
from classifier.engine.scoring.estimator import Estimator

TAGGERS = "word", "bigram", "hmm"
_SMOOTHING = 0.1
# How many counts the guess from a word's form is worth, and how many the general habit of a tag.
_GUESS_WEIGHT, _TAG_WEIGHT = 0.6, 10


class Tags(NamedTuple):
    """As in TAGGERS."""

    word: str
    bigram: str
    hmm: str


class Option(NamedTuple):
    """One tag for one word, with its neighbours tagged as the hidden Markov model chose."""

    tag: str
    seen: int
    seen_after: int  # after the second tagger's previous tag
    arriving: float  # P(tag | the word and tag before)
    emitting: float  # P(word | tag)
    leaving: float  # P(the next tag | this word and tag)
    share: float  # of the three's products


class Tagger:
    def __init__(self, counts: TagCounts) -> None:
        self.counts, self.tags = counts, counts.tags
        self._edge = len(self.tags)
        self._seen = {word: self._totals(cells) for word, cells in counts.entering.items()}
        self._tag_totals = np.sum(list(self._seen.values()), axis=0)
        total = self._tag_totals.sum()
        self.word_shares = {word: float(seen.sum() / total) for word, seen in self._seen.items()}
        self.knows_marks = any(mark in self._seen for mark in ",.。")
        self._guesser = UnknownWordTagger(self._seen, self._edge)
        pairs = self._table([cell for cells in counts.leaving.values() for cell in cells])
        estimator = Estimator(pairs.sum(axis=1, keepdims=True), self._edge + 1)
        self._after_tag = 2 ** estimator.bits(pairs, _SMOOTHING)
        self._transitions = lru_cache(2**22 // pairs.size)(self._transition_bits)
        self._emissions = lru_cache(2**14)(self._emission_bits)

    def knows(self, word: str) -> bool:
        return folded([word])[0] in self._seen

    def tag(self, words: Sequence[str]) -> list[Tags]:
        return [
            Tags(*(self.tags[tag] for tag in tags)) for tags in zip(*self._paths(folded(words)), strict=True)
        ]

    def options(self, words: Sequence[str]) -> list[list[Option]]:
        """For each word, every tag, the likeliest first."""
        words = folded(words)
        _, bigram, best = self._paths(words)
        before, path, found = [EDGE_WORD, *words], [self._edge, *best, self._edge], []
        for place, word in enumerate(words):
            factors = 2 ** np.array(
                [
                    self._transitions(before[place])[path[place], :-1],
                    self._emissions(word),
                    self._transitions(word)[:-1, path[place + 2]],
                ]
            )
            products = factors.prod(axis=0)
            entering = self._table(self.counts.entering.get(word, []))[:, :-1].astype(int)
            columns = (
                entering.sum(axis=0),
                entering[[self._edge, *bigram][place]],
                *factors,
                products / products.sum(),
            )
            options = map(Option, self.tags, *(column.tolist() for column in columns))
            found.append(sorted(options, key=lambda option: -option.share))
        return found

    def _paths(self, words: list[str]) -> tuple[list[int], list[int], list[int]]:
        alone = [int(self._seen.get(word, self._tag_totals).argmax()) for word in words]
        path = [self._edge]
        for word, fallback in zip(words, alone, strict=True):
            cells = [cell for cell in self.counts.entering.get(word, ()) if cell[0] == path[-1]]
            path.append(max(cells, key=lambda cell: (cell[2], cell[1] == fallback))[1] if cells else fallback)
        return alone, path[1:], self._viterbi(words)

    def _viterbi(self, words: list[str]) -> list[int]:
        scores = np.append(np.full(self._edge, -np.inf), 0)
        pointers = []
        for before, word in zip([EDGE_WORD, *words], words, strict=False):
            paths = scores[:, None] + self._transitions(before)[:, :-1]
            pointers.append(paths.argmax(axis=0))
            scores = np.append(paths.max(axis=0) + self._emissions(word), -np.inf)
        path = [int((scores + self._transitions([EDGE_WORD, *words][-1])[:, -1]).argmax())]
        for back in reversed(pointers):
            path.append(int(back[path[-1]]))
        return path[-2::-1]

    def _transition_bits(self, word: str) -> Floats:
        """log₂ P(next tag | this word and its tag), shape (tags + 1, tags + 1)."""
        return np.log2(smoothed(self._table(self.counts.leaving.get(word, [])), self._after_tag, _TAG_WEIGHT))

    def _emission_bits(self, word: str) -> Floats:
        """log₂ P(word | tag): its count under the tag, plus a share of the guess, over the tag's count."""
        counts = self._seen.get(word, 0) + _GUESS_WEIGHT * self._guesser.probabilities(word)
        return np.log2(counts / (self._tag_totals + _GUESS_WEIGHT))

    def _table(self, cells: Cells) -> Floats:
        table = np.zeros((self._edge + 1, self._edge + 1))
        for earlier, later, count in cells:
            table[earlier, later] += count
        return table

    def _totals(self, cells: Cells) -> Floats:
        return np.bincount([cell[1] for cell in cells], [cell[2] for cell in cells], self._edge).astype(float)


class Accuracy(msgspec.Struct):
    all: float
    known: float | None
    unknown: float | None


class TaggingScores(msgspec.Struct):
    words: int
    unknown_words: int
    best: str
    accuracy: float  # of the best tagger
    taggers: dict[str, Accuracy]
    confusion: list[tuple[str, str, int]]  # the true tag, the best tagger's, and how often


def score_taggers(tagger: Tagger, sentences: Iterable[Sentence]) -> TaggingScores:
    cells = Counter[tuple[bool, str, Tags]]()
    for sentence in sentences:
        words = [word for word, _ in sentence]
        known = (word in tagger.counts.entering for word in folded(words))
        cells.update(zip(known, (tag for _, tag in sentence), tagger.tag(words), strict=True))

    def share(place: int, *kinds: bool) -> float | None:
        chosen = [
            (tags[place] == truth, count) for (known, truth, tags), count in cells.items() if known in kinds
        ]
        return (
            sum(count for right, count in chosen if right) / sum(count for _, count in chosen)
            if chosen
            else None
        )

    taggers = {
        name: Accuracy(share(place, True, False) or 0, share(place, True), share(place, False))
        for place, name in enumerate(TAGGERS)
    }
    best = max(reversed(TAGGERS), key=lambda name: taggers[name].all)
    confusion = Counter[tuple[str, str]]()
    for (_, truth, tags), count in cells.items():
        confusion[truth, getattr(tags, best)] += count
    unknown = sum(count for (known, _, _), count in cells.items() if not known)
    pairs = [(*pair, count) for pair, count in sorted(confusion.items())]
    return TaggingScores(cells.total(), unknown, best, taggers[best].all, taggers, pairs)
