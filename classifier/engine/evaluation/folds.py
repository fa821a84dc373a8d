"""Assigns rows to stratified folds. Duplicate texts share a fold, and a seed makes it repeatable."""

import warnings
from collections.abc import Sequence
from typing import Annotated

import numpy as np
from msgspec import Meta

from classifier.common.errors import InputError
from classifier.common.messages import ReportMessage
from classifier.engine.arrays import Integers
from classifier.engine.frozen import Frozen

MAX_FOLDS = 20
MAX_SEED = 2**32 - 1
# scikit-learn balances groups one by one. More than this are small enough to be dealt like cards.
_BALANCED_GROUPS = 2_000


class FoldConfig(Frozen, frozen=True):
    folds: Annotated[int, Meta(ge=2, le=MAX_FOLDS)] = 5
    seed: Annotated[int, Meta(ge=0, le=MAX_SEED)] = 0
    by_source: bool = False


def assign_folds(
    labels: Sequence[str], prints: Integers, sources: Sequence[str], config: FoldConfig
) -> Integers:
    """Return each row's fold, whatever the order of the rows. `prints` are the texts' fingerprints."""
    classes = numbered(labels)
    groups = np.unique(prints, return_inverse=True)[1]
    if config.by_source:
        # A text that occurs in several sources goes with the first of them by name.
        groups = np.unique(_least(numbered(sources), groups)[groups], return_inverse=True)[1]
    count = int(groups.max(initial=-1)) + 1
    require_groups(count, config)
    shuffled = np.random.default_rng(config.seed).permutation(count)
    if config.by_source and count <= _BALANCED_GROUPS and np.bincount(classes).max() >= config.folds:
        return _balanced(classes, shuffled[groups], config.folds)
    # Sort the groups by class and then by size, and deal them to the folds in turn.
    order = np.lexsort((shuffled, -np.bincount(groups), _least(classes, groups)))
    return (np.argsort(order) % config.folds)[groups]


def require_groups(count: int, config: FoldConfig) -> None:
    """Refuse fewer groups than folds. A group is a source or a text, whose rows stay in one fold."""
    if count < config.folds:
        message = ReportMessage.TOO_FEW_SOURCES if config.by_source else ReportMessage.TOO_FEW_TEXTS
        raise InputError(message, folds=config.folds, count=count)


def numbered(names: Sequence[str]) -> Integers:
    """Replace each name by its place among the sorted, distinct names."""
    numbers = {name: number for number, name in enumerate(sorted(set(names)))}
    return np.fromiter(map(numbers.__getitem__, names), np.int64, len(names))


def _least(values: Integers, groups: Integers) -> Integers:
    """Return the smallest value in each group."""
    least = np.full(groups.max(initial=-1) + 1, np.iinfo(np.int64).max)
    np.minimum.at(least, groups, values)
    return least


def _balanced(classes: Integers, groups: Integers, count: int) -> Integers:
    """Return each row's fold, such that groups stay whole and the folds have like shares of each class."""
    from sklearn.model_selection import StratifiedGroupKFold

    folds = np.empty(len(groups), np.int64)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # about classes with few rows
        for fold, (_, rows) in enumerate(StratifiedGroupKFold(count).split(classes, classes, groups)):
            folds[rows] = fold
    return folds
