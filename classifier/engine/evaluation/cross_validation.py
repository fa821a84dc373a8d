"""k-fold cross-validation. Vocabulary and calibration, too, come from the training folds alone."""

from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
from msgspec import structs

from classifier.common.errors import InputError
from classifier.common.messages import ReportMessage
from classifier.engine.arrays import Integers
from classifier.engine.evaluation.fold_counts import FoldCounts
from classifier.engine.evaluation.row_results import RowResults
from classifier.engine.examples import Example, classes_of, require_two_classes, truth_of
from classifier.engine.progress import OnProgress, step, unwatched
from classifier.engine.scoring.event_models.registry import event_model_of
from classifier.engine.scoring.model import Model
from classifier.engine.scoring.recipe import Recipe
from classifier.engine.scoring.rules import TEXT_RULES
from classifier.engine.training.presets import reads_unlabelled, train_best

# With fewer rows, each fold is trained in full: it is quick, and calibration needs every row.
_SHARED_FROM_ROWS = 1_000


class TrainingAids(NamedTuple):
    """What a real training knows besides its labelled examples, and so each fold's training must too."""

    picked: Container[str] = ()
    unlabelled: Sequence[Example] = ()


NO_AIDS = TrainingAids()


def cross_validate(
    examples: Sequence[Example],
    folds: Integers,
    choices: Mapping[str, Recipe],
    *,
    aids: TrainingAids = NO_AIDS,
    explained: bool = True,
    on_progress: OnProgress = unwatched,
) -> RowResults:
    """Return each example's result under a model that was trained on the other folds."""
    labels = tested_classes(examples, choices)
    results = RowResults(labels, truth_of(examples, labels))
    texts = [text for _, text in examples]
    for fold, model in _fold_models(examples, texts, folds, choices, aids, results, on_progress):
        results.fill(model, texts, np.flatnonzero(folds == fold), explained=explained)
    return results


def tested_classes(examples: Sequence[Example], choices: Mapping[str, Recipe]) -> tuple[str, ...]:
    """Return the examples' classes, of which there must be two, and any that have only seed words."""
    labels = sorted({label for label, _ in examples})
    require_two_classes(labels)
    return classes_of(labels, next(iter(choices.values())).features.seed_words)


def require_classes_outside(folds: Integers, truth: Integers) -> None:
    """Refuse folds of which any leaves fewer than two classes to train on."""
    if any(np.count_nonzero(np.bincount(truth[folds != fold])) < 2 for fold in np.unique(folds)):
        raise InputError(ReportMessage.ONE_CLASS_IN_FOLD)


def train_on_part(
    part: Sequence[Example],
    choices: Mapping[str, Recipe],
    labels: Sequence[str],
    on_progress: OnProgress = unwatched,
    aids: TrainingAids = NO_AIDS,
) -> Model:
    """Train on part of a corpus. `labels` are the classes of the whole, and the part may lack some."""
    present = {label for label, _ in part}
    recipes = {name: _for_part(recipe, present, labels) for name, recipe in choices.items()}
    if reads_unlabelled(recipes):
        part = [*part, *aids.unlabelled]
    return train_best(part, recipes, picked=aids.picked, on_progress=on_progress)


def _for_part(recipe: Recipe, present: set[str], labels: Sequence[str]) -> Recipe:
    """Return the recipe for a part whose rows have only the `present` classes, of all the `labels`.

    A typed prior or a target may name a class that has all its rows in the fold that is held out. If that
    class has seed words it stays, and they must then write its name as its rows do.
    """
    features = structs.replace(recipe.features, seed_words=recipe.features.seed_words_as_in(labels))
    absent = set(labels) - present - set(features.seed_labels)
    prior, rule = recipe.prior, recipe.rule
    if isinstance(prior, dict):
        prior = {label: share for label, share in prior.items() if label not in absent}
    if rule.target in absent:
        rule = structs.replace(rule, target=None, name="best" if rule.name in TEXT_RULES else rule.name)
    return structs.replace(recipe, features=features, prior=prior, rule=rule)


def _fold_models(
    examples: Sequence[Example],
    texts: Sequence[str],
    folds: Integers,
    choices: Mapping[str, Recipe],
    aids: TrainingAids,
    results: RowResults,
    on_progress: OnProgress,
) -> Iterator[tuple[int, Model]]:
    """Yield each fold's number, and a model that was trained without that fold."""
    recipe = next(iter(choices.values()))
    labels, truth = results.labels, results.truth
    require_classes_outside(folds, truth)
    numbers = np.unique(folds).tolist()
    on_progress(0)
    if len(choices) == 1 and _only_counts(recipe, truth) and len(examples) >= _SHARED_FROM_ROWS:
        recipe = _for_part(recipe, set(labels), labels)
        counts = FoldCounts(texts, truth, labels, folds, recipe, aids.picked)
        for place, fold in enumerate(numbers, 1):
            on_progress(place / (len(numbers) + 1))
            yield fold, counts.model_without(fold, _for_part(recipe, counts.labels_without(fold), labels))
    else:
        for place, fold in enumerate(numbers):
            part = list(compress(examples, folds != fold))
            yield fold, train_on_part(part, choices, labels, step(on_progress, place, len(numbers)), aids)


def _only_counts(recipe: Recipe, truth: Integers) -> bool:
    """Say whether the recipe's model is made of all the rows' counts alone, so that folds can share them."""
    cap = recipe.max_documents_per_class
    is_capped = cap is not None and np.bincount(truth).max() > cap
    return not (event_model_of(recipe).learned or is_capped)
