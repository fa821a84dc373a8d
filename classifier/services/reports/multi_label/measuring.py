"""Tests a multi-label model on a project's rows, or cross-validates a recipe for one."""

from collections.abc import Sequence
from functools import partial
from itertools import compress

import numpy as np
from django.conf import settings
from django.db.models import Sum

from classifier.common.errors import InputError
from classifier.common.messages import ReportMessage
from classifier.engine.evaluation.folds import FoldConfig, assign_folds
from classifier.engine.evaluation.multi_label.cross_validation import cross_validate, rarest_labels
from classifier.engine.evaluation.multi_label.label_names import LabelNames, require_known_label
from classifier.engine.evaluation.multi_label.results import explained, row_results
from classifier.engine.progress import OnProgress
from classifier.engine.text.fingerprints import fingerprints
from classifier.engine.text.normalise import class_named
from classifier.engine.text.positions import titled
from classifier.models import Corpus, Job, RowCount
from classifier.services.corpora import corpora, label_sets
from classifier.services.db.snapshots import Snapshot, snapshot
from classifier.services.jobs.runner import Run
from classifier.services.reports.measurement import SCORING_TO, Measurement, begin_scoring, labelled_rows
from classifier.services.reports.multi_label import stored_rows
from classifier.services.reports.multi_label.findings import Performance, TestRow, Trial, findings_of
from classifier.services.reports.report_params import ReportParams
from classifier.services.trained_models.candidates import MultiLabelCandidate


def check_labels(subject: MultiLabelCandidate, sources: list[Corpus], params: ReportParams) -> None:
    """Refuse to test a model on rows of which it knows no label."""
    names = LabelNames(subject.class_names, params.mapping)
    require_known_label(names.of(tuple(label_sets.sizes(sources, params.split))), subject.class_names)


def measure(
    run: Run, params: ReportParams, subject: MultiLabelCandidate, rival: MultiLabelCandidate | None = None
) -> Measurement:
    with snapshot() as database:
        sources = corpora.corpora_in(database, run.job.project, params.corpus_ids)
        subject = subject.with_class_names(database.of(params.labels))
        rival = rival.with_class_names(database.of(params.labels)) if rival else None
        names = LabelNames(() if params.cross_validation else subject.class_names, params.mapping)
        rows = _test_rows(run, database, sources, params.split, names)
        unlabelled_count = _unlabelled_count(database, sources, params.split)

    if params.cross_validation:
        trial = _cross_validate(run, subject, rival, rows, params.cross_validation)
    else:
        trial = _test_models(run, subject, rival, [row for row in rows if not row.was_picked])
    run.report(Job.Stage.MEASURING, SCORING_TO)
    findings = findings_of(
        trial, picked_left_out=len(rows) - len(trial.rows), unlabelled_left_out=unlabelled_count
    )
    return Measurement(
        sources=sources,
        findings=findings,
        score=findings.evaluation.micro_f1 or 0,
        is_sound=findings.evaluation.has_enough_rows,
        row_count=len(trial.rows),
        records=partial(stored_rows.records, trial, findings.labels),
    )


def _test_rows(
    run: Run, database: Snapshot, sources: list[Corpus], split: str, names: LabelNames
) -> list[TestRow]:
    records = labelled_rows(run, database, sources, split, "labels")
    rows = [
        TestRow(names.of(labels), titled(title, text), source, corpus_id, row_id, cells, bool(was_picked))
        for labels, title, text, source, corpus_id, row_id, cells, was_picked in records
    ]
    if not rows:
        raise InputError(ReportMessage.NO_LABELLED_ROWS)
    if all(row.was_picked for row in rows):
        raise InputError(ReportMessage.ALL_PICKED)
    return rows


def _unlabelled_count(database: Snapshot, sources: list[Corpus], split: str) -> int:
    """Count the rows that no person has labelled, in one split or in the whole corpora."""
    counts = RowCount.objects.filter(corpora.UNLABELLED, corpus__in=sources)
    if split:
        counts = counts.filter(split=split)
    return int(database.of(counts).aggregate(total=Sum("rows", default=0))["total"])


def _test_models(
    run: Run, subject: MultiLabelCandidate, rival: MultiLabelCandidate | None, rows: list[TestRow]
) -> Trial:
    subject_progress, rival_progress = begin_scoring(run, Job.Stage.SCORING, has_rival=rival is not None)
    texts = [row.text for row in rows]
    truth = [row.labels for row in rows]
    prints = fingerprints(texts)

    def test(
        candidate: MultiLabelCandidate, names: Sequence[str], on_progress: OnProgress, *, is_explained: bool
    ) -> Performance:
        assert candidate.model
        results = list(row_results(candidate.model, texts, truth, class_names=names, on_progress=on_progress))
        if is_explained:
            results = explained(candidate.model, texts, results)
        leaked = None if candidate.trained_on is None else np.isin(prints, candidate.trained_on)
        return Performance(results, names, leaked)

    performance = test(subject, subject.class_names, subject_progress, is_explained=True)
    if not rival:
        return Trial(rows, performance, rival=None, folds=None)
    # A rival may have 服務 for the report's 服务.
    known = [*subject.class_names, *sorted({label for labels in truth for label in labels})]
    rival_names = [class_named(name, known) or name for name in rival.class_names]
    return Trial(rows, performance, test(rival, rival_names, rival_progress, is_explained=False), folds=None)


def _cross_validate(
    run: Run,
    subject: MultiLabelCandidate,
    rival: MultiLabelCandidate | None,
    rows: list[TestRow],
    config: FoldConfig,
) -> Trial:
    """Cross-validate the recipes. Picked rows teach the other folds' models, and get no result."""
    texts = [row.text for row in rows]
    truth = [row.labels for row in rows]
    folds = assign_folds(rarest_labels(truth), fingerprints(texts), [row.source for row in rows], config)
    drawn = np.array([not row.was_picked for row in rows])
    subject_progress, rival_progress = begin_scoring(run, Job.Stage.CALIBRATING, has_rival=rival is not None)

    def test(candidate: MultiLabelCandidate, on_progress: OnProgress, *, is_explained: bool) -> Performance:
        (recipe,) = candidate.recipes.values()
        results = cross_validate(
            texts,
            truth,
            folds,
            recipe,
            picked=set(compress(texts, ~drawn)),
            is_explained=is_explained,
            max_classes=settings.LIMITS.classes,
            on_progress=on_progress,
        )
        return Performance(list(compress(results, drawn)), (), leaked=np.zeros(drawn.sum(), bool))

    performance = test(subject, subject_progress, is_explained=True)
    rival_performance = test(rival, rival_progress, is_explained=False) if rival else None
    return Trial(list(compress(rows, drawn)), performance, rival_performance, folds[drawn])
