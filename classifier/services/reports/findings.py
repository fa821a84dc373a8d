"""Everything that a report's page shows, worked out once. Its size does not grow with the rows."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from msgspec import Struct

import classifier
from classifier.engine.arrays import Flags, Integers
from classifier.engine.evaluation.breakdowns import Breakdown, breakdowns
from classifier.engine.evaluation.curves import Curves, curves_of
from classifier.engine.evaluation.metrics import Evaluation, VerdictCount
from classifier.engine.evaluation.shortcuts import Shortcut, find_shortcuts
from classifier.engine.evaluation.significance import McNemarResult
from classifier.engine.evaluation.stretches import stretched_work
from classifier.engine.evaluation.testing import Performance
from classifier.models.cells import unpacked


class Comparison(Struct, frozen=True):
    cells: list[VerdictCount]  # the rival's
    mcnemar: McNemarResult
    # On the rows that neither model was trained on, if that leaves out some but not all.
    unseen: McNemarResult | None
    leaked: int | None
    disagreements: int
    unknown_labels: list[str]

    @property
    def evaluation(self) -> Evaluation:
        return Evaluation(self.cells)


class Findings(Struct, frozen=True, dict=True):
    labels: list[str]  # The model's own come first, in its order.
    cells: list[VerdictCount]
    curves: Curves
    shortcuts: list[Shortcut]
    leaked: int | None  # None where the training rows are not known
    unseen_cells: list[VerdictCount]  # without the leaked rows, if there are any
    fold_accuracies: list[float]
    left_out: int
    unknown_labels: list[str]
    comparison: Comparison | None
    wenbai: str
    by_column: list[Breakdown]
    stretched_work: str | None  # whose stretches the classes are
    picked_left_out: int  # rows that were picked for labelling, and so were not tested
    picked_tested: int  # such rows that were tested, as they are in a report of release 0.2.0

    @cached_property
    def evaluation(self) -> Evaluation:
        return Evaluation(self.cells)

    @property
    def is_sound(self) -> bool:
        return self.evaluation.has_enough_rows and not self.picked_tested

    @property
    def unseen(self) -> Evaluation | None:
        return Evaluation(self.unseen_cells) if self.unseen_cells else None


def findings_of(
    own: Performance,
    rival: Performance | None,
    *,
    texts: Sequence[str],
    sources: Sequence[str],
    folds: Integers | None,
    left_out: int,
    cells: Sequence[str | None] = (),
    picked_left_out: int = 0,
) -> Findings:
    results = own.results
    examples = list(zip(np.array(results.labels, object)[results.truth], texts, strict=True))
    return Findings(
        labels=list((rival or own).results.labels),
        cells=results.evaluation().cells(),
        curves=curves_of(results, list(map(len, texts)), sources),
        shortcuts=find_shortcuts(examples),
        leaked=own.leaks,
        unseen_cells=results.evaluation(own.unseen).cells() if own.leaks else [],
        fold_accuracies=[] if folds is None else _by_fold(results.right, folds),
        left_out=left_out,
        unknown_labels=own.unknown_labels,
        comparison=_comparison(own, rival) if rival else None,
        wenbai=classifier.__version__,
        by_column=breakdowns(zip(map(unpacked, cells), results.right.tolist(), strict=False)),
        stretched_work=stretched_work([label for label, _ in examples], sources, texts),
        picked_left_out=picked_left_out,
        picked_tested=0,
    )


def _by_fold(right: Flags, folds: Integers) -> list[float]:
    return [float(right[folds == fold].mean()) for fold in np.unique(folds)]


def _comparison(own: Performance, rival: Performance) -> Comparison:
    first, second, unseen = own.results, rival.results, own.unseen & rival.unseen
    return Comparison(
        cells=second.evaluation().cells(),
        mcnemar=_mcnemar(first.right, second.right),
        unseen=_mcnemar(first.right[unseen], second.right[unseen])
        if 0 < unseen.sum() < len(unseen)
        else None,
        leaked=rival.leaks,
        disagreements=int((first.favoured != second.favoured).sum()),
        unknown_labels=rival.unknown_labels,
    )


def _mcnemar(first: Flags, second: Flags) -> McNemarResult:
    return McNemarResult(
        len(first), *(int(rows.sum()) for rows in (first & second, first & ~second, ~first & second))
    )
