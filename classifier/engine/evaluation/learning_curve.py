"""A learning curve: accuracy on the same held-out rows, for training sets of doubling size."""

from collections.abc import Mapping, Sequence

import numpy as np

from classifier.common.errors import InputError
from classifier.common.messages import ReportMessage
from classifier.engine.arrays import Flags, Integers
from classifier.engine.evaluation.cross_validation import (
    require_classes_outside,
    tested_classes,
    train_on_part,
)
from classifier.engine.evaluation.folds import FoldConfig, assign_folds
from classifier.engine.evaluation.row_results import RowResults
from classifier.engine.examples import Example, truth_of
from classifier.engine.frozen import Frozen
from classifier.engine.progress import OnProgress, unwatched
from classifier.engine.scoring.recipe import Recipe
from classifier.engine.text.fingerprints import fingerprints

_FOLDS = FoldConfig()
_MAX_POINTS = 6
_MIN_TRAINING_ROWS = 10
# Folds are held out in turn until this many rows have been.
_ENOUGH_TESTED = 4_000


class AccuracyAtSize(Frozen, frozen=True):
    rows: int
    accuracy: float  # by the favoured class, decided or not


class LearningCurve(Frozen, frozen=True):
    points: tuple[AccuracyAtSize, ...]  # each with twice the rows of the one before
    tested: int
    # Held-out rows that only the last point but one got right, and that only the last did.
    only_half: int
    only_whole: int


def learning_curve(
    examples: Sequence[Example],
    choices: Mapping[str, Recipe],
    *,
    on_progress: OnProgress = unwatched,
) -> LearningCurve:
    """Train on all the training rows, then on half, a quarter and so on, and test each model."""
    labels = tested_classes(examples, choices)
    texts = [text for _, text in examples]
    truth = truth_of(examples, labels)
    prints = fingerprints(texts)
    fewest = max(_MIN_TRAINING_ROWS, len(labels))
    if len(examples) < 3 * fewest:
        raise InputError(ReportMessage.TOO_FEW_FOR_CURVE, least=3 * fewest, count=len(examples))
    folds = assign_folds([label for label, _ in examples], prints, [], _FOLDS)
    require_classes_outside(folds, truth)
    tested_folds = min(int(np.searchsorted(np.bincount(folds).cumsum(), _ENOUGH_TESTED)) + 1, _FOLDS.folds)
    orders = [_stratified_order(np.flatnonzero(folds != fold), truth, prints) for fold in range(tested_folds)]

    points: list[AccuracyAtSize] = []
    right: list[Flags] = []
    for halvings in range(_MAX_POINTS):
        parts = [order[: max(len(order) >> halvings, 2)] for order in orders]
        if halvings > 1 and min(map(len, parts)) < fewest:
            break
        results = RowResults(labels, truth)
        try:
            for fold, part in enumerate(parts):
                # Each size takes half as long as the one before.
                on_progress(1 - (1 - fold / tested_folds / 2) / 2**halvings)
                model = train_on_part([examples[row] for row in part.tolist()], choices, labels)
                results.fill(model, texts, np.flatnonzero(folds == fold), explained=False)
        except InputError:
            if halvings <= 1:
                raise
            break  # So few rows hold no feature that the recipe keeps.
        right.append(results.right[folds < tested_folds])
        points.append(AccuracyAtSize(round(sum(map(len, parts)) / tested_folds), float(right[-1].mean())))
    whole, half = right[:2]
    return LearningCurve(
        points=tuple(reversed(points)),
        tested=len(whole),
        only_half=int(sum(half & ~whole)),
        only_whole=int(sum(whole & ~half)),
    )


def _stratified_order(rows: Integers, truth: Integers, prints: Integers) -> Integers:
    """Order the rows so that every prefix is a stratified sample. Fingerprints shuffle each class."""
    rows = rows[np.lexsort((prints[rows], truth[rows]))]
    classes = truth[rows]
    ranks = np.arange(len(rows)) - np.searchsorted(classes, classes)
    return rows[np.argsort(ranks / np.bincount(classes)[classes], kind="stable")]
