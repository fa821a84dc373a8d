"""Counts the lexicon from 文言 texts, 白话 texts, and sentences with their translations."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from classifier.engine.proofreading.lexicon import (
    MAX_SUGGESTIONS,
    MAX_WORD_LENGTH,
    ClassicalWord,
    Entry,
    Gloss,
    Lexicon,
)
from classifier.engine.proofreading.names import is_name
from classifier.engine.text.batch import batches
from classifier.engine.text.normalise import normalise
from classifier.engine.text.words import dictionary_entries, jieba_spans
from scripts.lexicon.alignment import Pair, align

_HAN_RUN = re.compile("[\u3400-\u9fff]+")
_MAX_CELLS = 3_600  # characters × words. Longer pairs align badly, and take most of the time.
_MAX_ORIGINAL_LENGTH = 2
_MIN_USES, _MIN_LISTED = 3, 20
_MIN_CHARACTER_USES = 20  # Translations have misprints, and pieces of names.
# A good suggestion was made this often, and in this share of the word's uses.
_MIN_MATCHES, _MIN_SHARE = 2, 0.02
_PHRASE_MARGINS, _MIN_PHRASE_COUNT, _PHRASES = ((0, 1), (1, 0), (0, 2), (1, 1), (2, 0)), 2, 3
_MIN_COMPLETED_SHARE = 0.3
_RENDERINGS = 8


class Link(NamedTuple):
    """The original's characters from start to end were rendered by this word."""

    start: int
    end: int
    word: str


class Translation(NamedTuple):
    original: str  # folded
    words: list[str]
    matches: list[Link]


def aligned(sentences: Sequence[tuple[str, str]]) -> list[Translation]:
    """From each original and its translation."""
    originals, translations = [normalise(each) for each, _ in sentences], list(cut([t for _, t in sentences]))
    places = [[at for run in _HAN_RUN.finditer(each) for at in range(*run.span())] for each in originals]
    pairs = [
        Pair([original[at] for at in its] if len(its) * len(words) <= _MAX_CELLS else [], words)
        for original, its, words in zip(originals, places, translations, strict=True)
    ]
    return _completed(
        [
            Translation(original, words, list(_matches(its, links, words)))
            for original, its, words, links in zip(originals, places, translations, align(pairs), strict=True)
        ]
    )


def _matches(places: list[int], links: list[int], words: list[str]) -> Iterator[Link]:
    # A place less its number is the same throughout a run of characters.
    for (link, _), group in groupby(range(len(links)), lambda n: (links[n], places[n] - n)):
        members = list(group)
        if link >= 0:
            yield Link(places[members[0]], places[members[-1]] + 1, words[link])


def _completed(translations: list[Translation]) -> list[Translation]:
    """Often only one character of 须臾 or 未几 is linked. The other is then often left over beside it."""
    alone, widened = Counter[tuple[str, str]](), Counter[tuple[str, str, str]]()
    for each in translations:
        for match, wider in _widenings(each):
            key = match.word, each.original[match.start : match.end]
            alone[key] += 1
            widened.update((*key, each.original[start:end]) for start, end, _ in wider)

    def complete(original: str, match: Link, wider: list[Link]) -> Link:
        key = match.word, original[match.start : match.end]
        least = max(_MIN_USES, _MIN_COMPLETED_SHARE * alone[key])
        return next(
            (each for each in wider if widened[*key, original[each.start : each.end]] >= least), match
        )

    return [
        each._replace(matches=[complete(each.original, *options) for options in _widenings(each)])
        for each in translations
    ]


def _widenings(translation: Translation) -> Iterator[tuple[Link, list[Link]]]:
    original, _, matches = translation
    linked = {at for start, end, _ in matches for at in range(start, end)}
    for match in matches:
        start, end, word = match
        if (copy := original.find(word, max(end - len(word), 0), start + len(word))) >= 0:
            yield Link(copy, copy + len(word), word), []
            continue
        free = [
            at for at in (end, start - 1) if at >= 0 and at not in linked and _HAN_RUN.match(original, at)
        ]
        yield match, [Link(min(at, start), max(at + 1, end), word) for at in free if end - start == 1]


