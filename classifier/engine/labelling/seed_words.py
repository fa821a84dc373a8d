"""Helps a user choose seed words: counts the texts that have each, and proposes more."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate, takewhile

import numpy as np

from classifier.engine.explanation.keywords import Keyword, top_keywords
from classifier.engine.multi_label.model import AnyModel, MultiLabelModel
from classifier.engine.text.batch import Batch
from classifier.engine.text.feature_config import FeatureConfig, as_seed_words
from classifier.engine.text.features import FeatureKind, prepared
from classifier.engine.text.normalise import normalise
from classifier.engine.text.word_lists import seed_word_spans
from classifier.engine.text.words import alphabetic_spans, jieba_spans, tagged_words

PROPOSED = 20  # for each class; more than a page shows, so that some are left when a few have been added
_KEYWORDS = 300  # of each class are looked at, since most are not words
_CUT_CHARACTERS = 300_000  # of the texts are cut into words
_MIN_OCCURRENCES = 3
_MIN_WEIGHT = 1.5  # bits: the word is about three times as common in its class as elsewhere
# jieba's tags for nouns, verbs, adjectives, idioms, set phrases, abbreviations, states and unknown words.
_CONTENT_TAGS = tuple("nvailjzbx")
_AS_READ = FeatureConfig(ignore_layout=True)


def text_counts(words: Iterable[str], texts: Sequence[str]) -> dict[str, int]:
    """Return how many texts have each word, as a model finds them: 不好吃 has no 好吃 if both are listed."""
    counts = dict.fromkeys(words, 0)
    each_its_own_label = as_seed_words((word, word) for word in counts)
    for batch in prepared(texts, _AS_READ):
        found, spans = seed_word_spans(batch, each_its_own_label)
        owners = np.searchsorted(batch.bounds, spans.starts, "right").tolist()
        for word, _ in set(zip(found, owners, strict=True)):
            counts[word] += 1
    return counts


def proposals(model: AnyModel, texts: Sequence[str]) -> dict[str, list[str]]:
    """Return for each class those of its top keywords that are words of the texts, strongest first."""
    words = _word_counts(texts)
    seed_words = [word for _, word in model.recipe.features.seed_words]
    proposed = {}
    for column, label in enumerate(model.labels):
        if isinstance(model, MultiLabelModel):
            keywords = top_keywords(model.binary(label), 0, _KEYWORDS)
        else:
            keywords = top_keywords(model, column, _KEYWORDS)
        candidates = [keyword.word for keyword in keywords if _is_worth_adding(keyword, words)]
        proposed[label] = unlike(candidates, seed_words)[:PROPOSED]
    return proposed


def unlike(candidates: Iterable[str], seed_words: Iterable[str]) -> list[str]:
    """Return the candidates that neither hold nor lie within a seed word or an earlier candidate."""
    taken = [normalise(word) for word in seed_words]
    kept = []
    for word in candidates:
        if not any(_holds(word, other) or _holds(other, word) for other in taken):
            kept.append(word)
            taken.append(word)
    return kept


def _holds(phrase: str, word: str) -> bool:
    """Say whether a word is found in a phrase. An English one counts only whole."""
    return f" {word} " in f" {phrase} " if word.isascii() else word in phrase


def _word_counts(texts: Sequence[str]) -> Counter[str]:
    """Return how often each word stands whole in the first texts."""
    sizes = accumulate(map(len, texts), initial=0)
    count = len(list(takewhile(lambda size: size < _CUT_CHARACTERS, sizes)))
    words = Counter[str]()
    for batch in prepared([text[:_CUT_CHARACTERS] for text in texts[:count]], _AS_READ):
        words.update(_words(batch))
    return words


def _words(batch: Batch) -> Iterable[str]:
    for starts, ends in (jieba_spans(batch, "precise"), alphabetic_spans(batch)):
        yield from (
            batch.folded[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)
        )


def _is_worth_adding(keyword: Keyword, words: Counter[str]) -> bool:
    word = keyword.word
    if keyword.kind in (FeatureKind.SEED_WORD, FeatureKind.PATTERN) or keyword.weight < _MIN_WEIGHT:
        return False
    if words[word] < _MIN_OCCURRENCES or not word.isalpha():
        return False
    if word.isascii():
        return len(word) > 2
    [(_, tag), *_] = tagged_words(word)
    # A seed word is found inside other words too, so of single characters only adjectives such as 咸 will do.
    return tag == "a" if len(word) == 1 else tag.startswith(_CONTENT_TAGS)
