"""Helps a user choose seed words: counts the texts that have each, and proposes more."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate, chain

import numpy as np
from scipy import sparse

from classifier.engine.arrays import Flags
from classifier.engine.explanation.keywords import Keyword, keyword_model, top_keywords
from classifier.engine.multi_label.model import AnyModel, MultiLabelModel
from classifier.engine.scoring.counts import Counts
from classifier.engine.scoring.recipe import Recipe
from classifier.engine.scoring.vocabulary import Vocabulary
from classifier.engine.text.feature_config import FeatureConfig, as_seed_words
from classifier.engine.text.features import FeatureKind, prepared
from classifier.engine.text.normalise import normalise
from classifier.engine.text.word_lists import seed_word_spans
from classifier.engine.text.words import is_dictionary_word, tagged_words
from classifier.engine.training.fitting import counter_for, fit

PROPOSED = 20  # for each class; more than a page shows, so that some are left when a few have been added
_KEYWORDS = 300  # of each class are looked at, since most are not words
_CUT_CHARACTERS = 300_000  # of the texts are cut into words
_MIN_OCCURRENCES = 3
_MIN_WEIGHT = 1.5  # bits: the word is about three times as common in its class as elsewhere
_MIN_RELIABILITY = 2  # a z-score
_FRAGMENT_SHARE = 0.8
# jieba's tags for nouns, verbs, adjectives, idioms, set phrases, abbreviations, states and unknown words.
_CONTENT_TAGS = tuple("nvailjzbx")
_AS_READ = FeatureConfig(ignore_layout=True)
_WHOLE_WORDS = Recipe(FeatureConfig(character_orders=(), jieba="precise", ignore_layout=True))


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
    """Return for each class the top keywords that are whole words of the texts, most reliable first.

    A model's own keywords come from labelled rows, and it may have none yet. So the top words of the texts
    that it gives the class are ranked with them.
    """
    texts = _first_texts(texts) or [""]
    vocabulary, has_word = _words_of(texts)
    words = {vocabulary.text(word) for word in range(len(vocabulary))}
    chosen = _chosen_classes(model, texts)
    seed_words = [word for _, word in model.recipe.features.seed_words]
    folded = normalise("\n".join(texts))
    proposed = {}
    for column, label in enumerate(model.labels):
        keywords = _own_keywords(model, column) + _top_words(vocabulary, has_word, chosen[:, column])
        keywords.sort(key=lambda keyword: -keyword.reliability)
        candidates = [each.word for each in keywords if each.word in words and _is_worth_adding(each)]
        whole = (word for word in candidates if not _is_fragment(word, folded))
        proposed[label] = unlike(whole, seed_words, PROPOSED)
    return proposed


def _chosen_classes(model: AnyModel, texts: Sequence[str]) -> Flags:
    """Return the classes that the model gives the texts, in the shape (texts, classes)."""
    if isinstance(model, MultiLabelModel):
        return model.predict(texts).chosen
    return model.predict(texts).probabilities > 0.5


def _own_keywords(model: AnyModel, column: int) -> list[Keyword]:
    if isinstance(model, MultiLabelModel):
        return top_keywords(keyword_model(model, model.labels[column]), 0, _KEYWORDS)
    return top_keywords(model, column, _KEYWORDS)


def _words_of(texts: Sequence[str]) -> tuple[Vocabulary, sparse.csr_array]:
    """Return the words that recur in the texts, and a table of (texts, words) that says which has which."""
    counter = counter_for(_WHOLE_WORDS)
    counter.add_texts("", texts)
    vocabulary = counter.counts().at_least(_MIN_OCCURRENCES).vocabulary
    features = _WHOLE_WORDS.features
    parts = [vocabulary.matrix(batch, features, once=True) for batch in prepared(texts, features)]
    return vocabulary, sparse.vstack(parts, "csr", np.int32)


def _top_words(vocabulary: Vocabulary, has_word: sparse.csr_array, is_chosen: Flags) -> list[Keyword]:
    """Return the words that most set the chosen texts apart from the others."""
    if is_chosen.all() or not is_chosen.any() or not len(vocabulary):
        return []
    sides = np.column_stack([is_chosen, ~is_chosen]).astype(np.int32)
    counts = Counts(("chosen", "others"), sides.sum(axis=0), vocabulary, sparse.csr_array(has_word.T @ sides))
    return top_keywords(fit(counts, [], _WHOLE_WORDS), 0, _KEYWORDS)


def unlike(candidates: Iterable[str], seed_words: Iterable[str], count: int) -> list[str]:
    """Return the first `count` candidates that neither hold nor lie within a seed word or one another."""
    taken = normalise("\n".join(seed_words)).splitlines()
    kept: list[str] = []
    for word in candidates:
        if not any(_holds(word, other) or _holds(other, word) for other in chain(kept, taken)):
            kept.append(word)
        if len(kept) == count:
            break
    return kept


def _is_fragment(word: str, text: str) -> bool:
    """Say whether a word that jieba guessed nearly always has one neighbour, as 餐员 has in 送餐员."""
    if word.isascii() or is_dictionary_word(word):
        return False
    spans = [found.span() for found in re.finditer(re.escape(word), text)]
    before = Counter(text[start - 1 : start] for start, _ in spans)
    after = Counter(text[end : end + 1] for _, end in spans)
    return any(
        neighbour.isalpha() and count >= _FRAGMENT_SHARE * len(spans)
        for neighbour, count in chain(before.items(), after.items())
    )


def _holds(phrase: str, word: str) -> bool:
    """Say whether a word is found in a phrase. An English one counts only whole."""
    return f" {word} " in f" {phrase} " if word.isascii() else word in phrase


def _first_texts(texts: Sequence[str]) -> list[str]:
    starts = accumulate(map(len, texts), initial=0)
    return [
        text[: _CUT_CHARACTERS - start]
        for text, start in zip(texts, starts, strict=False)
        if start < _CUT_CHARACTERS
    ]


def _is_worth_adding(keyword: Keyword) -> bool:
    word = keyword.word
    if keyword.kind in (FeatureKind.SEED_WORD, FeatureKind.PATTERN) or not word.isalpha():
        return False
    if keyword.count < _MIN_OCCURRENCES or keyword.weight < _MIN_WEIGHT:
        return False
    if keyword.reliability < _MIN_RELIABILITY:
        return False
    if word.isascii():
        return len(word) > 2
    [(_, tag), *_] = tagged_words(word)
    # A seed word is found inside other words too, so of single characters only adjectives such as 甜 will do.
    return tag == "a" if len(word) == 1 else tag.startswith(_CONTENT_TAGS)
