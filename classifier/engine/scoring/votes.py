"""The vote rule: classify each sentence of a text, and count those in the target class."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from classifier.engine.arrays import Flags, Integers
from classifier.engine.text.sentences import Span, sentences


class Votes(NamedTuple):
    owners: Integers  # for each sentence, its text
    spans: list[Span]
    favoured: Integers  # a class, or −1 where there is no evidence

    def won(self, target: int, needed: int, texts: int) -> Flags:
        """Say where the target has more than `needed` votes, or most votes of a text too short for that."""
        cast = np.bincount(self.owners, minlength=texts)
        in_favour = np.bincount(self.owners, weights=self.favoured == target, minlength=texts)
        return (in_favour > needed) | ((cast <= needed) & (2 * in_favour > cast))


def sentence_votes(texts: Sequence[str], favoured_by: Callable[[list[str]], Integers]) -> Votes:
    owners = []
    spans = []
    for owner, text in enumerate(texts):
        for span in sentences(text):
            owners.append(owner)
            spans.append(span)
    favoured = favoured_by(
        [texts[owner][start:end] for owner, (start, end) in zip(owners, spans, strict=True)]
    )
    return Votes(np.array(owners, np.int64), spans, favoured)
