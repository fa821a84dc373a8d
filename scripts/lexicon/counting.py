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
from classifier.engine.text.words import dictionary_entries, jieba_spans, tagged_words
from scripts.lexicon.alignment import Pair, align

_HAN_RUN = re.compile("[\u3400-\u9fff]+")
_MAX_CELLS = 3_600  # characters × words. Longer pairs align badly, and take most of the time.
_MAX_ORIGINAL_LENGTH = 2
_MIN_USES = 3
_MIN_LISTED = 20  # A word this frequent in jieba's dictionary is kept even if the texts lack it.
_MIN_CHARACTER_USES = 20  # Translations have misprints, and pieces of names.
# A good suggestion was made this often, and in this share of the word's uses.
_MIN_MATCHES = 3
_MIN_SHARE = 0.02
_PHRASE_MARGINS = (0, 1), (1, 0), (0, 2), (1, 1), (2, 0)  # characters to the left and right of a word
_MIN_PHRASE_COUNT = 2
_PHRASES = 3
_MIN_COMPLETED_SHARE = 0.3
_RENDERINGS = 8
_MIN_RENDERED = 2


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
    """Link each original's characters to the words of its translation."""
    originals = [normalise(original) for original, _ in sentences]
    translations = list(cut([translation for _, translation in sentences]))
    han_places = [_han_places(original) for original in originals]
    pairs = []
    for original, places, words in zip(originals, han_places, translations, strict=True):
        is_short = len(places) * len(words) <= _MAX_CELLS
        pairs.append(Pair([original[place] for place in places] if is_short else [], words))
    sides = zip(originals, han_places, translations, align(pairs), strict=True)
    return _completed(
        [
            Translation(original, words, list(_matches(places, links, words)))
            for original, places, words, links in sides
        ]
    )


def _han_places(text: str) -> list[int]:
    return [place for run in _HAN_RUN.finditer(text) for place in range(run.start(), run.end())]


def _matches(places: list[int], links: list[int], words: list[str]) -> Iterator[Link]:
    """Join neighbouring characters that are linked to the same word."""
    # A place less its number is the same throughout a run of characters.
    for (link, _), group in groupby(range(len(links)), lambda n: (links[n], places[n] - n)):
        members = list(group)
        if link >= 0:
            yield Link(places[members[0]], places[members[-1]] + 1, words[link])


def _completed(translations: list[Translation]) -> list[Translation]:
    """Widen a link by the unlinked character beside it, where that character often stands there.

    Often only one character of a word such as 须臾 or 未几 is linked.
    """
    uses: Counter[tuple[str, str]] = Counter()  # by the word and its linked original
    wider_uses: Counter[tuple[str, str, str]] = Counter()  # by those and the wider original
    for translation in translations:
        original = translation.original
        for match, widenings in _widenings(translation):
            linked = original[match.start : match.end]
            uses[match.word, linked] += 1
            for wider in widenings:
                wider_uses[match.word, linked, original[wider.start : wider.end]] += 1

    def complete(original: str, match: Link, widenings: list[Link]) -> Link:
        linked = original[match.start : match.end]
        least = max(_MIN_USES, _MIN_COMPLETED_SHARE * uses[match.word, linked])
        for wider in widenings:
            if wider_uses[match.word, linked, original[wider.start : wider.end]] >= least:
                return wider
        return match

    return [
        translation._replace(
            matches=[
                complete(translation.original, match, widenings)
                for match, widenings in _widenings(translation)
            ]
        )
        for translation in translations
    ]


def _widenings(translation: Translation) -> Iterator[tuple[Link, list[Link]]]:
    """Yield each link with the wider links that it could become. A word that was copied links to its copy."""
    original = translation.original
    linked = {place for match in translation.matches for place in range(match.start, match.end)}
    for match in translation.matches:
        start, end, word = match
        copy = original.find(word, max(end - len(word), 0), start + len(word))
        if copy >= 0:
            yield Link(copy, copy + len(word), word), []
        elif end - start > 1:
            yield match, []
        else:
            free = [
                place
                for place in (end, start - 1)
                if place >= 0 and place not in linked and _HAN_RUN.match(original, place)
            ]
            yield match, [Link(min(place, start), max(place + 1, end), word) for place in free]


