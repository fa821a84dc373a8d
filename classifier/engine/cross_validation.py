"""Judges each row by a model that never saw it, with vocabulary and calibration from the other folds."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import compress

import numpy as np
from msgspec import structs
from scipy import sparse

from classifier.engine.arrays import Flags, Integers
from classifier.engine.counts import Counts, Example
from classifier.engine.event_models import EVENT_MODELS
from classifier.engine.held_out import truth_of, with_findings
from classifier.engine.model import Model
from classifier.engine.predictions import Predictions
from classifier.engine.presets import train_best
from classifier.engine.recipe import Recipe
from classifier.engine.rules import TEXT_RULES
from classifier.engine.sampling import text_hash
from classifier.engine.training import (
    CHUNK_CHARACTERS,
    chunked,
    fit,
    require_features,
    require_two_classes,
    tally_for,
    trial_of,
)
from classifier.errors import InputError, gettext_noop

# With fewer rows, each fold is trained in full: it is quick, and calibration needs every row.
_SHARED_FROM_ROWS = 1_000
_CALIBRATION_ROWS = 5_000


def cross_validate(
    examples: Sequence[Example],
    folds: Integers,
    choices: Mapping[str, Recipe],
    *,
    explained: bool = True,
    on_progress: Callable[[float], None] = lambda share: None,
) -> Predictions:
    labels = sorted({label for label, _ in examples})
    require_two_classes(labels)
    predictions, texts = Predictions(labels, truth_of(examples, labels)), [text for _, text in examples]
    for fold, model in _fold_models(examples, folds, choices, predictions):
        on_progress((fold + 1) / (folds.max() + 2))
        predictions.fill(model, texts, np.flatnonzero(folds == fold), explained=explained)
    return predictions


def require_classes_outside(folds: Integers, truth: Integers) -> None:
    if any(np.count_nonzero(np.bincount(truth[folds != fold])) < 2 for fold in np.unique(folds)):
        raise InputError(
            gettext_noop(
                "Holding out one fold leaves a single class to learn from. "
                "Each class needs rows from several sources, or several different texts."
            )
        )


def train_on_part(part: Sequence[Example], choices: Mapping[str, Recipe], labels: Sequence[str]) -> Model:
    """`labels` are the classes of the whole, and the part may lack some."""
    absent = set(labels) - {label for label, _ in part}
    return train_best(part, {name: _without(absent, recipe) for name, recipe in choices.items()})


def _without(absent: set[str], recipe: Recipe) -> Recipe:
    """A typed prior or a target may name classes that have all their rows in the fold that is held out."""
    prior, rule = recipe.prior, recipe.rule
    if isinstance(prior, dict):
        prior = {label: share for label, share in prior.items() if label not in absent}
    if rule.target in absent:
        rule = structs.replace(rule, target=None, name="best" if rule.name in TEXT_RULES else rule.name)
    return structs.replace(recipe, prior=prior, rule=rule)


def _fold_models(
    examples: Sequence[Example], folds: Integers, choices: Mapping[str, Recipe], predictions: Predictions
) -> Iterator[tuple[int, Model]]:
    require_classes_outside(folds, predictions.truth)
    recipe, labels, counted = next(iter(choices.values())), predictions.labels, None
    if len(choices) == 1 and _only_counts(recipe, examples) and len(examples) >= _SHARED_FROM_ROWS:
        counted = _CountedOnce(examples, folds, predictions, recipe)
    for fold in np.unique(folds).tolist():
        if counted:
            yield fold, counted.model_without(fold)
        else:
            yield fold, train_on_part(list(compress(examples, folds != fold)), choices, labels)


def _only_counts(recipe: Recipe, examples: Sequence[Example]) -> bool:
    cap = recipe.max_documents_per_class
    is_capped = cap is not None and max(Counter(label for label, _ in examples).values()) > cap
    return not (EVENT_MODELS[recipe.event_model].learned or is_capped)


class _CountedOnce:
    """Counts add up. So each part is counted once, and a fold's model is the sum of the other parts.

    A part is one class's rows in one fold, either inside or outside the sample that calibrates.
    """

    def __init__(
        self, examples: Sequence[Example], folds: Integers, predictions: Predictions, recipe: Recipe
    ) -> None:
        self._examples, self._folds, self._recipe = examples, folds, recipe
        self._labels = predictions.labels
        self._sample = _calibration_sample(examples, predictions.truth, folds)
        shape = int(folds.max()) + 1, 2, len(self._labels)
        parts = np.ravel_multi_index((folds, self._sample, predictions.truth), shape)
        tally = tally_for(recipe)
        in_order = ((str(parts[row]), examples[row][1]) for row in np.argsort(parts, kind="stable").tolist())
        for chunk in chunked(in_order, characters=CHUNK_CHARACTERS):
            tally.add(chunk)
        self._counts = tally.counts()
        self._fold_of, self._is_sample, self._class_of = np.unravel_index(
            list(map(int, self._counts.labels)), shape
        )

    def model_without(self, fold: int) -> Model:
        others, recipe = self._fold_of != fold, self._recipe
        counts = self._sum(others)
        require_features(counts, recipe.features)
        held = list(compress(self._examples, self._sample & (self._folds != fold)))
        trial = trial_of(fit(self._sum(others & (self._is_sample == 0)), [], recipe), held)
        return with_findings(fit(counts, [], recipe), [trial] if held else [])

    def _sum(self, chosen: Flags) -> Counts:
        present, columns = np.unique(self._class_of[chosen], return_inverse=True)
        ones = np.ones(len(columns), np.int32)
        adding = sparse.csr_array((ones, (np.flatnonzero(chosen), columns)), (len(chosen), len(present)))
        labels = tuple(self._labels[column] for column in present)
        return Counts(
            labels, self._counts.documents @ adding, self._counts.vocabulary, self._counts.table @ adding
        )


def _calibration_sample(examples: Sequence[Example], truth: Integers, folds: Integers) -> Flags:
    hashes = np.fromiter((text_hash(text) for _, text in examples), np.int64, len(examples))
    sample = hashes < np.sort(hashes)[min(len(hashes) // 5, _CALIBRATION_ROWS)]
    # Whichever fold is held out, a class in the sample must have other rows to be judged by.
    classes, _ = np.divmod(np.unique(truth[~sample] * len(folds) + folds[~sample]), len(folds))
    return sample & (np.bincount(classes, minlength=truth.max() + 1) >= 2)[truth]
