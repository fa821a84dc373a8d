"""Segments what a user typed into the sentences and words that a tagger takes."""

import re
from collections.abc import Callable, Container, Iterator, Mapping
from itertools import groupby, pairwise

from classifier.engine.text.batch import Batch
from classifier.engine.text.normalise import normalise
from classifier.engine.text.words import dictionary_tags, jieba_spans

_HAN = r"〇\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_RUN = re.compile(
    rf"(?P<han>[{_HAN}]+)|\d+(?:[.,]\d+)*%?(?![^\W{_HAN}])|[^\W{_HAN}]+(?:['’-][^\W{_HAN}]+)*|…+|—+|\S"
)
_HAN_GAP = re.compile(rf"[{_HAN}][^\S\n]+[{_HAN}]")
_STOPS = frozenset("。！？.!?")
_OPENING_MARKS = frozenset("“‘「『（(")
_MAX_WORD_LENGTH = 6
# Chosen by cross-validation on the training treebanks. The tags are those of jieba's dictionary.
_COMMON_SHARE = 8e-4
_NOUN_ADJECTIVE_OR_TIME = ("n", "a", "t")
_IDIOM_OR_NAME = ("i", "nr")


def sentences_of(text: str, known: Mapping[str, float], *, classical: bool) -> list[list[str]]:
    """Cut the text into sentences of words. Where spaces part its Han words, they are the only cuts there.

    `known` gives each of the treebank's words its share of all the words there.
    """
    is_spaced = _has_spaced_words(text)
    sentences: list[list[str]] = []
    for line in text.splitlines():
        has_ended = True
        for run in _RUN.finditer(line):
            token = run[0]
            # A mark such as ” belongs to the sentence that has just ended.
            is_trailing_mark = is_mark(token) and token not in _OPENING_MARKS and run.start() > 0
            if not sentences or (has_ended and not is_trailing_mark):
                sentences.append([])
                has_ended = False
            if not run["han"] or is_spaced:
                sentences[-1].append(token)
            elif classical:
                sentences[-1] += _longest_known(token, known)
            else:
                sentences[-1] += _by_jieba(token, known)
            if token in _STOPS:
                has_ended = True
    return sentences


def _has_spaced_words(text: str) -> bool:
    """Say whether a space parts Han characters about once in every five of them, or oftener."""
    gaps = len(_HAN_GAP.findall(text))
    characters = len(re.findall(f"[{_HAN}]", text))
    return gaps > 0 and 5 * gaps >= characters - 2


def clauses_of(words: list[str]) -> list[tuple[bool, list[str]]]:
    """Return the runs of words and the runs of marks. Each comes after a flag that is true for marks."""
    return [(are_marks, list(run)) for are_marks, run in groupby(words, is_mark)]


def is_mark(word: str) -> bool:
    return not any(map(str.isalnum, word))


def _longest_known(run: str, known: Container[str]) -> Iterator[str]:
    """Cut from the left, each time taking the longest known word, or else one character."""
    folded = normalise(run)
    start = 0
    while start < len(run):
        ends = range(min(start + _MAX_WORD_LENGTH, len(run)), start + 1, -1)
        end = next((end for end in ends if folded[start:end] in known), start + 1)
        yield run[start:end]
        start = end


def _by_jieba(run: str, known: Mapping[str, float]) -> Iterator[str]:
    """Cut with jieba, and then cut again phrases such as 我爱你, which it joins and the treebanks part."""
    for start, end in zip(*jieba_spans(Batch([run]), "precise"), strict=True):
        word = run[start - 1 : end - 1]  # A batch has a line break before its text.
        ends = _treebank_ends(normalise(word), known) or [len(word)]
        yield from (word[begin:end] for begin, end in pairwise([0, *ends]))


def _treebank_ends(word: str, known: Mapping[str, float]) -> list[int] | None:
    """Return where the parts of one of jieba's words end, or None if it stays whole."""
    if word in known:
        return None
    dictionary = dictionary_tags()
    tag = dictionary.get(word, "")
    if len(word) == 2:
        has_common_part = max(known.get(character, 0) for character in word) >= _COMMON_SHARE
        is_phrase = has_common_part and not tag.startswith(_NOUN_ADJECTIVE_OR_TIME)
        return _fewest_parts(word, known.__contains__) if is_phrase else None
    if tag.startswith(_IDIOM_OR_NAME):
        ends = _fewest_parts(word, known.__contains__)
        return ends if ends and len(ends) < len(word) else None
    return _fewest_parts(
        word, lambda part: part in known or (1 < len(part) < len(word) and part in dictionary)
    )


def _fewest_parts(word: str, is_word: Callable[[str], bool]) -> list[int] | None:
    """Return the parts' ends in the cut into the fewest words, or None if there is no such cut."""
    best: dict[int, list[int]] = {0: []}
    for end in range(1, len(word) + 1):
        starts = range(max(0, end - _MAX_WORD_LENGTH), end)
        ways = [best[start] for start in starts if start in best and is_word(word[start:end])]
        if ways:
            best[end] = [*min(ways, key=len), end]
    return best.get(len(word))
