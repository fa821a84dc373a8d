"""The degree of 文言: its error on known mixes, and how often the interval of one text holds."""

import random
from collections import defaultdict
from collections.abc import Sequence
from statistics import mean
from typing import NamedTuple

from opencc import OpenCC

import classifier
from benchmarks import data
from benchmarks.measuring import Targets, percent
from classifier.common.limits import DEFAULT_LIMITS
from classifier.engine.degree.scale import Degree
from classifier.engine.text.sentences import sentences
from classifier.formats import ReadOptions, Record, path_sources, read
from classifier.formats.book_files import read_books

TEXTS = 1_000
SENTENCES = 50


class Case(NamedTuple):
    text: str
    truth: float


def known_mix(classical: Sequence[str], modern: Sequence[str], size: int, chance: random.Random) -> Case:
    """Return a text of this many sentences. Its truth is the share of its characters that are 文言."""
    count = chance.randint(0, size)
    classical_part = "".join(chance.sample(classical, count))
    text = classical_part + "".join(chance.sample(modern, size - count))
    return Case(text, len(classical_part) / len(text))


def mixes_of_all_books(name: str, size: int) -> list[Case]:
    chance = random.Random(0)
    rows = data.wenyan_dev(name)
    classical, modern = data.texts_of(rows, "文言"), data.texts_of(rows, "白话")
    return [known_mix(classical, modern, size, chance) for _ in range(TEXTS)]


def mixes_of_one_book() -> list[Case]:
    """Return mixes of a book with its translation, in which one author's habits do not average out."""
    chance = random.Random(0)
    books = defaultdict[str, dict[str, list[str]]](lambda: {"文言": [], "白话": []})
    for row in read(path_sources([data.DATA / "wenyan" / "dev" / "unseen-books.tsv"])):
        if isinstance(row, Record):
            books[row.source][row.label].append(row.text)
    chosen = chance.choices(list(books.values()), k=TEXTS)
    return [known_mix(book["文言"], book["白话"], SENTENCES, chance) for book in chosen]


def samples_of_novels() -> list[Case]:
    """Return random sentences of one chapter at a time. Their truth is the whole chapter's degree."""
    chance = random.Random(0)
    cases = []
    for book in read_books(path_sources([data.DATA / "books"]), ReadOptions(), DEFAULT_LIMITS, print):
        chapters = [chapter.text for chapter in book.chapters if chapter.number]
        for text, whole in zip(chapters, classifier.degrees(chapters), strict=True):
            assert whole
            pool = [text[start:end] for start, end in sentences(text)]
            cases += [Case("".join(chance.choices(pool, k=20)), whole.value) for _ in range(3)]
    return cases


def measured(cases: list[Case]) -> list[tuple[Degree, float]]:
    """Return the degree and the truth of each case that is long enough to have a degree."""
    degrees = classifier.degrees(case.text for case in cases)
    return [(degree, case.truth) for degree, case in zip(degrees, cases, strict=True) if degree]


def mean_error(results: list[tuple[Degree, float]]) -> float:
    return 100 * mean(abs(degree.value - truth) for degree, truth in results)


def coverage(results: list[tuple[Degree, float]]) -> float:
    return percent([degree.interval[0] <= truth <= degree.interval[1] for degree, truth in results])


def script_difference(cases: list[Case], standard: str) -> float:
    """Return the mean number of points by which converting a text to traditional script moves its degree."""
    convert = OpenCC(standard).convert
    texts = [case.text for case in cases]
    originals = zip(texts, classifier.degrees(texts), strict=True)
    return mean_error(measured([Case(convert(text), degree.value) for text, degree in originals if degree]))


def main() -> None:
    targets = Targets()
    mixes = mixes_of_all_books("unseen-books", SENTENCES)
    results = measured(mixes)
    detail = f"{len(results):,} texts"
    targets.at_most("Mean error on mixes of 50 sentences, points", mean_error(results), 4, detail)
    targets.at_least("Their intervals that hold, %", coverage(results), 92)
    targets.at_most("Their intervals that hold, %", coverage(results), 98)
    others = {
        "Mixes of 10 sentences": mixes_of_all_books("unseen-books", 10),
        "Mixes of 200 sentences": mixes_of_all_books("unseen-books", 200),
        "Mixes of `independent`": mixes_of_all_books("independent", SENTENCES),
        "Mixes of one book": mixes_of_one_book(),
        "20 sentences of a novel's chapter": samples_of_novels(),
    }
    for name, cases in others.items():
        results = measured(cases)
        detail = f"{coverage(results):.1f}% of {len(results):,} intervals hold"
        targets.note(f"{name}: mean error, points", mean_error(results), detail)
    for standard in ("s2t", "s2tw", "s2hk"):
        targets.at_most(f"Change after {standard}, points", script_difference(mixes[:100], standard), 0.01)
    targets.exit()


if __name__ == "__main__":
    main()
