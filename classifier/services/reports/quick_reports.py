"""Tests a model on a stream of rows, a chunk at a time, in constant memory. Nothing is stored."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from classifier.common.chunking import chunks
from classifier.common.errors import InputError
from classifier.common.limits import Limits
from classifier.common.messages import ReportMessage
from classifier.engine.arrays import Flags
from classifier.engine.evaluation.metrics import Evaluation
from classifier.engine.evaluation.row_results import RowResults
from classifier.engine.evaluation.significance import sound_accuracy, spoils_test
from classifier.engine.evaluation.testing import LabelledRow, TestSet, evaluate_model, foreign_labels
from classifier.engine.examples import Example, require_class_limit
from classifier.engine.scoring.model import Model
from classifier.engine.scoring.rules import Outcome
from classifier.formats import SeveralLabelsError

LISTED_ROWS = 1_000
LISTED_CHARACTERS = 1_000_000
CHUNK_CHARACTERS = 250_000


class Case(NamedTuple):
    label: str
    text: str
    favoured: str | None
    probability: float
    outcome: Outcome


@dataclass
class Listing:
    """The first cases of one kind, as many as a page can hold."""

    cases: list[Case] = field(default_factory=list)
    total: int = 0
    characters: int = 0

    def add(self, rows: TestSet, results: RowResults, chosen: Flags) -> None:
        """Count the chosen rows, and list those that there is still room for."""
        self.total += int(chosen.sum())
        room = LISTED_ROWS - len(self.cases)
        for row in np.flatnonzero(chosen)[:room].tolist():
            if self.characters >= LISTED_CHARACTERS:
                break
            favoured = results.favoured[row]
            case = Case(
                label=results.labels[results.truth[row]],
                text=rows.texts[row],
                favoured=results.labels[favoured] if favoured >= 0 else None,
                probability=results.confidence[row],
                outcome=Outcome(results.outcomes[row]),
            )
            self.cases.append(case)
            self.characters += len(case.text)


@dataclass
class QuickReport:
    evaluation: Evaluation = field(default_factory=Evaluation)
    wrong: Listing = field(default_factory=Listing)
    undecided: Listing = field(default_factory=Listing)
    # Rows under each label that is not the model's.
    foreign_labels: Counter[str] = field(default_factory=Counter)
    # Foreign labels that the user has yet to map. While there are any, the figures are incomplete.
    unmapped: list[str] = field(default_factory=list)
    left_out: int = 0
    # How many of the tested rows the model learned from, or None if its file does not say.
    seen: int | None = None
    held_out_accuracy: float | None = None  # the model's own, where enough rows measured it

    @property
    def is_spoiled(self) -> bool:
        return spoils_test(self.seen or 0, self.evaluation.rows)


def quick_report(
    model: Model, examples: Iterable[Example], *, mapping: Mapping[str, str], limits: Limits
) -> QuickReport:
    report = QuickReport(held_out_accuracy=sound_accuracy(model))
    labelled = (LabelledRow(label, text) for label, text in _with_one_label_each(examples))
    for chunk in chunks(labelled, attrgetter("text"), characters=CHUNK_CHARACTERS):
        sizes = Counter(row.label for row in chunk)
        mapped = {label: size for label, size in sizes.items() if label in mapping}
        report.foreign_labels.update(foreign_labels(sizes, model.labels) | mapped)
        report.unmapped = [label for label in report.foreign_labels if label not in mapping]
        require_class_limit(len(report.unmapped), limits.classes)
        if not report.unmapped:
            rows = TestSet(chunk, mapping)
            performance = evaluate_model(model, rows, trained_on=model.fingerprints)
            results = performance.results
            if performance.leaks is not None:
                report.seen = (report.seen or 0) + performance.leaks
            report.evaluation += results.evaluation()
            report.left_out += rows.left_out
            report.wrong.add(rows, results, results.decided & ~results.right)
            report.undecided.add(rows, results, ~results.decided)
    if not report.evaluation.rows and not report.unmapped:
        raise InputError(ReportMessage.NO_LABELLED_ROWS)
    return report


def _with_one_label_each(examples: Iterable[Example]) -> Iterator[Example]:
    """Yield the examples. If the files have several labels to a row, say why that will not do."""
    try:
        yield from examples
    except SeveralLabelsError as error:
        raise SeveralLabelsError(
            ReportMessage.FILE_HAS_SEVERAL_LABELS, error.examples, reason=error.message
        ) from error
