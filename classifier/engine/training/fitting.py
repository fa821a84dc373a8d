"""Trains a model by counting the features of its examples, and then fitting weights to those."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple

from classifier.common.chunking import chunks
from classifier.common.errors import InputError
from classifier.common.messages import TrainingMessage
from classifier.common.sample import Sample
from classifier.engine.examples import (
    Example,
    checked_classes,
    require_class_limit,
    text_of,
    truth_of,
    without_picked,
)
from classifier.engine.progress import OnProgress, step, unwatched
from classifier.engine.scoring.counts import Counts, FeatureCounter, PackedCounts
from classifier.engine.scoring.event_models.registry import event_model_of
from classifier.engine.scoring.model import Model
from classifier.engine.scoring.recipe import Recipe
from classifier.engine.scoring.seed_words import seeded_counts
from classifier.engine.text.feature_config import FeatureConfig
from classifier.engine.training import sampling
from classifier.engine.training.fitters import fitter_of
from classifier.engine.training.held_out import HeldOutScores, calibrate, scorable_rows

CHUNK_CHARACTERS = 2_000_000


class Stage(StrEnum):
    COUNTING = "counting"
    CALIBRATING = "calibrating"
    FITTING = "fitting"


OnStage = Callable[[Stage], None]


def ignore_stage(stage: Stage) -> None:
    pass


class Training(NamedTuple):
    """A calibrated model, with the scores of the held-out rows that calibrated it."""

    model: Model
    held_out: list[HeldOutScores]


class PartialCounts(NamedTuple):
    """What one process has counted, in a form that can be sent to another."""

    classes: dict[str, PackedCounts]
    sample: list[Example]


class CountAccumulator:
    """Collects the counts, and a sample of rows to hold out, in one pass over the examples.

    The `picked` texts are counted, but never held out. All the rows are kept only if the fitter needs them.
    """

    def __init__(self, recipe: Recipe, max_classes: int, picked: Container[str] = ()) -> None:
        self.recipe = recipe
        self.rows: list[Example] = []
        self._keeps_rows = fitter_of(recipe).needs_rows
        self._max_classes = max_classes
        self._picked = picked
        self._counter = counter_for(recipe)
        self._sample = Sample[Example](sampling.HELD_OUT_ROWS)

    def add(self, examples: Iterable[Example]) -> None:
        for chunk in chunks(examples, text_of, characters=CHUNK_CHARACTERS):
            self._require_room_for(label for label, _ in chunk)
            self._counter.add(chunk)
            sampling.add_by_hash(self._sample, without_picked(chunk, self._picked))
            if self._keeps_rows:
                self.rows += chunk

    def packed(self) -> PartialCounts:
        return PartialCounts(self._counter.packed(), self._sample.items())

    def absorb(self, other: PartialCounts) -> None:
        self._require_room_for(other.classes)
        self._counter.absorb(other.classes)
        sampling.add_by_hash(self._sample, other.sample)

    def close(self) -> tuple[Counts, list[Example]]:
        """Return the counts and the rows to hold out, and free the counter, which is just as large."""
        counter = self._counter
        self._counter = counter_for(self.recipe)
        checked_classes(counter.labels, self.recipe.features.seed_words, self._max_classes)
        return counter.counts(), self._sample.items()

    def _require_room_for(self, labels: Iterable[str]) -> None:
        require_class_limit(len({*self._counter.labels, *labels}), self._max_classes)


def count_and_fit(
    examples: Iterable[Example],
    recipe: Recipe,
    *,
    picked: Container[str],
    max_classes: int,
    on_stage: OnStage,
    on_progress: OnProgress,
) -> Training:
    on_stage(Stage.COUNTING)
    if recipe.max_documents_per_class:
        examples = sampling.cap_per_class(examples, recipe.max_documents_per_class)
    accumulator = CountAccumulator(recipe, max_classes, picked)
    accumulator.add(examples)
    return _fit_and_calibrate(accumulator, on_stage, on_progress)


def train_from_counts(accumulator: CountAccumulator, on_stage: OnStage, on_progress: OnProgress) -> Model:
    """Finish a training whose examples were counted elsewhere, as by several processes."""
    return _fit_and_calibrate(accumulator, on_stage, on_progress).model


def _fit_and_calibrate(accumulator: CountAccumulator, on_stage: OnStage, on_progress: OnProgress) -> Training:
    recipe = accumulator.recipe
    counts, sample = accumulator.close()
    require_features(counts, recipe.features)

    on_stage(Stage.CALIBRATING)
    folds = sampling.held_out_folds(sample, int(counts.documents.sum()))
    steps = len(folds) + 1
    held_out = []
    for number, fold in enumerate(folds):
        scorable = scorable_rows(fold, counts)
        if scorable:
            on_fold = step(on_progress, number, steps)
            held_out.append(_hold_out(scorable, counts, accumulator.rows, recipe, on_fold))

    on_stage(Stage.FITTING)
    model = fit(counts, accumulator.rows, recipe, step(on_progress, len(folds), steps))
    return Training(calibrate(model, held_out), held_out)


def is_shardable(recipe: Recipe) -> bool:
    """Say whether several processes can each count a part of the examples."""
    return not (event_model_of(recipe).learned or recipe.max_documents_per_class)


def counter_for(recipe: Recipe) -> FeatureCounter:
    return FeatureCounter(recipe.features, once=event_model_of(recipe).counts_once)


def require_features(counts: Counts, features: FeatureConfig) -> None:
    """Raise an InputError that names the likely cause, if no feature occurs often enough."""
    if features.seed_words or len(counts.at_least(features.min_count).vocabulary):
        return
    if features.stopwords:
        raise InputError(TrainingMessage.ONLY_STOPWORDS)
    if features.keywords:
        raise InputError(TrainingMessage.NO_KEYWORD_OCCURS)
    raise InputError(TrainingMessage.NO_FEATURES)


def fit(
    counts: Counts, rows: Sequence[Example], recipe: Recipe, on_progress: OnProgress = unwatched
) -> Model:
    """Return an uncalibrated model, whose features are those that the recipe selects from the counts."""
    counts = counts.at_least(recipe.features.min_count)
    if recipe.features.strongest:
        counts = counts.strongest(recipe.features.strongest)
    counts = seeded_counts(counts, recipe.features)
    return Model(recipe, counts, fitter_of(recipe).fit_rows(rows, counts, recipe, on_progress))


def _hold_out(
    fold: list[Example], counts: Counts, rows: list[Example], recipe: Recipe, on_progress: OnProgress
) -> HeldOutScores:
    """Score the fold with a model of all the other rows."""
    other_counts = counts.without(counter_for(recipe).add(fold).counts())
    other_rows = list((Counter(rows) - Counter(fold)).elements())
    return held_out_scores(fit(other_counts, other_rows, recipe, on_progress), fold)


def held_out_scores(model: Model, fold: list[Example]) -> HeldOutScores:
    """Score rows that the model has not learned from."""
    rows = fold
    if model.recipe.fragments:  # A recipe that expects short input is calibrated on short input too.
        rows = fold + sampling.fragments(fold, per_text=1)
    features = model.feature_sums([text for _, text in rows])
    likelihood = features.sums + model.weights.bias
    return HeldOutScores(model, fold, likelihood, features.known, truth_of(rows, model.labels))
