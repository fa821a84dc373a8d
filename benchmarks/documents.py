"""The share of characters that get the right class in documents that mix the registers."""

import random
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import cycle, islice

import numpy as np

from benchmarks import data
from benchmarks.measuring import Targets, seconds
from benchmarks.saved_models import single_label
from classifier.engine.examples import Example
from classifier.engine.text.normalise import Kind, character_tables, code_points
from classifier.library.classifiers import Classifier
from classifier.workflows import built_in

RUNS_PER_DOCUMENT = 20


def mixed(rows: Sequence[Example], longest_run: int) -> Iterator[list[Example]]:
    """Yield documents that are runs of one register after another. No row is used twice."""
    chance = random.Random(0)
    shuffled = chance.sample(rows, len(rows))
    pools = [iter([(label, text) for text in data.texts_of(shuffled, label)]) for label in ("文言", "白话")]
    while True:
        runs = [
            list(islice(pool, chance.randint(1, longest_run)))
            for pool in islice(cycle(pools), RUNS_PER_DOCUMENT)
        ]
        if not all(runs):
            return
        yield [row for run in runs for row in run]


def without_punctuation(text: str) -> str:
    kinds = character_tables()[1].take(code_points(text))
    return "".join(character for character, kind in zip(text, kinds, strict=True) if kind > Kind.PUNCTUATION)


def accuracy(
    model: Classifier, documents: Sequence[list[Example]], written: Callable[[str], str], *, neighbours: bool
) -> float:
    """Return the percentage of characters that get the right class.

    Undecided pieces count by the class that they lean to, and white space does not count.
    """
    right = total = 0
    for rows in documents:
        texts = [written(text) for _, text in rows]
        truth = np.repeat([label for label, _ in rows], list(map(len, texts)))
        for piece in model.split("".join(texts), neighbours=neighbours):
            right += int((truth[piece.start : piece.end] == piece.label).sum())
            total += piece.end - piece.start
    return 100 * right / total


def main() -> None:
    targets = Targets()
    model = single_label(built_in.DEFAULT)
    for name in ("unseen-books", "independent"):
        rows = data.wenyan_dev(name)
        cases: list[tuple[str, int, Callable[[str], str], float]] = [
            ("runs of 1 to 10", 10, str, 99.3),
            ("the same without punctuation", 10, without_punctuation, 97),
            ("strictly alternating", 1, str, 0),
            ("strictly alternating lines", 1, "{}\n".format, 0),
        ]
        for case, longest_run, written, target in cases:
            documents = list(mixed(rows, longest_run))
            alone = accuracy(model, documents, written, neighbours=False)
            informed = accuracy(model, documents, written, neighbours=True)
            targets.at_least(f"{name}, {case}, %", informed, max(target, alone), f"alone: {alone:.2f}")
    book = "".join(text for _, text in data.wenyan_train()[:50_000])[:1_000_000]
    for name, text in (
        ("A book of 1,000,000 characters, s", book),
        ("Without punctuation, s", without_punctuation(book)),
    ):
        targets.note(name, seconds(partial(model.split, text)))
    targets.exit()


if __name__ == "__main__":
    main()
