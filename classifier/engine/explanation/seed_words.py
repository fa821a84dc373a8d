"""Where seed words occur in texts, and what a model would say without them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from operator import itemgetter
from typing import TypeVar

import numpy as np
from msgspec import structs

from classifier.common.chunking import chunks
from classifier.engine.multi_label.model import ModelKind
from classifier.engine.text.batch import BATCH_CHARACTERS
from classifier.engine.text.feature_config import FeatureConfig
from classifier.engine.text.features import prepared
from classifier.engine.text.normalise import normalise
from classifier.engine.text.word_lists import keyword_spans, seed_word_spans

Labelled = TypeVar("Labelled")
# For the start and end of each seed word in a text, the labels whose seed word it is.
SeedSpans = dict[tuple[int, int], list[str]]


def seed_spans(features: FeatureConfig, texts: Sequence[str]) -> list[SeedSpans]:
    """Return each text's seed words, in the order in which they occur."""
    found: list[SeedSpans] = [defaultdict(list) for _ in texts]
    if not features.seed_words:
        return found
    first = 0
    for batch in prepared(texts, features):
        labels, spans = seed_word_spans(batch, features.seed_words)
        owners = np.searchsorted(batch.bounds, spans.starts, side="right") - 1
        starts = batch.offsets(spans.starts, owners).tolist()
        ends = (batch.offsets(spans.ends - 1, owners) + 1).tolist()
        for owner, start, end, label in zip(owners.tolist(), starts, ends, labels, strict=True):
            found[first + owner][start, end].append(label)
        first += batch.size
    return found


def words_by_label(features: FeatureConfig, labels: Sequence[str]) -> dict[str, list[str]]:
    """Return the seed words under a model's own labels, which the list may write in the other script."""
    words = defaultdict(list)
    for label, word in features.seed_words_as_in(labels):
        words[label].append(word)
    return dict(words)


def without_seed_words(model: ModelKind) -> ModelKind:
    """Return a model with the same weights, which finds no seed feature in any text."""
    # The words are still found, but under a label that no feature of the model has.
    unclaimed = tuple(("", word) for _, word in model.recipe.features.seed_words)
    features = structs.replace(model.recipe.features, seed_words=unclaimed)
    return replace(model, recipe=structs.replace(model.recipe, features=features))


class UnseenSeedWords:
    """Finds the seed words that occur in none of the texts that pass by."""

    def __init__(self, features: FeatureConfig) -> None:
        self._features = features
        self.words = sorted({word for _, word in features.seed_words})

    def noting(self, examples: Iterable[tuple[Labelled, str]]) -> Iterator[tuple[Labelled, str]]:
        """Yield the examples unchanged, and strike out the words that they have."""
        remaining = iter(examples)
        for chunk in chunks(remaining, itemgetter(1), characters=BATCH_CHARACTERS):
            self._strike_out([text for _, text in chunk])
            yield from chunk
            if not self.words:
                break
        yield from remaining

    def _strike_out(self, texts: list[str]) -> None:
        for batch in prepared(texts, self._features):
            starts, ends = keyword_spans(batch, tuple(self.words))
            seen = {batch.folded[start:end] for start, end in zip(starts, ends, strict=True)}
            self.words = [word for word in self.words if normalise(word) not in seen]
