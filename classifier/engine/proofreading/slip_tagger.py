"""A small convolutional network that judges each character of a 文言 text by its neighbours.

scripts/build_slip_tagger.py trains it. Users never store its file, so the file's form is free to change.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from classifier.engine.arrays import Floats, Integers
from classifier.engine.proofreading.bigrams import COLUMNS, Alphabet, Bigrams

DILATIONS = 1, 2, 4, 1  # Each layer reads a character, and the two that are this far from it.
REACH = sum(DILATIONS)
MARGIN = "。" * REACH  # stands before and after a text
COUNT_FEATURES = 2 * len(COLUMNS)
_LOG_COUNT_SCALE = 4  # brings the features near to the embeddings' size

Weights = NDArray[np.float32]


class Network(NamedTuple):
    embeddings: Weights  # (alphabet, width)
    count_weights: Weights  # (COUNT_FEATURES, width)
    layer_weights: Weights  # (layers, 3 × width, width)
    layer_biases: Weights  # (layers, width)
    output_weights: Weights  # (width,)
    output_bias: Weights  # It takes away the log odds of a slip in training, which leaves a likelihood ratio.


def count_features(ids: Integers, bigrams: Bigrams) -> Weights:
    """Return, for each character, the log counts of its bigrams with the one before and the one after."""
    counts = np.pad(bigrams.log_counts(ids), ((1, 1), (0, 0)))
    return np.divide(np.hstack([counts[:-1], counts[1:]]), _LOG_COUNT_SCALE, dtype=np.float32)


@dataclass(frozen=True)
class SlipTagger:
    bigrams: Bigrams
    network: Network

    def evidence(self, plain: str) -> Floats:
        """Return each character's log likelihood ratio for being in a slip. `plain` is a `PlainText`'s."""
        network = self.network
        ids = self.bigrams.alphabet.ids(MARGIN + plain + MARGIN)
        hidden = network.embeddings[ids] + count_features(ids, self.bigrams) @ network.count_weights
        for step, weights, bias in zip(DILATIONS, network.layer_weights, network.layer_biases, strict=True):
            before, here, after = hidden[: -2 * step], hidden[step:-step], hidden[2 * step :]
            hidden = here + np.maximum(np.hstack([before, here, after]) @ weights + bias, 0)
        return (hidden @ network.output_weights + network.output_bias).astype(np.float64)

    def save(self, path: Path) -> None:
        arrays: dict[str, NDArray] = {
            "alphabet": self.bigrams.alphabet.points,
            "bigram_gaps": np.diff(self.bigrams.keys, prepend=0).astype(np.uint32),  # Gaps compress well.
            "bigram_steps": np.asfortranarray(self.bigrams.steps),
        }
        arrays.update({name: weights.astype(np.float16) for name, weights in self.network._asdict().items()})
        np.savez_compressed(path, **arrays)  # type: ignore[arg-type]

    @classmethod
    def load(cls, path: Path) -> "SlipTagger":
        with np.load(path, allow_pickle=False) as stored:
            keys = np.cumsum(stored["bigram_gaps"], dtype=np.int64)
            return cls(
                Bigrams(Alphabet(stored["alphabet"]), keys, stored["bigram_steps"]),
                Network(*(stored[name].astype(np.float32) for name in Network._fields)),
            )
