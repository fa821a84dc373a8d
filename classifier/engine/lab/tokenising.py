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
_MAX_WORD_LENGTH = 6
# Chosen by cross-validation on the training treebanks. The tags are those of jieba's dictionary.
_COMMON_SHARE = 8e-4
_NOUN_ADJECTIVE_OR_TIME, _IDIOM_OR_NAME = ("n", "a", "t"), ("i", "nr")


def sentences_of(text: str, known: Mapping[str, float], *, classical: bool) -> list[list[str]]:
    """Where spaces part Han words, they are the only cuts inside Han text.

    `known` gives each of the treebank's words its share of all the words there.
    """
    is_spaced = 5 * len(_HAN_GAP.findall(text)) >= len(re.findall(f"[{_HAN}]", text)) - 2 and _HAN_GAP.search(
        text
    )
    sentences: list[list[str]] = []
    for line in text.splitlines():
        has_ended = True
        for run in _RUN.finditer(line):
            if has_ended and (
                not is_mark(run[0]) or run[0] in "“‘「『（(" or not run.start() or not sentences
            ):
                sentences.append([])
                has_ended = False
            if not run["han"] or is_spaced:
                sentences[-1].append(run[0])
            else:
                sentences[-1] += _longest_known(run[0], known) if classical else _by_jieba(run[0], known)
            has_ended |= run[0] in _STOPS
    return sentences


def clauses_of(words: list[str]) -> list[tuple[bool, list[str]]]:
    """Runs of words and runs of punctuation marks, each with whether it is the second."""
    return [(are_marks, list(run)) for are_marks, run in groupby(words, is_mark)]


def is_mark(word: str) -> bool:
    return not any(map(str.isalnum, word))


def _longest_known(run: str, known: Container[str]) -> Iterator[str]:
    folded, start = normalise(run), 0
    while start < len(run):
        ends = range(min(start + _MAX_WORD_LENGTH, len(run)), start + 1, -1)
        end = next((end for end in ends if folded[start:end] in known), start + 1)
        yield run[start:end]
        start = end


def _by_jieba(run: str, known: Mapping[str, float]) -> Iterator[str]:
    """jieba joins phrases such as 我爱你, which the treebanks part. So unknown words are cut again."""
    for start, end in zip(*jieba_spans(Batch([run]), "precise"), strict=True):
        word = run[start - 1 : end - 1]
        ends = _treebank_ends(normalise(word), known) or [len(word)]
        yield from (word[begin:end] for begin, end in pairwise([0, *ends]))


def _treebank_ends(word: str, known: Mapping[str, float]) -> list[int] | None:
    """Where the parts of one of jieba's words end, or None if it stays whole."""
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
    best: dict[int, list[int]] = {0: []}
    for end in range(1, len(word) + 1):
        starts = range(max(0, end - _MAX_WORD_LENGTH), end)
        if ways := [best[start] for start in starts if start in best and is_word(word[start:end])]:
            best[end] = [*min(ways, key=len), end]
    return best.get(len(word))
