"""The strongest phrases for a multi-label model's labels, in many texts at once."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from classifier.common.checkpoints import checkpoint
from classifier.engine.arrays import Integers
from classifier.engine.explanation.contributions import Phrase
from classifier.engine.explanation.phrases import phrases_for, top_phrases
from classifier.engine.multi_label.model import MultiLabelModel
from classifier.engine.text.features import prepared

# A text's place among the texts, and a label to explain in it.
TextAndLabel = tuple[int, str]


class _OneLabel(NamedTuple):
    """The texts in which one label is to be explained."""

    label: str
    pairs: list[TextAndLabel]
    texts: list[str]
    # For each text, the two classes of the label's binary model.
    presence: Integers
    absence: Integers


def top_label_phrases(
    model: MultiLabelModel, texts: Sequence[str], asked: Iterable[TextAndLabel], limit: int
) -> dict[TextAndLabel, list[Phrase]]:
    """Return the strongest phrases for and against each label. Positive bits speak for it."""
    phrases: dict[TextAndLabel, list[Phrase]] = {}
    for part in _by_label(texts, asked):
        found = top_phrases(model.binary(part.label), part.texts, part.presence, part.absence, limit)
        phrases.update(zip(part.pairs, found, strict=True))
    return phrases


def supporting_label_phrases(
    model: MultiLabelModel, texts: Sequence[str], asked: Iterable[TextAndLabel]
) -> dict[TextAndLabel, str]:
    """Return the few phrases that speak most for each label, as one string for a file's cell."""
    phrases: dict[TextAndLabel, str] = {}
    for part in _by_label(texts, asked):
        batches = prepared(part.texts, model.recipe.features)
        found = phrases_for(model.binary(part.label), batches, part.presence, part.absence)
        phrases.update(zip(part.pairs, found, strict=True))
    return phrases


def _by_label(texts: Sequence[str], asked: Iterable[TextAndLabel]) -> Iterator[_OneLabel]:
    pairs_by_label = defaultdict(list)
    for place, label in asked:
        pairs_by_label[label].append((place, label))
    for label, pairs in pairs_by_label.items():
        checkpoint()
        yield _OneLabel(
            label=label,
            pairs=pairs,
            texts=[texts[place] for place, _ in pairs],
            presence=np.zeros(len(pairs), np.int64),
            absence=np.ones(len(pairs), np.int64),
        )