def cut(texts: Sequence[str]) -> Iterator[list[str]]:
    """Yield each text's folded words."""
    for batch in batches(texts):
        starts, ends = jieba_spans(batch, "precise")
        words = [batch.folded[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
        bounds = starts.searchsorted(batch.bounds).tolist()
        yield from (words[bounds[number] : bounds[number + 1]] for number in range(batch.size))


def count_lexicon(
    translations: Sequence[Translation], classical: Sequence[str], modern: Sequence[str]
) -> Lexicon:
    """Count the words that are commoner in 白话 than in 文言, and what they translate.

    `classical` includes the originals, and `modern` does not include the translations.
    """
    dictionary = dictionary_entries()
    in_modern = Counter(word for words in cut(modern) for word in words)
    translated = Counter(word for translation in translations for word in translation.words)
    uses = in_modern + translated
    # It makes counts in 白话 comparable with those in 文言.
    scale = sum(map(len, classical)) / sum(len(word) * count for word, count in uses.items())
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
    in_classical = _substring_counts(classical, words)
    matches = _match_counts(translations)
    words = {word for word in words if uses[word] * scale >= in_classical[word]}
    good = {word: _good_originals(word, matches[word], translated[word]) for word in words}
    phrases = _phrases(translations, good)
    entries = {
        word: Entry(
            modern=in_modern[word],
            translated=translated[word],
            classical=in_classical[word],
            suggestions=tuple(
                ClassicalWord(original, count, phrases[word, original])
                for original, count in good[word].items()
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
                filter(
                    words.__contains__,
                    (text[start : start + length] for start in range(len(text) - length + 1)),
                )
            )
    return counts


def _match_counts(translations: Iterable[Translation]) -> dict[str, Counter[str]]:
    """Count, for each 白话 word, the originals that it rendered."""
    counts = defaultdict[str, Counter[str]](Counter)
    for original, _, matches in translations:
        for start, end, word in matches:
            counts[word][original[start:end]] += 1
    return counts


def _good_originals(word: str, originals: Counter[str], uses: int) -> dict[str, int]:
    """Return the originals that are worth suggesting for the word, with their counts."""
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
    """Return, by 白话 word and good original, the commonest phrases that the original stood in."""
    counts = defaultdict[tuple[str, str], Counter[str]](Counter)
    for original, _, matches in translations:
        for start, end, word in matches:
            if original[start:end] in good.get(word, ()):
                around = (
                    original[start - left : end + right] for left, right in _PHRASE_MARGINS if left <= start
                )
                for phrase in dict.fromkeys(filter(_HAN_RUN.fullmatch, around)):
                    counts[word, original[start:end]][phrase] += 1
    phrases: dict[tuple[str, str], tuple[str, ...]] = defaultdict(tuple)
    for (word, original), phrase_counts in counts.items():
        phrases[word, original] = _commonest_phrases(original, phrase_counts)
    return phrases


def _commonest_phrases(original: str, counts: Counter[str]) -> tuple[str, ...]:
    """Return a few phrases, of which none holds another.

    A longer one comes first if it has most of the shorter one's uses.
    """
    chosen: list[str] = []
    for phrase in sorted(counts, key=lambda candidate: -counts[candidate] * len(candidate)):
        is_new = phrase != original and not any(phrase in other or other in phrase for other in chosen)
        if counts[phrase] >= _MIN_PHRASE_COUNT and is_new and len(chosen) < _PHRASES:
            chosen.append(phrase)
    return tuple(chosen)


def _renderings(matches: dict[str, Counter[str]]) -> dict[str, Gloss]:
    """Turn the matches round, to give each 文言 word its commonest renderings."""
    by_original: dict[str, Counter[str]] = defaultdict(Counter)
    for word, originals in matches.items():
        for original, count in originals.items():
            by_original[original][word] = count
    glosses = {}
    for original, words in sorted(by_original.items()):
        commonest = tuple(
            (word, count)
            for word, count in words.most_common()
            if count >= _MIN_RENDERED and not _only_names(word, original)
        )[:_RENDERINGS]
        if commonest and words.total() >= _MIN_USES and len(original) <= MAX_WORD_LENGTH:
            glosses[original] = Gloss(words.total(), commonest)
    return glosses


def _only_names(word: str, original: str) -> bool:
    """Say whether a rendering only tells who or where is meant in one book, as 陈平 does for 平."""
    if word in (original, f"{original}国"):
        return False
    return any(len(part) > 1 and is_name(part, tag) for part, tag in tagged_words(word))
