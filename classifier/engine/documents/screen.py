"""A quick estimate of the default model's scores, which rejects plainly modern texts. See docs/methods.md.

It looks up one small table, of pairs of neighbouring characters, where the model looks up three large ones.
Scores are in bits, and are positive for 文言. A title counts as part of its text.

The limits here and in passage_screen.py are measured margins, and no proof. They were set on the training
rows and on pages assembled from them, many of them mixed. scripts/build_screen.py makes the table, and prints
how near the texts that the model keeps come to each limit.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from classifier.engine.arrays import Floats, Integers, gather
from classifier.engine.text.batch import Batch, batches

GROUPS = 2048
STEPS_PER_BIT = 4
# A whole text is rejected below this. No training text that the model keeps scores under −2.0.
LOWEST_TEXT_SCORE = -5.0
_ALLOWANCE_PER_CHARACTER = 0.1  # for errors that grow with a text's length
_BATCH_CHARACTERS = 40_000  # Larger working arrays leave the cache.


@dataclass(frozen=True)
class Screen:
    groups: NDArray[np.uint16]  # for each code point. Common characters have one each, and rare ones share.
    pair_scores: NDArray[np.int8]  # for each pair of groups, in steps

    def estimates(self, texts: Sequence[str]) -> Iterator[tuple[Batch, NDArray[np.int8]]]:
        """Yield the texts in batches, each with the score at every position, in steps."""
        for batch in batches(texts, _BATCH_CHARACTERS):
            yield batch, gather(self.pair_scores, pairs_of(batch, self.groups))

    def text_scores(self, texts: Sequence[str]) -> Floats:
        """Return each text's score, with its allowance for each character, over the root of its length."""
        scores = [np.empty(0)]
        for batch, steps in self.estimates(texts):
            lengths = np.diff(batch.bounds)
            bits = batch.totals(steps, np.int64) / STEPS_PER_BIT
            scores.append((bits + _ALLOWANCE_PER_CHARACTER * lengths) / np.sqrt(lengths))
        return np.concatenate(scores)


def pairs_of(batch: Batch, groups: NDArray[np.uint16]) -> Integers:
    """Return, for each position, the number of the pair of groups that starts there."""
    found = gather(groups, batch.points)
    pairs = np.multiply(found[:-1], GROUPS, dtype=np.int32)
    pairs += found[1:]
    return pairs.astype(np.int64)
