"""Everything that a report's page shows, worked out once. Its size does not grow with the rows."""

from dataclasses import dataclass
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
from classifier.engine.evaluation.testing import Performance, TestSet
from classifier.models.cells import unpacked


@dataclass(frozen=True)
class Trial:
    """The rows that a report tested, and how its subject and its rival did on each."""

    rows: TestSet
    subject: Performance
    rival: Performance | None
    folds: Integers | None  # each row's fold, in a cross-validation


class Comparison(Struct, frozen=True):
    """How the rival did, beside the subject."""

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
    leaked: int | None  # how many rows the model was trained on; None if its training rows are unknown
    unseen_cells: list[VerdictCount]  # without the leaked rows, if there are any
    fold_accuracies: list[float]
    left_out: int  # rows whose label the user mapped to no class
    unknown_labels: list[str]
    comparison: Comparison | None
    wenbai: str  # the release that made the report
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
        """Return the figures without the rows that the model was trained on, if it saw any."""
        return Evaluation(self.unseen_cells) if self.unseen_cells else None


def findings_of(trial: Trial, *, picked_left_out: int) -> Findings:
    rows, subject = trial.rows, trial.subject
    results = subject.results
    true_labels = [results.labels[column] for column in results.truth.tolist()]
    # The rival's labels are the subject's, followed by any that only the rival has.
    all_labels = trial.rival.results.labels if trial.rival else results.labels
    return Findings(
        labels=list(all_labels),
        cells=results.evaluation().cells(),
        curves=curves_of(results, list(map(len, rows.texts)), rows.sources),
        shortcuts=find_shortcuts(list(zip(true_labels, rows.texts, strict=True))),
        leaked=subject.leaks,
        unseen_cells=results.evaluation(subject.unseen).cells() if subject.leaks else [],
        fold_accuracies=[] if trial.folds is None else _fold_accuracies(results.right, trial.folds),
        left_out=rows.left_out,
        unknown_labels=subject.unknown_labels,
        comparison=_comparison(subject, trial.rival) if trial.rival else None,
        wenbai=classifier.__version__,
        by_column=breakdowns(zip(map(unpacked, rows.cells), results.right.tolist(), strict=True)),
        stretched_work=stretched_work(true_labels, rows.sources, rows.texts),
        picked_left_out=picked_left_out,
        picked_tested=0,
    )


def _fold_accuracies(right: Flags, folds: Integers) -> list[float]:
    return [float(right[folds == fold].mean()) for fold in np.unique(folds)]


def _comparison(subject: Performance, rival: Performance) -> Comparison:
    subject_right, rival_right = subject.results.right, rival.results.right
    unseen = subject.unseen & rival.unseen
    is_partly_seen = unseen.any() and not unseen.all()
    return Comparison(
        cells=rival.results.evaluation().cells(),
        mcnemar=_mcnemar(subject_right, rival_right),
        unseen=_mcnemar(subject_right[unseen], rival_right[unseen]) if is_partly_seen else None,
        leaked=rival.leaks,
        disagreements=int((subject.results.favoured != rival.results.favoured).sum()),
        unknown_labels=rival.unknown_labels,
    )


def _mcnemar(first_right: Flags, second_right: Flags) -> McNemarResult:
    return McNemarResult(
        rows=len(first_right),
        both=int((first_right & second_right).sum()),
        only_first=int((first_right & ~second_right).sum()),
        only_second=int((~first_right & second_right).sum()),
    )
