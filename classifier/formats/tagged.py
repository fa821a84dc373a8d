"""Sentences with a part-of-speech tag on each word: CoNLL-U, or word/TAG with one sentence a line."""

import re
from collections.abc import Iterable, Iterator

from classifier.common.errors import InputError
from classifier.common.limits import Limits
from classifier.common.messages import LabMessage
from classifier.formats import problems
from classifier.formats.documents import open_text
from classifier.formats.files.sources import Source

Tagged = list[tuple[str, str]]
Lines = Iterable[tuple[int, str]]

MAX_WORD_LENGTH, MAX_TAG_LENGTH, MAX_SENTENCE_LENGTH = 200, 30, 10_000
_CONLLU_LINE = re.compile(r"\s*[\d-]+\s+(?![^\s/]+/\S)\S+\s+\S+\s")
_CONLLU_ID = re.compile(r"\d+(?P<not_a_word>[-.]\d+)?")
# The People's Daily corpus brackets a compound, as in [中央/n 电台/n]nt.
_WORD_AND_TAG = re.compile(r"(?:\[(?![^/]*\]|/))?(.+?)/([^/\]]+)(?:\]/?\w*)?")


def read_tagged(source: Source, *, encoding: str | None, limits: Limits) -> Iterator[Tagged]:
    with problems.explaining_failures(source.name):
        file = open_text(source, encoding, limits)
        first = next((line for line in file.head_lines if line.strip() and not line.startswith("#")), "")
        is_conllu = file.suffix in (".conllu", ".conll") or _CONLLU_LINE.match(first)
        is_empty = True
        for sentence in (_conllu if is_conllu else _slashed)(enumerate(file.lines(), 1), source.name):
            is_empty = False
            yield sentence
    if is_empty:
        raise InputError(LabMessage.NO_TAGGED_WORDS, file=source.name)


def _conllu(lines: Lines, file: str) -> Iterator[Tagged]:
    sentence: Tagged = []
    for number, line in lines:
        cells = [cell.strip() for cell in line.split("\t")] if "\t" in line else line.split()
        if sentence and (not any(cells) or cells[0] == "1"):
            yield sentence
            sentence = []
        if not any(cells) or cells[0].startswith(("#", '"#')):
            continue
        place = _CONLLU_ID.fullmatch(cells[0])
        if not place or len(cells) < 10 or any(cells[10:]):
            raise InputError(LabMessage.BAD_CONLLU_LINE, file=file, line=number)
        if not place["not_a_word"]:
            _add(sentence, cells[1], cells[4] if cells[3] == "_" else cells[3], file, number)
    if sentence:
        yield sentence


def _slashed(lines: Lines, file: str) -> Iterator[Tagged]:
    for number, line in lines:
        sentence: Tagged = []
        for token in () if line.startswith("# ") else line.replace("／", "/").split():
            match = _WORD_AND_TAG.fullmatch(token) if len(token) <= MAX_WORD_LENGTH else None
            word, tag = match.groups() if match else (token, "")
            _add(sentence, word, tag, file, number)
        if sentence:
            yield sentence


def _add(sentence: Tagged, word: str, tag: str, file: str, line: int) -> None:
    if len(word) > MAX_WORD_LENGTH or len(tag) > MAX_TAG_LENGTH:
        problem = LabMessage.TAGGED_WORD_TOO_LONG
    elif not word or tag in ("", "_"):
        problem = LabMessage.WORD_WITHOUT_TAG
    elif len(sentence) == MAX_SENTENCE_LENGTH:
        problem = LabMessage.SENTENCE_TOO_LONG
    else:
        sentence.append((word, tag))
        return
    raise InputError(problem, file=file, line=line, word=word[:20])
