"""Everything that a report's page shows, worked out once. Its size does not grow with the rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from msgspec import Struct

import classifier
from classifier.engine.arrays import Flags, Integers
from classifier.engine.evaluation.curves import Curves, curves_of
from classifier.engine.evaluation.metrics import Cell, Evaluation
from classifier.engine.evaluation.predictions import Predictions
from classifier.engine.evaluation.shortcuts import Shortcut, find_shortcuts
from classifier.engine.evaluation.significance import Duel


class Comparison(Struct, frozen=True):
    cells: list[Cell]  # the rival's
    duel: Duel
    # On the rows that neither model was trained on, if that leaves out some but not all.
    unseen: Duel | None
    leaked: int | None
    disagreements: int
    unknown_labels: list[str]

    @property
    def evaluation(self) -> Evaluation:
        return Evaluation(self.cells)


class Findings(Struct, frozen=True, dict=True):
    labels: list[str]  # The model's own come first, in its order.
    cells: list[Cell]
    curves: Curves
    shortcuts: list[Shortcut]
    leaked: int | None  # None where the training rows are not known
    unseen_cells: list[Cell]  # without the leaked rows, if there are any
    fold_accuracies: list[float]
    left_out: int
    unknown_labels: list[str]
    comparison: Comparison | None
    wenbai: str

    @cached_property
    def evaluation(self) -> Evaluation:
        return Evaluation(self.cells)

    @property
    def unseen(self) -> Evaluation | None:
        return Evaluation(self.unseen_cells) if self.unseen_cells else None


@dataclass(frozen=True)
class Performance:
    """One contender on the report's rows."""

    predictions: Predictions
    leaked: Flags | None
    unknown_labels: list[str]

    @property
    def leaks(self) -> int | None:
        return None if self.leaked is None else int(self.leaked.sum())

    @property
    def unseen(self) -> Flags:
        return np.ones(len(self.predictions.truth), bool) if self.leaked is None else ~self.leaked


def findings_of(
    own: Performance,
    rival: Performance | None,
    *,
    texts: Sequence[str],
    sources: Sequence[str],
    folds: Integers | None,
    left_out: int,
) -> Findings:
    predictions = own.predictions
    examples = list(zip(np.array(predictions.labels, object)[predictions.truth], texts, strict=True))
    return Findings(
        labels=list((rival or own).predictions.labels),
        cells=predictions.evaluation().cells(),
        curves=curves_of(predictions, list(map(len, texts)), sources),
        shortcuts=find_shortcuts(examples),
        leaked=own.leaks,
        unseen_cells=predictions.evaluation(own.unseen).cells() if own.leaks else [],
        fold_accuracies=[] if folds is None else _by_fold(predictions.right, folds),
        left_out=left_out,
        unknown_labels=own.unknown_labels,
        comparison=_comparison(own, rival) if rival else None,
        wenbai=classifier.__version__,
    )


def _by_fold(right: Flags, folds: Integers) -> list[float]:
    return [float(right[folds == fold].mean()) for fold in np.unique(folds)]


def _comparison(own: Performance, rival: Performance) -> Comparison:
    first, second, unseen = own.predictions, rival.predictions, own.unseen & rival.unseen
    return Comparison(
        cells=second.evaluation().cells(),
        duel=_duel(first.right, second.right),
        unseen=_duel(first.right[unseen], second.right[unseen]) if 0 < unseen.sum() < len(unseen) else None,
        leaked=rival.leaks,
        disagreements=int((first.favoured != second.favoured).sum()),
        unknown_labels=rival.unknown_labels,
    )


def _duel(first: Flags, second: Flags) -> Duel:
    return Duel(len(first), *(int(rows.sum()) for rows in (first & second, first & ~second, ~first & second)))
