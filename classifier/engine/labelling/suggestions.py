"""What a model of either kind suggests for a row, and how sure it is of that."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from classifier.common.label_sets import LabelSet, label_set
from classifier.engine.arrays import Floats
from classifier.engine.evaluation import label_issues
from classifier.engine.explanation.contributions import Phrase
from classifier.engine.explanation.label_phrases import top_label_phrases
from classifier.engine.multi_label.model import AnyModel, MultiLabelModel, MultiLabelPredictions
from classifier.engine.scoring.model import Model

_PHRASES = 5


class Suggestion(NamedTuple):
    labels: LabelSet
    confidence: float  # the probability that exactly these are right
    # The next likeliest class, or in a multi-label model the closest call: the label nearest to 50%.
    runner_up: str
    phrases: list[Phrase]  # for the suggested class against the runner-up, or for the closest call
    closest_probability: float = 0


def set_confidence(predictions: MultiLabelPredictions) -> Floats:
    """Return the probability that every label of a text is decided rightly, taking them as independent."""
    each = np.where(predictions.chosen, predictions.probabilities, 1 - predictions.probabilities)
    return np.where(predictions.has_evidence, each.prod(axis=1), 0)


def sure_labels(model: AnyModel, texts: Sequence[str]) -> tuple[list[LabelSet], Floats]:
    """Return each text's suggested labels, and the probability of those, which is 0 without evidence."""
    if isinstance(model, MultiLabelModel):
        sets = model.predict(texts)
        return [label_set(compress(model.labels, chosen)) for chosen in sets.chosen], set_confidence(sets)
    classes = model.predict(texts)
    confidence = np.where(classes.favoured >= 0, classes.probabilities.max(axis=1), 0)
    return [(model.labels[favoured],) for favoured in classes.favoured], confidence


def suggestions(model: AnyModel, texts: Sequence[str]) -> list[Suggestion | None]:
    """Return a suggestion with its evidence for each text, or None where the model knows nothing in it."""
    if isinstance(model, MultiLabelModel):
        return _suggested_sets(model, texts)
    return _suggested_classes(model, texts)


def _suggested_classes(model: Model, texts: Sequence[str]) -> list[Suggestion | None]:
    return [
        Suggestion((each.suggestion,), each.confidence, each.runner_up, each.phrases)
        if each.suggestion
        else None
        for each in label_issues.suggestions(model, dict(enumerate(texts)))
    ]


def _suggested_sets(model: MultiLabelModel, texts: Sequence[str]) -> list[Suggestion | None]:
    predictions = model.predict(texts)
    confidence = set_confidence(predictions)
    closest = np.abs(predictions.probabilities - 0.5).argmin(axis=1)
    closest_labels = [model.labels[column] for column in closest.tolist()]
    phrases = top_label_phrases(model, texts, enumerate(closest_labels), _PHRASES)
    found: list[Suggestion | None] = [None] * len(texts)
    for row in np.flatnonzero(predictions.has_evidence).tolist():
        found[row] = Suggestion(
            labels=label_set(compress(model.labels, predictions.chosen[row])),
            confidence=float(confidence[row]),
            runner_up=closest_labels[row],
            phrases=phrases[row, closest_labels[row]],
            closest_probability=float(predictions.probabilities[row, closest[row]]),
        )
    return found
