"""Tests a multi-label model on a stream of rows, a chunk at a time, in constant memory. Nothing is stored."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from classifier.common.chunking import chunks
from classifier.common.errors import InputError
from classifier.common.label_sets import LabelSet
from classifier.common.limits import Limits
from classifier.common.messages import ReportMessage
from classifier.engine.evaluation.multi_label.label_names import LabelNames, require_known_label
from classifier.engine.evaluation.multi_label.metrics import MultiLabelEvaluation, Tally
from classifier.engine.evaluation.multi_label.results import RowResult, explained, row_results
from classifier.engine.evaluation.significance import sound_micro_f1, spoils_test
from classifier.engine.examples import require_class_limit
from classifier.engine.multi_label.model import MultiLabelModel
from classifier.engine.text.fingerprints import fingerprints
from classifier.services.reports.quick_reports import CHUNK_CHARACTERS, LISTED_CHARACTERS, LISTED_ROWS


class Case(NamedTuple):
    text: str
    result: RowResult  # with only the mistake that it is listed for


class Listing:
    """The first mistakes for each label, as many as a page can hold."""

    def __init__(self, model: MultiLabelModel) -> None:
        self._model = model
        # A label has two kinds of mistake, and each gets an equal share of the page.
        self._room = max(LISTED_ROWS // (2 * len(model.labels)), 1)
        self._sizes: Counter[tuple[str, bool]] = Counter()
        self._cases: list[Case] = []
        self._characters = 0

    def add(self, text: str, result: RowResult) -> None:
        for mistake in result.mistakes:
            kind = mistake.label, mistake.is_missed
            is_full = len(self._cases) >= LISTED_ROWS or self._characters >= LISTED_CHARACTERS
            if self._sizes[kind] < self._room and not is_full:
                self._sizes[kind] += 1
                self._characters += len(text)
                self._cases.append(Case(text, RowResult(result.answer, (mistake,))))

    def by_label(self) -> dict[str, list[Case]]:
        """Return each label's cases, with their evidence."""
        texts = [case.text for case in self._cases]
        results = explained(self._model, texts, [case.result for case in self._cases])
        cases = defaultdict(list)
        for text, result in zip(texts, results, strict=True):
            cases[result.mistakes[0].label].append(Case(text, result))
        return dict(cases)


@dataclass(frozen=True)
class MultiLabelQuickReport:
    evaluation: MultiLabelEvaluation
    listing: Listing
    unknown_labels: list[str]
    seen: int | None  # how many of the tested rows the model learned from, or None if its file does not say
    held_out_micro_f1: float | None  # the model's own, where enough rows measured it

    @property
    def is_spoiled(self) -> bool:
        return spoils_test(self.seen or 0, self.evaluation.rows)


def multi_label_quick_report(
    model: MultiLabelModel,
    examples: Iterable[tuple[LabelSet, str]],
    *,
    mapping: Mapping[str, str],
    limits: Limits,
) -> MultiLabelQuickReport:
    tally = Tally()
    listing = Listing(model)
    labels: set[str] = set()
    seen = 0
    for chunk in chunks(examples, itemgetter(1), characters=CHUNK_CHARACTERS):
        names = LabelNames(model.labels, mapping)
        texts = [text for _, text in chunk]
        truth = [names.of(own_labels) for own_labels, _ in chunk]
        labels.update(*truth)
        require_class_limit(len(labels.difference(model.labels)), limits.classes)
        results = list(row_results(model, texts, truth))
        tally.add(result.answer for result in results)
        for text, result in zip(texts, results, strict=True):
            listing.add(text, result)
        if model.fingerprints is not None:
            seen += int(np.isin(fingerprints(texts), model.fingerprints).sum())
    if not tally.rows:
        raise InputError(ReportMessage.NO_LABELLED_ROWS)
    require_known_label(sorted(labels), model.labels)
    return MultiLabelQuickReport(
        evaluation=tally.evaluation(),
        listing=listing,
        unknown_labels=sorted(labels.difference(model.labels)),
        seen=None if model.fingerprints is None else seen,
        held_out_micro_f1=sound_micro_f1(model),
    )
