"""Rebuild classifier/data/degree.json, from a folder of novels and then the folders of training files.

The counts come from the training files alone. The novels are only measured, to stand on the scale.
"""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import jieba
import msgspec

from classifier.common.limits import DEFAULT_LIMITS
from classifier.engine.degree.function_words import FunctionWords, folded
from classifier.engine.degree.scale import DegreeScale, WordCounts
from classifier.formats import ReadOptions, Record, path_sources
from classifier.formats.book_files import read_books
from classifier.workflows.degree_scale import DEGREE_PATH, DegreeFile
from scripts.training_data import files_in

CREDIT = "Counted from the sources that docs/model-card.md credits. The compounds are from jieba (MIT)."
# Both lists are model-written. 以, 为, 与 and 未 are left out, since formal modern prose is full of them.
CLASSICAL_WORDS = (
    "之其者也矣焉乎哉曰而则乃亦皆遂于所无何此吾余汝尝既甚犹盖耳欲若弗莫勿毋岂孰欤耶辄颇惟苟彼虽即诸俱悉凡如"
)
VERNACULAR_WORDS = "的了着这那么们个是他她它你很把被给让吗呢吧啊呀哪怎就都还没在里些再最却跟和对到要"
# Each work's source in the training files, which hold a sample of its sentences.
TRAINING_WORKS = {"史记": "史记", "镜花缘": "镜花缘", "水浒传": "水浒传", "彷徨": "鲁迅·彷徨"}

NOUN_TAGS = "n", "ns", "nz", "vn"
MIN_DICTIONARY_COUNT = 100
# A compound is modern if it is this many times as frequent in 白话 as in 文言, and is not rare there.
MODERN_RATIO = 3
MIN_MODERN_RATE = 2e-6  # for each character of text


class Corpora(NamedTuple):
    """Each kind of training text, as one folded string."""

    classical: str
    translated: str
    modern: str


def corpora_of(rows: list[Record]) -> Corpora:
    classical_books = {row.source for row in rows if row.label == "文言"}
    vernacular = [row for row in rows if row.label in ("白话", "现代白话")]
    return Corpora(
        classical=_joined(row for row in rows if row.label == "文言"),
        translated=_joined(row for row in vernacular if row.source in classical_books),
        modern=_joined(row for row in vernacular if row.source not in classical_books),
    )


def _joined(rows: Iterable[Record]) -> str:
    return folded("\n".join(row.text for row in rows))


def dictionary_pairs() -> Iterator[tuple[str, bool]]:
    """Yield each common two-character word of jieba's dictionary, and whether it is a noun."""
    with jieba.get_dict_file() as lines:
        for line in lines:
            word, count, tag = line.decode().split()
            if len(word) == 2 and int(count) >= MIN_DICTIONARY_COUNT:
                yield folded(word), tag in NOUN_TAGS


def is_modern(compound: str, corpora: Corpora) -> bool:
    classical, translated, modern = (text.count(compound) / len(text) for text in corpora)
    return (translated + modern) / 2 > max(MODERN_RATIO * classical, MIN_MODERN_RATE)


def compounds_by_word(corpora: Corpora) -> dict[str, tuple[str, ...]]:
    """Return the compounds that hide each word. Nouns hide any, and modern words hide those of 文言."""
    compounds = defaultdict(set)
    compounds["甚"].add("甚么")  # The dictionary lacks this older spelling of 什么.
    for compound, is_noun in dictionary_pairs():
        for character in compound:
            if is_noun or (character in CLASSICAL_WORDS and is_modern(compound, corpora)):
                compounds[character].add(compound)
    return {word: tuple(sorted(compounds[word])) for word in CLASSICAL_WORDS + VERNACULAR_WORDS}


def word_table(rows: list[Record]) -> dict[str, WordCounts]:
    corpora = corpora_of(rows)
    compounds = compounds_by_word(corpora)
    counts_by_word = FunctionWords(compounds).count(corpora).T.tolist()
    return {
        word: WordCounts(classical, translated, modern, compounds[word])
        for word, (classical, translated, modern) in zip(compounds, counts_by_word, strict=True)
    }


def work_texts(rows: list[Record], novels: Path) -> dict[str, str]:
    """Return the text of each work for the scale, without translations or front matter."""
    translated = {row.source for row in rows if row.label == "文言"}
    originals = [row for row in rows if row.label == "文言" or row.source not in translated]
    texts = {
        title: _joined(row for row in originals if row.source == source)
        for title, source in TRAINING_WORKS.items()
    }
    for book in read_books(path_sources([novels]), ReadOptions(), DEFAULT_LIMITS, print):
        texts[book.work] = "\n".join(chapter.text for chapter in book.chapters if chapter.number)
    return texts


def work_degrees(scale: DegreeScale, texts: Mapping[str, str]) -> dict[str, float]:
    degrees = {}
    for title, counts in zip(texts, scale.count(list(texts.values())), strict=True):
        degree = scale.estimate(counts)
        if degree is None:
            sys.exit(f"The files have too little of {title}.")
        degrees[title] = degree
    return degrees


def main() -> None:
    novels, *training_folders = sys.argv[1:]
    rows = list(chain.from_iterable(files_in(training_folders)))
    table = word_table(rows)
    works = work_degrees(DegreeScale(table), work_texts(rows, Path(novels)))
    content = msgspec.json.encode(DegreeFile(CREDIT, works, table))
    DEGREE_PATH.write_bytes(msgspec.json.format(content, indent=1) + b"\n")
    print(works)


if __name__ == "__main__":
    main()
