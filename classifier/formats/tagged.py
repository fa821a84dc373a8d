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

MAX_WORD_LENGTH = 200
MAX_TAG_LENGTH = 30
MAX_SENTENCE_LENGTH = 10_000
_CONLLU_COLUMNS = 10
# Matches the start of a CoNLL-U line, such as "1 我 我 PRON", but not a numbered line of word/TAG.
_CONLLU_LINE = re.compile(r"\s*[\d-]+\s+(?![^\s/]+/\S)\S+\s+\S+\s")
# Matches a word's number, such as 3. A range (3-4) or an empty node (3.1) is not a word.
_CONLLU_ID = re.compile(r"\d+(?P<not_a_word>[-.]\d+)?")
# Matches 我/r, and leaves out the brackets that the People's Daily corpus puts round a compound, as in
# [中央/n 电台/n]nt.
_WORD_AND_TAG = re.compile(r"(?:\[(?![^/]*\]|/))?(.+?)/([^/\]]+)(?:\]/?\w*)?")


def read_tagged(source: Source, *, encoding: str | None, limits: Limits) -> Iterator[Tagged]:
    with problems.explaining_failures(source.name):
        file = open_text(source, encoding, limits)
        first = next((line for line in file.head_lines if line.strip() and not line.startswith("#")), "")
        is_conllu = file.suffix in (".conllu", ".conll") or _CONLLU_LINE.match(first)
        is_empty = True
        read_sentences = _conllu if is_conllu else _slashed
        for sentence in read_sentences(enumerate(file.lines(), 1), source.name):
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
        word_id = _CONLLU_ID.fullmatch(cells[0])
        if not word_id or len(cells) < _CONLLU_COLUMNS or any(cells[_CONLLU_COLUMNS:]):
            raise InputError(LabMessage.BAD_CONLLU_LINE, file=file, line=number)
        if not word_id["not_a_word"]:
            _id, word, _lemma, universal_tag, local_tag, *_others = cells
            _add(sentence, word, local_tag if universal_tag == "_" else universal_tag, file, number)
    if sentence:
        yield sentence


def _slashed(lines: Lines, file: str) -> Iterator[Tagged]:
    for number, line in lines:
        if line.startswith("# "):
            continue
        sentence: Tagged = []
        for token in line.replace("／", "/").split():
            match = _WORD_AND_TAG.fullmatch(token) if len(token) <= MAX_WORD_LENGTH else None
            word, tag = match.groups() if match else (token, "")
            _add(sentence, word, tag, file, number)
        if sentence:
            yield sentence


def _add(sentence: Tagged, word: str, tag: str, file: str, line: int) -> None:
    """Add the word and its tag to the sentence, or refuse them."""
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
