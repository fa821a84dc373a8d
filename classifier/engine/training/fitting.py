"""Examples in, a calibrated model out."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Sequence
from enum import StrEnum
from operator import itemgetter
from typing import NamedTuple

from classifier.common.chunking import chunks
from classifier.common.errors import InputError
from classifier.common.limits import DEFAULT_LIMITS
from classifier.common.messages import TrainingMessage
from classifier.engine.examples import (
    Example,
    require_class_limit,
    require_two_classes,
    truth_of,
    without_picked,
)
from classifier.engine.progress import OnProgress, step, unwatched
from classifier.engine.scoring.counts import Counts, FeatureCounter, PackedCounts
from classifier.engine.scoring.event_models.registry import event_model_of
from classifier.engine.scoring.model import Model, counted_weights
from classifier.engine.scoring.recipe import Recipe
from classifier.engine.text.feature_config import FeatureConfig
from classifier.engine.training import sampling
from classifier.engine.training.held_out import HeldOutScores, calibrate, scorable_rows
from classifier.engine.training.logistic import fit_logistic

CHUNK_CHARACTERS = 2_000_000


class Stage(StrEnum):
    COUNTING = "counting"
    CALIBRATING = "calibrating"
    FITTING = "fitting"


def train(
    examples: Iterable[Example],
    recipe: Recipe,
    *,
    picked: Container[str] = (),
    max_classes: int = DEFAULT_LIMITS.classes,
    on_stage: Callable[[Stage], None] = lambda stage: None,
    on_progress: OnProgress = unwatched,
) -> Model:
    """Reads the examples once, before any progress. Only NB-logistic keeps them all in memory."""
    on_stage(Stage.COUNTING)
    if recipe.max_documents_per_class:
        examples = sampling.cap_per_class(examples, recipe.max_documents_per_class)
    accumulator = CountAccumulator(recipe, max_classes, picked)
    accumulator.add(examples)
    return train_from_counts(accumulator, on_stage, on_progress)


def train_from_counts(
    accumulator: "CountAccumulator", on_stage: Callable[[Stage], None], on_progress: OnProgress
) -> Model:
    recipe, (counts, sample) = accumulator.recipe, accumulator.close()
    require_features(counts, recipe.features)
    on_stage(Stage.CALIBRATING)
    folds = sampling.held_out_folds(sample, int(counts.documents.sum()))
    steps = len(folds) + 1
    held_out = [
        _hold_out(rows, counts, accumulator.rows, recipe, step(on_progress, number, steps))
        for number, fold in enumerate(folds)
        if (rows := scorable_rows(fold, counts))
    ]
    on_stage(Stage.FITTING)
    return calibrate(fit(counts, accumulator.rows, recipe, step(on_progress, len(folds), steps)), held_out)


def is_shardable(recipe: Recipe) -> bool:
    """Whether several processes can each count a part of the examples."""
    return not (event_model_of(recipe).learned or recipe.max_documents_per_class)


class PartialCounts(NamedTuple):
    classes: dict[str, PackedCounts]
    sample: list[Example]


class CountAccumulator:
    """Collects the counts, and a sample of rows to hold out, in one pass over the examples.

    The `picked` texts are counted, but never held out.
    """

    def __init__(self, recipe: Recipe, max_classes: int, picked: Container[str] = ()) -> None:
        self.recipe, self._max_classes, self._picked = recipe, max_classes, picked
        self._counter, self._sample = counter_for(recipe), sampling.LowestHashes(sampling.HELD_OUT_ROWS)
        self.rows: list[Example] = []

    def add(self, examples: Iterable[Example]) -> None:
        for chunk in chunks(examples, itemgetter(1), characters=CHUNK_CHARACTERS):
            require_class_limit(
                len({*self._counter.labels, *(label for label, _ in chunk)}), self._max_classes
            )
            self._counter.add(chunk)
            self._sample.add(without_picked(chunk, self._picked))
            if event_model_of(self.recipe).learned:
                self.rows += chunk

    def packed(self) -> PartialCounts:
        return PartialCounts(self._counter.packed(), self._sample.rows())

    def absorb(self, other: PartialCounts) -> None:
        require_class_limit(len({*self._counter.labels, *other.classes}), self._max_classes)
        self._counter.absorb(other.classes)
        self._sample.add(other.sample)

    def close(self) -> tuple[Counts, list[Example]]:
        """The counts and the rows to hold out. The counter is freed, since it is as large as the counts."""
        counter, self._counter = self._counter, counter_for(self.recipe)
        require_two_classes(counter.labels)
        return counter.counts(), self._sample.rows()


def counter_for(recipe: Recipe) -> FeatureCounter:
    return FeatureCounter(recipe.features, once=event_model_of(recipe).counts_once)


def require_features(counts: Counts, features: FeatureConfig) -> None:
    if len(counts.at_least(features.min_count).vocabulary):
        return
    if features.stopwords:
        raise InputError(TrainingMessage.ONLY_STOPWORDS)
    if features.keywords:
        raise InputError(TrainingMessage.NO_KEYWORD_OCCURS)
    raise InputError(TrainingMessage.NO_FEATURES)


def fit(
    counts: Counts, rows: Sequence[Example], recipe: Recipe, on_progress: OnProgress = unwatched
) -> Model:
    counts = counts.at_least(recipe.features.min_count)
    if recipe.features.strongest:
        counts = counts.strongest(recipe.features.strongest)
    if event_model_of(recipe).learned and len(counts.vocabulary):
        return Model(recipe, counts, fit_logistic(rows, counts, recipe, on_progress))
    return Model(recipe, counts, counted_weights(counts, recipe))


def _hold_out(
    fold: list[Example], counts: Counts, rows: list[Example], recipe: Recipe, on_progress: OnProgress
) -> HeldOutScores:
    counts = counts.without(counter_for(recipe).add(fold).counts())
    others = list((Counter(rows) - Counter(fold)).elements())
    return held_out_scores(fit(counts, others, recipe, on_progress), fold)


def held_out_scores(model: Model, fold: list[Example]) -> HeldOutScores:
    # A recipe that expects short input is calibrated on short input too.
    rows = fold + (sampling.fragments(fold, 1) if model.recipe.fragments else [])
    sums, known, _ = model.feature_sums([text for _, text in rows])
    return HeldOutScores(model, fold, sums + model.weights.bias, known, truth_of(rows, model.labels))
