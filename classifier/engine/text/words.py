"""Cuts a batch into words, each with its span."""

import sys
import warnings
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from classifier.engine.arrays import Spans, as_spans, true_runs
from classifier.engine.text.batch import Batch
from classifier.engine.text.feature_config import JiebaMode
from classifier.engine.text.normalise import Kind, as_text, code_points

# jieba's time grows with the square of an unbroken run of unknown words.
_MAX_RUN_LENGTH = 1_000


def alphabetic_spans(batch: Batch) -> Spans:
    """Return the runs of letters and digits. An apostrophe between two letters stays in its word."""
    is_letter = batch.kinds == Kind.LETTER
    inside = is_letter | (batch.kinds == Kind.DIGIT)
    gaps = np.flatnonzero(is_letter[:-2] & ~inside[1:-1] & is_letter[2:]) + 1
    inside[gaps] = np.isin(batch.points.take(gaps), [ord(mark) for mark in "'’＇"])
    return true_runs(inside)


def jieba_spans(batch: Batch, mode: JiebaMode) -> Spans:
    """Return jieba's words in each run of Han characters, ordered by where they start."""
    if mode == "precise":
        return _precise_spans(batch)
    spans = []
    run_starts, run_ends = true_runs(batch.kinds == Kind.HAN)
    for run_start, run_end in zip(run_starts.tolist(), run_ends.tolist(), strict=True):
        for offset in range(run_start, run_end, _MAX_RUN_LENGTH):
            run = batch.folded[offset : min(offset + _MAX_RUN_LENGTH, run_end)]
            spans += [(offset + start, offset + end) for start, end in _cut(run, mode)]
    return as_spans(sorted(spans))


def _precise_spans(batch: Batch) -> Spans:
    """Return the words of precise mode from rjieba, which is jieba in Rust and many times faster."""
    import rjieba

    is_han = batch.kinds == Kind.HAN
    tokens = rjieba.cut(as_text(np.where(is_han, code_points(batch.folded), ord(" "))))
    lengths = np.fromiter(map(len, tokens), np.int64, len(tokens))
    ends = np.cumsum(lengths)
    is_word = is_han[ends - 1]
    return Spans((ends - lengths)[is_word], ends[is_word])


def _cut(run: str, mode: JiebaMode) -> Iterator[tuple[int, int]]:
    if mode == "full":
        return _every_word(run)
    return ((start, end) for _, start, end in _tokenizer().tokenize(run, mode="search"))


def _every_word(run: str) -> Iterator[tuple[int, int]]:
    """Yield the words of full mode from jieba's word graph, since jieba gives no positions in this mode."""
    last_covered = -1
    for start, lasts in _tokenizer().get_DAG(run).items():
        stands_alone = len(lasts) == 1 and start > last_covered
        for last in lasts:
            if last > start or stands_alone:
                yield start, last + 1
                last_covered = last


@cache
def _tokenizer() -> Any:
    with warnings.catch_warnings(action="ignore"):  # jieba imports the deprecated pkg_resources.
        import jieba

    # Reading the dictionary is about as quick as reading jieba's cache of it, and needs no writable folder.
    tokenizer = jieba.Tokenizer()
    tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(tokenizer.get_dict_file())
    tokenizer.initialized = True
    return tokenizer


def tagged_words(text: str) -> list[tuple[str, str]]:
    """Return the whole text as words, each with the part of speech that jieba's dictionary gives it."""
    import rjieba

    return rjieba.tag(text)


def is_dictionary_word(text: str) -> bool:
    """Say whether jieba's dictionary has the text as one word, so that jieba need not guess at it."""
    import rjieba

    return rjieba.cut(text, False) == [text]


class DictionaryEntry(NamedTuple):
    frequency: int
    tag: str  # its part of speech


def dictionary_entries() -> dict[str, DictionaryEntry]:
    """Return the entry for each word in jieba's dictionary."""
    words, frequencies, tags = _dictionary_columns()
    return dict(zip(words, map(DictionaryEntry, map(int, frequencies), tags), strict=True))


@cache
def dictionary_tags() -> dict[str, str]:
    """Return the part of speech that jieba's dictionary gives each of its words."""
    words, _, tags = _dictionary_columns()
    return dict(zip(words, map(sys.intern, tags), strict=True))


def _dictionary_columns() -> tuple[list[str], list[str], list[str]]:
    """Return the words, frequencies and tags of jieba's dictionary, which has one of each on a line."""
    spec = find_spec("jieba")  # Importing it takes longer than reading the file.
    assert spec
    fields = Path(str(spec.origin)).with_name("dict.txt").read_text("utf-8").split()
    return fields[0::3], fields[1::3], fields[2::3]
