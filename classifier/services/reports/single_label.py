"""Tests a single-label model on a project's rows, or cross-validates a recipe for one."""

import json
from collections.abc import Iterator
from functools import partial

import numpy as np

from classifier.common.errors import InputError
from classifier.common.messages import ReportMessage
from classifier.engine.evaluation import testing
from classifier.engine.evaluation.folds import FoldConfig, assign_folds
from classifier.engine.evaluation.testing import LabelledRow, TestSet
from classifier.engine.examples import Example, require_two_classes
from classifier.engine.scoring.rules import Outcome
from classifier.engine.text.positions import titled
from classifier.engine.training.presets import reads_unlabelled
from classifier.engine.training.semi_supervised import split_examples
from classifier.models import Corpus, Job, ReportRow
from classifier.services.corpora import corpora
from classifier.services.db.snapshots import Snapshot, snapshot
from classifier.services.jobs.runner import Run
from classifier.services.reports.findings import Trial, findings_of
from classifier.services.reports.measurement import SCORING_TO, Measurement, begin_scoring, labelled_rows
from classifier.services.reports.report_params import ReportParams
from classifier.services.reports.report_rows import Record
from classifier.services.trained_models.candidates import Candidate

# Why a row is undecided, by its outcome. A decided row has no reason.
_REASONS = {outcome.value: "" if outcome == Outcome.DECIDED else outcome.name.lower() for outcome in Outcome}
_RIGHT = ReportRow.Result.RIGHT.value
_WRONG = ReportRow.Result.WRONG.value
_UNDECIDED = ReportRow.Result.UNDECIDED.value


def check_recipes(tested: list[Candidate], sources: list[Corpus], params: ReportParams) -> None:
    """Refuse to cross-validate on fewer than two classes, or recipes that name a class which is not there."""
    sizes = corpora.labelled_sizes(sources, params.split)
    labels = sorted({params.mapping.get(label, label) for label in sizes} - {testing.LEAVE_OUT})
    require_two_classes(labels)
    for candidate in tested:
        for recipe in candidate.recipes.values():
            recipe.check_labels(labels)


def measure(
    run: Run, params: ReportParams, subject: Candidate, rival: Candidate | None = None
) -> Measurement:
    with snapshot() as database:
        sources = corpora.corpora_in(database, run.job.project, params.corpus_ids)
        subject = subject.with_class_names(database.of(params.labels))
        rival = rival.with_class_names(database.of(params.labels)) if rival else None
        labelled = _test_set(database, sources, params, run)
        tested = [subject, rival] if rival else [subject]
        unlabelled = _unlabelled(database, sources, tested) if params.cross_validation else []

    if params.cross_validation:
        trial = _cross_validate(run, subject, rival, labelled, unlabelled, params.cross_validation)
    else:
        trial = _test_models(run, subject, rival, labelled)
    run.report(Job.Stage.MEASURING, SCORING_TO)
    findings = findings_of(trial, picked_left_out=sum(labelled.picked))
    return Measurement(
        sources=sources,
        findings=findings,
        score=findings.evaluation.accuracy,
        is_sound=findings.is_sound,
        row_count=len(trial.rows.texts),
        records=partial(_records, trial),
    )


def _test_models(run: Run, subject: Candidate, rival: Candidate | None, labelled: TestSet) -> Trial:
    rows = labelled.without_picked()
    subject_progress, rival_progress = begin_scoring(run, Job.Stage.SCORING, has_rival=rival is not None)
    assert subject.model
    performance = testing.evaluate_model(
        subject.model,
        rows,
        class_names=subject.class_names,
        trained_on=subject.trained_on,
        explained=True,
        on_progress=subject_progress,
    )
    rival_performance = None
    if rival:
        assert rival.model
        rival_performance = testing.evaluate_model(
            rival.model,
            rows,
            class_names=rival.class_names,
            trained_on=rival.trained_on,
            beside=performance,
            on_progress=rival_progress,
        )
    return Trial(rows, performance, rival_performance, folds=None)


def _cross_validate(
    run: Run,
    subject: Candidate,
    rival: Candidate | None,
    labelled: TestSet,
    unlabelled: list[Example],
    config: FoldConfig,
) -> Trial:
    folds = assign_folds(labelled.labels, labelled.fingerprints, labelled.sources, config)
    subject_progress, rival_progress = begin_scoring(run, Job.Stage.CALIBRATING, has_rival=rival is not None)
    evaluate = partial(testing.evaluate_recipes, rows=labelled, folds=folds, unlabelled=unlabelled)
    performance = evaluate(subject.recipes, explained=True, on_progress=subject_progress)
    rival_performance = (
        evaluate(rival.recipes, explained=False, on_progress=rival_progress) if rival else None
    )
    return Trial(labelled.without_picked(), performance, rival_performance, folds[labelled.drawn])


def _test_set(database: Snapshot, sources: list[Corpus], params: ReportParams, run: Run) -> TestSet:
    records = labelled_rows(run, database, sources, params.split, "label")
    rows = (
        LabelledRow(label, titled(title, text), source, corpus_id, row_id, cells, was_picked)
        for label, title, text, source, corpus_id, row_id, cells, was_picked in records
    )
    test_set = TestSet(rows, params.mapping)
    if not test_set.texts:
        raise InputError(ReportMessage.NO_LABELLED_ROWS)
    if all(test_set.picked):
        raise InputError(ReportMessage.ALL_PICKED)
    return test_set


def _unlabelled(database: Snapshot, sources: list[Corpus], tested: list[Candidate]) -> list[Example]:
    """Return the unlabelled rows that training would learn from, if a tested recipe reads any."""
    if not any(reads_unlabelled(candidate.recipes) for candidate in tested):
        return []
    _, unlabelled = split_examples(corpora.unlabelled_examples(database, sources))
    return unlabelled


def _records(trial: Trial, report_id: int) -> Iterator[Record]:
    """Yield the rows to store, surest first."""
    rows, results = trial.rows, trial.subject.results
    # Lists, because the database takes Python's numbers and not numpy's.
    decided = results.decided.tolist()
    right = results.right.tolist()
    truth = results.truth.tolist()
    favoured = results.favoured.tolist()
    outcomes = results.outcomes.tolist()
    probabilities = results.confidence.tolist()
    unseen = trial.subject.unseen.tolist()
    folds = None if trial.folds is None else trial.folds.tolist()
    rival_favoured = trial.rival.results.favoured.tolist() if trial.rival else favoured

    for row in np.argsort(-results.confidence, kind="stable").tolist():
        corpus_id, row_id = rows.places[row]
        runner_up, phrases = results.phrases.get(row, (None, None))
        result = _RIGHT if right[row] else _WRONG
        yield Record(
            report_id=report_id,
            corpus_id=corpus_id,
            row_id=row_id,
            result=result if decided[row] else _UNDECIDED,
            truth=truth[row],
            favoured=favoured[row],
            reason=_REASONS[outcomes[row]],
            probability=probabilities[row],
            leaked=not unseen[row],
            fold=None if folds is None else folds[row] + 1,
            rival_favoured=None if rival_favoured[row] == favoured[row] else rival_favoured[row],
            runner_up=runner_up,
            phrases=json.dumps(phrases) if phrases else None,
            source=rows.sources[row],
            text=rows.texts[row],
            cells=rows.cells[row],
        )
