"""Segments what a user typed into the sentences and words that a tagger takes."""

import re
from collections.abc import Container, Iterator
from itertools import groupby

from classifier.engine.text.batch import Batch
from classifier.engine.text.normalise import normalise
from classifier.engine.text.words import jieba_spans

_HAN = r"〇\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_RUN = re.compile(
    rf"(?P<han>[{_HAN}]+)|\d+(?:[.,]\d+)*%?(?![^\W{_HAN}])|[^\W{_HAN}]+(?:['’-][^\W{_HAN}]+)*|…+|—+|\S"
)
_HAN_GAP = re.compile(rf"[{_HAN}][^\S\n]+[{_HAN}]")
_STOPS = frozenset("。！？.!?")
_MAX_WORD_LENGTH = 6


def sentences_of(text: str, known: Container[str], *, classical: bool) -> list[list[str]]:
    """Where spaces part Han words, they are the only cuts inside Han text."""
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


def _by_jieba(run: str, known: Container[str]) -> Iterator[str]:
    """jieba joins 很好 and 我爱, which the treebanks part. So an unknown word gives up a leading 很 or 我."""
    for start, end in zip(*jieba_spans(Batch([run]), "precise"), strict=True):
        word = run[start - 1 : end - 1]
        if (
            len(word) > 1
            and word[0] in "很我你他她"
            and normalise(word) not in known
            and normalise(word[1:]) in known
        ):
            yield from (word[0], word[1:])
        else:
            yield word
