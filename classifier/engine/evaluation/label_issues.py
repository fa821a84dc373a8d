"""Ranks rows for review: likely label errors, and the unlabelled texts that a model is least sure of."""

import heapq
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from classifier.common.chunking import chunks
from classifier.engine.evaluation.cross_validation import cross_validate
from classifier.engine.evaluation.folds import FoldConfig, assign_folds
from classifier.engine.evaluation.row_results import RowResults
from classifier.engine.examples import Example, require_two_classes
from classifier.engine.explanation.contributions import Phrase
from classifier.engine.progress import OnProgress, unwatched
from classifier.engine.scoring.model import Model
from classifier.engine.text.fingerprints import fingerprints
from classifier.engine.training import presets

DEFAULT_PRESET = "fast"
# How a clause opens and closes is cheap to count, and brings 94% of flipped labels to the top, not 91%.
_CHANGES = {"fast": {"edges": True}}
_CHUNK_CHARACTERS = 250_000


class LabelIssue(NamedTuple):
    place: int  # among the rows that were given
    suggestion: str  # empty where the model knows nothing in the text
    confidence: float  # the suggestion's probability
    p_true: float  # that of the row's own label
    runner_up: str  # the class that the phrases set the suggestion against
    phrases: list[Phrase]


def wrong_labels(
    examples: Sequence[Example],
    preset: str = DEFAULT_PRESET,
    on_progress: OnProgress = unwatched,
) -> Iterator[LabelIssue]:
    """The rows that a model trained without them puts in another class, the least likely label first."""
    labels = [label for label, _ in examples]
    require_two_classes(sorted(set(labels)))
    folds = assign_folds(labels, fingerprints([text for _, text in examples]), (), FoldConfig())
    recipes = presets.recipes(preset, _CHANGES.get(preset, {}))
    found = cross_validate(examples, folds, recipes, on_progress=on_progress)
    # Labels that no other fold has all get probability 0, so the model's sureness breaks ties.
    order = np.lexsort((-found.confidence, found.p_true))
    disputed = order[(~found.right & (found.favoured >= 0))[order]]
    return (_issue(found, row, row) for row in disputed.tolist())


def least_sure(model: Model, texts: Iterable[str], limit: int) -> list[LabelIssue]:
    """Reads the texts once, and holds only the `limit` least sure of them."""
    chosen = heapq.nsmallest(limit, _with_confidence(model, texts))
    return suggestions(model, {place: text for _, place, text in chosen})


def suggestions(model: Model, texts: Mapping[int, str]) -> list[LabelIssue]:
    """The texts are by their places."""
    found = _predict(model, list(texts.values()), explained=True)
    return [_issue(found, row, place) for row, place in enumerate(texts)]


def _with_confidence(model: Model, texts: Iterable[str]) -> Iterator[tuple[float, int, str]]:
    first = 0
    for part in chunks(texts, str, characters=_CHUNK_CHARACTERS):
        confidence = _predict(model, part, explained=False).confidence.tolist()
        yield from zip(confidence, range(first, first + len(part)), part, strict=True)
        first += len(part)


def _predict(model: Model, texts: Sequence[str], *, explained: bool) -> RowResults:
    unlabelled = RowResults(model.labels, np.full(len(texts), -1))
    return unlabelled.fill(model, texts, np.arange(len(texts)), explained=explained)


def _issue(found: RowResults, row: int, place: int) -> LabelIssue:
    if found.favoured[row] < 0:
        return LabelIssue(place, "", 0, 0, "", [])
    runner_up, phrases = found.phrases[row]
    suggestion, confidence = found.labels[found.favoured[row]], float(found.confidence[row])
    return LabelIssue(
        place, suggestion, confidence, float(found.p_true[row]), found.labels[runner_up], phrases
    )