def cut(texts: Sequence[str]) -> Iterator[list[str]]:
    for batch in batches(texts):
        starts, ends = jieba_spans(batch, "precise")
        words = [batch.folded[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
        bounds = starts.searchsorted(batch.bounds).tolist()
        yield from (words[bounds[n] : bounds[n + 1]] for n in range(batch.size))


def count_lexicon(
    translations: Sequence[Translation], classical: Sequence[str], modern: Sequence[str]
) -> Lexicon:
    """`classical` includes the originals, and `modern` does not include the translations."""
    dictionary = dictionary_entries()
    in_modern = Counter(word for words in cut(modern) for word in words)
    translated = Counter(word for each in translations for word in each.words)
    copied = Counter(word for each in translations for word in each.words if word in each.original)
    scale = sum(map(len, classical)) / sum(
        len(word) * count for word, count in (in_modern + translated).items()
    )
    uses = in_modern + translated
    words = {
        word
        for word, (listed, tag) in dictionary.items()
        if (uses[word] >= _MIN_USES or listed >= _MIN_LISTED)
        and len(word) <= MAX_WORD_LENGTH
        and _HAN_RUN.fullmatch(word)
        and normalise(word) == word
        and not is_name(word, tag)
        and (len(word) > 1 or in_modern[word] >= _MIN_CHARACTER_USES)
    }
    in_classical, matches = _substring_counts(classical, words), _match_counts(translations)
    words = {word for word in words if uses[word] * scale >= in_classical[word]}
    good = {word: _good_originals(word, matches[word], translated[word]) for word in words}
    phrases = _phrases(translations, good)
    entries = {
        word: Entry(
            modern=in_modern[word],
            translated=translated[word],
            copied=copied[word],
            classical=in_classical[word],
            listed=dictionary[word][0],
            suggestions=tuple(
                ClassicalWord(each, count, phrases[word, each]) for each, count in good[word].items()
            ),
        )
        for word in sorted(words)
        if good[word] or not (len(word) == 4 and {word[:2], word[2:]} <= words)  # 爸爸妈妈 is two slips
    }
    return Lexicon(entries, _renderings(matches))


def _substring_counts(texts: Iterable[str], words: set[str]) -> Counter[str]:
    counts = Counter[str]()
    for text in map(normalise, texts):
        for length in range(1, MAX_WORD_LENGTH + 1):
            counts.update(
                filter(words.__contains__, (text[at : at + length] for at in range(len(text) - length + 1)))
            )
    return counts


def _match_counts(translations: Iterable[Translation]) -> dict[str, Counter[str]]:
    counts = defaultdict[str, Counter[str]](Counter)
    for original, _, matches in translations:
        for start, end, word in matches:
            counts[word][original[start:end]] += 1
    return counts


def _good_originals(word: str, originals: Counter[str], uses: int) -> dict[str, int]:
    least = max(_MIN_MATCHES, _MIN_SHARE * (uses - originals[word]))
    good = [
        (original, count)
        for original, count in originals.most_common()
        if count >= least and word not in original and len(original) <= _MAX_ORIGINAL_LENGTH
    ]
    return dict(good[: 2 * MAX_SUGGESTIONS])  # The context chooses among them.


def _phrases(
    translations: Iterable[Translation], good: dict[str, dict[str, int]]
) -> dict[tuple[str, str], tuple[str, ...]]:
    counts = defaultdict[tuple[str, str], Counter[str]](Counter)
    for original, _, matches in translations:
        for start, end, word in matches:
            if original[start:end] in good.get(word, ()):
                around = (
                    original[start - left : end + right] for left, right in _PHRASE_MARGINS if left <= start
                )
                counts[word, original[start:end]].update(dict.fromkeys(filter(_HAN_RUN.fullmatch, around), 1))
    return defaultdict(tuple, {key: _commonest_phrases(key[1], its) for key, its in counts.items()})


def _commonest_phrases(original: str, counts: Counter[str]) -> tuple[str, ...]:
    """None holds another. A longer one comes first if it has most of the shorter one's uses."""
    chosen: list[str] = []
    for phrase in sorted(counts, key=lambda each: -counts[each] * len(each)):
        is_new = phrase != original and not any(phrase in other or other in phrase for other in chosen)
        if counts[phrase] >= _MIN_PHRASE_COUNT and is_new and len(chosen) < _PHRASES:
            chosen.append(phrase)
    return tuple(chosen)


def _renderings(matches: dict[str, Counter[str]]) -> dict[str, Gloss]:
    turned = defaultdict[str, Counter[str]](Counter)
    for word, originals in matches.items():
        for original, count in originals.items():
            turned[original][word] = count
    return {
        original: Gloss(words.total(), commonest)
        for original, words in sorted(turned.items())
        if words.total() >= _MIN_USES
        and len(original) <= MAX_WORD_LENGTH
        and (commonest := tuple(each for each in words.most_common(_RENDERINGS) if each[1] >= _MIN_MATCHES))
    }
