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
    """Return the rows that a model trained without them puts in another class.

    The row with the least likely label comes first.
    """
    labels = [label for label, _ in examples]
    require_two_classes(sorted(set(labels)))
    folds = assign_folds(labels, fingerprints([text for _, text in examples]), (), FoldConfig())
    recipes = presets.recipes(preset, _CHANGES.get(preset, {}))
    results = cross_validate(examples, folds, recipes, on_progress=on_progress)
    # Labels that no other fold has all get probability 0, so the model's sureness breaks ties.
    order = np.lexsort((-results.confidence, results.p_true))
    disputed = order[(~results.right & (results.favoured >= 0))[order]]
    return (_issue(results, row, row) for row in disputed.tolist())


def least_sure(model: Model, texts: Iterable[str], limit: int) -> list[LabelIssue]:
    """Return suggestions for the `limit` least sure texts. Only that many are held in memory."""
    chosen = heapq.nsmallest(limit, _with_confidence(model, texts))
    return suggestions(model, {place: text for _, place, text in chosen})


def suggestions(model: Model, texts: Mapping[int, str]) -> list[LabelIssue]:
    """Return the model's suggestion for each text. `texts` maps a row's place to its text."""
    results = _predict(model, list(texts.values()), explained=True)
    return [_issue(results, row, place) for row, place in enumerate(texts)]


def _with_confidence(model: Model, texts: Iterable[str]) -> Iterator[tuple[float, int, str]]:
    """Yield each text's confidence, its place and the text, which sort with the least sure first."""
    first = 0
    for part in chunks(texts, str, characters=_CHUNK_CHARACTERS):
        confidence = _predict(model, part, explained=False).confidence.tolist()
        yield from zip(confidence, range(first, first + len(part)), part, strict=True)
        first += len(part)


def _predict(model: Model, texts: Sequence[str], *, explained: bool) -> RowResults:
    unlabelled = RowResults(model.labels, np.full(len(texts), -1))
    return unlabelled.fill(model, texts, np.arange(len(texts)), explained=explained)


def _issue(results: RowResults, row: int, place: int) -> LabelIssue:
    if results.favoured[row] < 0:
        return LabelIssue(place, suggestion="", confidence=0, p_true=0, runner_up="", phrases=[])
    runner_up, phrases = results.phrases[row]
    return LabelIssue(
        place=place,
        suggestion=results.labels[results.favoured[row]],
        confidence=float(results.confidence[row]),
        p_true=float(results.p_true[row]),
        runner_up=results.labels[runner_up],
        phrases=phrases,
    )
