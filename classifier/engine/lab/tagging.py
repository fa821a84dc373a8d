"""Three part-of-speech taggers on one set of counts."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import msgspec
import numpy as np

from classifier.engine.arrays import Floats
from classifier.engine.lab.tag_counts import EDGE_WORD, Sentence, TagCounts, TagPair, folded
from classifier.engine.lab.unknown_words import UnknownWordTagger, smoothed
from classifier.engine.scoring.estimator import Estimator

TAGGERS = "word", "bigram", "hmm"
_SMOOTHING = 0.1
_GUESS_WEIGHT = 0.6  # how many counts the guess from a word's form is worth
_TAG_WEIGHT = 10  # how many counts the general habit of a tag is worth


class Tags(NamedTuple):
    """The tag that each of the TAGGERS gives one word."""

    word: str
    bigram: str
    hmm: str


class _Paths(NamedTuple):
    """The tags, as numbers, that each of the TAGGERS gives a sentence."""

    word: list[int]
    bigram: list[int]
    hmm: list[int]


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
        self.counts = counts
        self.tags = counts.tags
        self._edge = len(self.tags)  # the tag that stands before and after a sentence
        self._seen = {word: self._totals(pairs) for word, pairs in counts.entering.items()}
        self._tag_totals = np.sum(list(self._seen.values()), axis=0)
        total = self._tag_totals.sum()
        self.word_shares = {word: float(seen.sum() / total) for word, seen in self._seen.items()}
        self.knows_marks = any(mark in self._seen for mark in ",.。")
        self._guesser = UnknownWordTagger(self._seen, self._edge)
        table = self._table([pair for pairs in counts.leaving.values() for pair in pairs])
        estimator = Estimator(table.sum(axis=1, keepdims=True), self._edge + 1)
        self._after_tag = 2 ** estimator.bits(table, _SMOOTHING)
        self._transitions = lru_cache(2**22 // table.size)(self._transition_bits)
        self._emissions = lru_cache(2**14)(self._emission_bits)

    def knows(self, word: str) -> bool:
        return folded([word])[0] in self._seen

    def tag(self, words: Sequence[str]) -> list[Tags]:
        paths = self._paths(folded(words))
        return [
            Tags(self.tags[word], self.tags[bigram], self.tags[hmm])
            for word, bigram, hmm in zip(*paths, strict=True)
        ]

    def options(self, words: Sequence[str]) -> list[list[Option]]:
        """Return every tag for each word, the likeliest first."""
        words = folded(words)
        paths = self._paths(words)
        previous_words = [EDGE_WORD, *words]
        previous_tags = [self._edge, *paths.hmm]
        next_tags = [*paths.hmm[1:], self._edge]
        previous_bigram_tags = [self._edge, *paths.bigram]
        options_by_word = []
        for place, word in enumerate(words):
            arriving = 2 ** self._transitions(previous_words[place])[previous_tags[place], :-1]
            emitting = 2 ** self._emissions(word)
            leaving = 2 ** self._transitions(word)[:-1, next_tags[place]]
            products = arriving * emitting * leaving
            shares = products / products.sum()
            entering = self._table(self.counts.entering.get(word, []))
            seen = entering.sum(axis=0)
            options = [
                Option(
                    tag=tag,
                    seen=int(seen[number]),
                    seen_after=int(entering[previous_bigram_tags[place], number]),
                    arriving=float(arriving[number]),
                    emitting=float(emitting[number]),
                    leaving=float(leaving[number]),
                    share=float(shares[number]),
                )
                for number, tag in enumerate(self.tags)
            ]
            options_by_word.append(sorted(options, key=lambda option: -option.share))
        return options_by_word

    def _paths(self, words: list[str]) -> _Paths:
        commonest = [int(self._seen.get(word, self._tag_totals).argmax()) for word in words]
        return _Paths(word=commonest, bigram=self._bigram_path(words, commonest), hmm=self._viterbi(words))

    def _bigram_path(self, words: list[str], commonest: list[int]) -> list[int]:
        """Give each word its commonest tag after the previous tag. Its commonest of all breaks a tie."""
        path = []
        tag = self._edge
        for word, fallback in zip(words, commonest, strict=True):
            pairs = [pair for pair in self.counts.entering.get(word, ()) if pair.earlier == tag]
            tag = (
                max(pairs, key=lambda pair: (pair.count, pair.later == fallback)).later if pairs else fallback
            )
            path.append(tag)
        return path

    def _viterbi(self, words: list[str]) -> list[int]:
        """Return the likeliest tags under the hidden Markov model, by the Viterbi algorithm."""
        # The bits of the best path that ends in each tag. At first only the edge is possible.
        scores = np.append(np.full(self._edge, -np.inf), 0)
        pointers = []
        for before, word in zip([EDGE_WORD, *words], words, strict=False):
            paths = scores[:, None] + self._transitions(before)[:, :-1]
            pointers.append(paths.argmax(axis=0))
            scores = np.append(paths.max(axis=0) + self._emissions(word), -np.inf)
        last_word = words[-1] if words else EDGE_WORD
        path = [int((scores + self._transitions(last_word)[:, self._edge]).argmax())]
        for back in reversed(pointers):
            path.append(int(back[path[-1]]))
        path.pop()  # the edge before the sentence
        return path[::-1]

    def _transition_bits(self, word: str) -> Floats:
        """Return log₂ P(next tag | this word and its tag), of shape (tags + 1, tags + 1)."""
        return np.log2(smoothed(self._table(self.counts.leaving.get(word, [])), self._after_tag, _TAG_WEIGHT))

    def _emission_bits(self, word: str) -> Floats:
        """Return log₂ P(word | tag) for each tag.

        It is the word's count under the tag, plus a share of the guess from its form, over the tag's
        count.
        """
        counts = self._seen.get(word, 0) + _GUESS_WEIGHT * self._guesser.probabilities(word)
        return np.log2(counts / (self._tag_totals + _GUESS_WEIGHT))

    def _table(self, pairs: list[TagPair]) -> Floats:
        """Return the pairs' counts, of shape (earlier tag, later tag). The edge is last on both axes."""
        table = np.zeros((self._edge + 1, self._edge + 1))
        for pair in pairs:
            table[pair.earlier, pair.later] += pair.count
        return table

    def _totals(self, pairs: list[TagPair]) -> Floats:
        """Return how often each tag is the later of a pair."""
        return np.bincount([pair.later for pair in pairs], [pair.count for pair in pairs], self._edge).astype(
            float
        )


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
    """Measure the three taggers on sentences whose tags are known."""
    # Both count words by their true tag and the taggers' tags.
    known: Counter[tuple[str, Tags]] = Counter()
    unknown: Counter[tuple[str, Tags]] = Counter()
    for sentence in sentences:
        words = [word for word, _ in sentence]
        for word, (_, truth), tags in zip(folded(words), sentence, tagger.tag(words), strict=True):
            counts = known if word in tagger.counts.entering else unknown
            counts[truth, tags] += 1
    every = known + unknown
    taggers = {
        name: Accuracy(
            all=_share_right(every, name) or 0,
            known=_share_right(known, name),
            unknown=_share_right(unknown, name),
        )
        for name in TAGGERS
    }
    best = max(reversed(TAGGERS), key=lambda name: taggers[name].all)  # A tie goes to the later tagger.
    confusion: Counter[tuple[str, str]] = Counter()
    for (truth, tags), count in every.items():
        confusion[truth, getattr(tags, best)] += count
    return TaggingScores(
        words=every.total(),
        unknown_words=unknown.total(),
        best=best,
        accuracy=taggers[best].all,
        taggers=taggers,
        confusion=[(truth, given, count) for (truth, given), count in sorted(confusion.items())],
    )


def _share_right(counts: Counter[tuple[str, Tags]], tagger_name: str) -> float | None:
    if not counts:
        return None
    right = sum(count for (truth, tags), count in counts.items() if getattr(tags, tagger_name) == truth)
    return right / counts.total()
