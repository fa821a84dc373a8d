"""The sentences that the slip tagger learns from."""

import re
from collections.abc import Container, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import rjieba

from classifier.engine.proofreading.plain_text import STOPS, plain_text
from classifier.formats import Record
from scripts.slips.edits import translation_edits
from scripts.slips.slip_maker import Sentence
from scripts.training_data import translated_pairs, without_vernacular

# Essays and tales, which are what pupils imitate. The tagger never sees them, so settings are chosen on them.
HELD_OUT_BOOKS = {"阅微草堂笔记", "陶庵梦忆", "读通鉴论", "容斋随笔", "岭外代答", "清代名人轶事"}
_MODERN_CLAUSE = re.compile(f"(?<![^{STOPS}])[\u3400-\u9fff]{{4,12}}(?=[{STOPS}])")
_MIN_SENTENCE_LENGTH = 4


class Corpus(NamedTuple):
    classical: list[Sentence]
    vernacular: list[Sentence]
    modern_clauses: list[list[str]]  # from texts that were written in 白话, cut into words


def read_corpus(rows: Sequence[Record], modern: Container[str]) -> Corpus:
    """Return the rows as plain sentences, less the held-out books. The `modern` words are slips."""
    rows = [row for row in rows if row.source not in HELD_OUT_BOOKS]
    pairs = translated_pairs(rows)
    vernacular = _sentences([row for row in rows if row.label in ("白话", "现代白话")])
    translations = {original.text: vernacular[translation.text].text for original, translation in pairs}
    classical = []
    classical_rows = without_vernacular([row for row in rows if row.label == "文言"])
    for text, sentence in _sentences(classical_rows).items():
        if text in translations:
            edits = translation_edits(sentence.text, _words(translations[text]), modern)
            sentence = sentence._replace(edits=[edit for edit in edits if edit.end < len(sentence.text)])
        if len(sentence.text) >= _MIN_SENTENCE_LENGTH:
            classical.append(sentence)
    translated_books = {original.source for original, _ in pairs}
    modern_clauses = [
        _words(clause)
        for sentence in vernacular.values()
        if sentence.book not in translated_books
        for clause in _MODERN_CLAUSE.findall(sentence.text)
    ]
    return Corpus(classical, list(vernacular.values()), modern_clauses)


def _sentences(rows: Sequence[Record]) -> dict[str, Sentence]:
    """Return each row's plain sentence, by its text. One call for them all is many times as fast."""
    texts = [f"{row.text}。" for row in rows]  # The stop is dropped if the text has one of its own.
    plain = plain_text("".join(texts))
    bounds = np.searchsorted(plain.offsets, np.cumsum([0, *map(len, texts)])).tolist()
    return {
        row.text: Sentence(plain.text[start:end], row.source)
        for row, (start, end) in zip(rows, pairwise(bounds), strict=True)
    }


def _words(text: str) -> list[str]:
    return rjieba.cut(text, hmm=False)
