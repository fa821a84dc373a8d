"""Each test row's labels under a model, and the evidence for its mistakes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from classifier.common.label_sets import LabelSet
from classifier.engine.arrays import Floats
from classifier.engine.evaluation.multi_label.metrics import Answer
from classifier.engine.explanation.contributions import Phrase
from classifier.engine.explanation.label_phrases import top_label_phrases
from classifier.engine.multi_label.model import MultiLabelModel
from classifier.engine.progress import OnProgress, unwatched

_PHRASES = 5
_CHUNK_CELLS = 2**20
_CHUNK_ROWS = 20_000


class Mistake(NamedTuple):
    """A label that was missed in a row, or wrongly given to it."""

    label: str
    is_missed: bool
    probability: float | None  # None if the model lacks the label
    own_label: str | None  # what the model calls it
    phrases: Sequence[Phrase] = ()  # Positive bits speak for the label.

    @property
    def sureness(self) -> float:
        """Return the probability that the model gave to its wrong answer, or 0 if it lacks the label."""
        if self.probability is None:
            return 0
        return 1 - self.probability if self.is_missed else self.probability


class RowResult(NamedTuple):
    answer: Answer
    mistakes: tuple[Mistake, ...]  # the surest first


def row_results(
    model: MultiLabelModel,
    texts: Sequence[str],
    truth: Sequence[LabelSet],
    *,
    class_names: Sequence[str] = (),
    on_progress: OnProgress = unwatched,
) -> Iterator[RowResult]:
    """Classify the texts, and yield each one's result.

    `class_names` are what the rows call the model's labels, if not by their own names. Two may share a name,
    which is then given wherever either is.
    """
    names = class_names or model.labels
    columns: dict[str, list[int]] = defaultdict(list)
    for column, name in enumerate(names):
        columns[name].append(column)
    shared: dict[Answer, RowResult] = {}  # Most rows are right, and many have the same labels.
    step = min(_CHUNK_CELLS // len(names), _CHUNK_ROWS)
    for start in range(0, len(texts), step):
        predictions = model.predict(texts[start : start + step])
        given: list[set[str]] = [set() for _ in predictions.chosen]
        for place, column in np.argwhere(predictions.chosen).tolist():
            given[place].add(names[column])
        for place, has_evidence in enumerate(predictions.has_evidence.tolist()):
            answer = Answer(truth[start + place], tuple(sorted(given[place])), has_evidence)
            if answer.is_right:
                yield shared.setdefault(answer, RowResult(answer, ()))
            else:
                yield RowResult(answer, _mistakes(model, answer, predictions.probabilities[place], columns))
        on_progress((start + len(given)) / len(texts))


def _mistakes(
    model: MultiLabelModel, answer: Answer, probabilities: Floats, columns: dict[str, list[int]]
) -> tuple[Mistake, ...]:
    mistakes = []
    for label in sorted(set(answer.truth) ^ set(answer.given)):
        is_missed = label in answer.truth
        if label in columns:
            column = max(columns[label], key=probabilities.item)
            mistakes.append(Mistake(label, is_missed, probabilities.item(column), model.labels[column]))
        else:
            mistakes.append(Mistake(label, is_missed, probability=None, own_label=None))
    return tuple(sorted(mistakes, key=lambda mistake: -mistake.sureness))


def explained(model: MultiLabelModel, texts: Sequence[str], results: Sequence[RowResult]) -> list[RowResult]:
    """Return the results with each mistake's strongest phrases, which come from its own label's model."""
    asked = [
        (row, mistake.own_label)
        for row, result in enumerate(results)
        for mistake in result.mistakes
        if mistake.own_label is not None
    ]
    phrases = top_label_phrases(model, texts, asked, _PHRASES)
    with_phrases = list(results)
    for row in {row for row, _ in asked}:
        mistakes = tuple(
            mistake._replace(phrases=phrases[row, mistake.own_label]) if mistake.own_label else mistake
            for mistake in results[row].mistakes
        )
        with_phrases[row] = RowResult(results[row].answer, mistakes)
    return with_phrases
