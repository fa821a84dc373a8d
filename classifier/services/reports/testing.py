"""Reads a report's rows, and has its contenders judge them."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial

import numpy as np

from classifier.engine.arrays import Integers
from classifier.engine.evaluation.cross_validation import cross_validate
from classifier.engine.evaluation.row_results import RowResults
from classifier.engine.examples import truth_of
from classifier.engine.text.fingerprints import fingerprints
from classifier.engine.text.positions import titled
from classifier.errors import InputError, gettext_noop
from classifier.models import Corpus, Job
from classifier.services.corpora import corpora
from classifier.services.jobs.runner import Progress
from classifier.services.reports.evaluating import LEAVE_OUT, class_named
from classifier.services.reports.findings import Performance
from classifier.services.trained_models import trained_models
from classifier.services.trained_models.candidates import Candidate

OnProgress = Callable[[float], None]


class TestSet:
    """`mapping` takes a label to the class that it counts as, or to LEAVE_OUT."""

    def __init__(
        self, sources: Sequence[Corpus], split: str, mapping: Mapping[str, str], progress: Progress
    ) -> None:
        self.labels: list[str] = []
        self.texts: list[str] = []
        self.sources: list[str] = []
        self.places: list[tuple[int, int]] = []  # corpus and row
        self.left_out = 0
        shared: dict[str, str] = {}  # One copy of each label and source.
        fields = "label", "title", "text", "source", "corpus_id", "id"
        counter = partial(progress.counter, Job.Stage.READING, end=0.1)
        for label, title, text, source, corpus, row in corpora.labelled_rows(
            sources, split, counter, *fields
        ):
            if mapping.get(label) == LEAVE_OUT:
                self.left_out += 1
                continue
            self.labels.append(mapping.get(label) or shared.setdefault(label, label))
            self.texts.append(titled(title, text))
            self.sources.append(shared.setdefault(source, source))
            self.places.append((corpus, row))
        if not self.texts:
            raise InputError(gettext_noop("There are no labelled rows to test."))

    @cached_property
    def fingerprints(self) -> Integers:
        return fingerprints(self.texts)


def as_trained(
    candidate: Candidate, rows: TestSet, on_progress: OnProgress, *, beside: Performance | None = None
) -> Performance:
    """A label that the model does not know stays in the report, as a class that it always misses.

    A rival's classes take the names and numbers that they have in the performance `beside` it.
    """
    model = candidate.model
    assert model
    if beside:
        known, truth = list(beside.results.labels), beside.results.truth
    else:
        names = {label: class_named(label, model.labels) or label for label in sorted(set(rows.labels))}
        known = list(dict.fromkeys([*model.labels, *names.values()]))
        truth = truth_of([(names[label], "") for label in rows.labels], known)
    # The model's own spelling, where it has 白話 for the report's 白话.
    spellings = {class_named(label, known): label for label in model.labels if label not in known}
    spelled = [label if label in model.labels else spellings.get(label, label) for label in known]
    extra = [label for label in model.labels if label not in spelled]
    results, done = RowResults([*spelled, *extra], truth), 0

    def count_rows(count: int) -> None:
        nonlocal done
        done += count
        on_progress(done / len(truth))

    results.fill(model, rows.texts, np.arange(len(truth)), explained=not beside, on_rows=count_rows)
    results.labels = (*known, *extra)
    seen = trained_models.seen_texts(candidate.stored) if candidate.stored else None
    unknown = [known[column] for column in np.unique(truth) if spelled[column] not in model.labels]
    return Performance(results, None if seen is None else np.isin(rows.fingerprints, seen), unknown)


def cross_validated(
    candidate: Candidate,
    rows: TestSet,
    on_progress: OnProgress,
    *,
    folds: Integers,
    beside: Performance | None = None,
) -> Performance:
    examples = list(zip(rows.labels, rows.texts, strict=True))
    results = cross_validate(
        examples, folds, candidate.recipes, explained=not beside, on_progress=on_progress
    )
    return Performance(results, np.zeros(len(examples), bool), [])
