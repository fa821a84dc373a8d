"""Tests a model on a project's rows, or cross-validates a recipe, and keeps what it found."""

from functools import partial
from operator import attrgetter
from typing import Any

import msgspec
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.urls import reverse
from django.utils.http import urlencode

from classifier.common.errors import GoneError, InputError
from classifier.common.messages import ActivityMessage, ReportMessage, gettext_noop
from classifier.engine.evaluation import testing
from classifier.engine.evaluation.folds import FoldConfig, assign_folds, require_groups
from classifier.engine.evaluation.testing import LabelledRow, TestSet
from classifier.engine.examples import Example, require_two_classes
from classifier.engine.progress import OnProgress
from classifier.engine.text.normalise import class_named
from classifier.engine.text.positions import titled
from classifier.engine.training.costs import cross_validation_cost, scoring_cost
from classifier.engine.training.presets import reads_unlabelled
from classifier.engine.training.semi_supervised import split_examples
from classifier.models import Corpus, Job, Label, Project, Report, Row, TrainedModel
from classifier.services.corpora import corpora
from classifier.services.db.snapshots import Snapshot, snapshot
from classifier.services.jobs import jobs
from classifier.services.jobs.kind import JobKind
from classifier.services.jobs.runner import Run
from classifier.services.projects import activity
from classifier.services.reports import report_rows
from classifier.services.reports.findings import Findings, Trial, findings_of
from classifier.services.trained_models import candidates
from classifier.services.trained_models.candidates import Candidate

_FINDINGS_COST = 3  # of explaining, checking and storing the rows
# Scoring fills the progress bar between these shares.
_SCORING_FROM, _SCORING_TO = 0.1, 0.7


class ReportParams(msgspec.Struct, frozen=True):
    subject: str  # a key: see trained_models/candidates.py
    corpus_ids: list[int]
    split: str  # empty for both
    rival: str = ""
    mapping: dict[str, str] = {}  # from a label to the class that it counts as
    cross_validation: FoldConfig | None = None
    list_id: int | None = None  # to cross-validate the subject with this word list against without


def start_report(project: Project, *, user: User, params: ReportParams) -> Job:
    """Queue a report. What the job would refuse later is refused now."""
    subject, rival = _with_class_names(*_candidates(project, params), _labels(params))
    sources = _corpora(project, params)
    sizes = corpora.labelled_sizes(sources, params.split)
    if not sizes:
        raise InputError(ReportMessage.NO_SUCH_ROWS)
    if params.cross_validation:
        labels = sorted({params.mapping.get(label, label) for label in sizes} - {testing.LEAVE_OUT})
        require_two_classes(labels)
        for candidate in _tested(subject, rival):
            for recipe in candidate.recipes.values():
                recipe.check_labels(labels)
        _require_enough_for_folds(sources, params.split, params.cross_validation)
    elif rival and not _share_a_class(subject, rival):
        raise InputError(ReportMessage.NO_COMMON_CLASS)
    return submit(project, user=user, params=params)


def _require_enough_for_folds(sources: list[Corpus], split: str, config: FoldConfig) -> None:
    rows = Row.objects.filter(corpora.labelled(split), corpus__in=sources)
    groups = rows.values("source").distinct() if config.by_source else rows
    require_groups(groups[: config.folds].count(), config)


def _share_a_class(first: Candidate, second: Candidate) -> bool:
    return any(class_named(name, second.class_names) for name in first.class_names)


def _labels(params: ReportParams) -> QuerySet[Label]:
    return Label.objects.filter(corpus__in=params.corpus_ids)


def _with_class_names(
    subject: Candidate, rival: Candidate | None, labels: QuerySet[Label]
) -> tuple[Candidate, Candidate | None]:
    return subject.with_class_names(labels), rival.with_class_names(labels) if rival else None


def submit(project: Project, *, user: User | None, params: ReportParams) -> Job:
    """Queue a report, and leave it to the job to refuse rows that do not suit."""
    title = ", ".join(corpus.name for corpus in _corpora(project, params))
    return jobs.submit(
        project,
        user=user,
        kind=REPORT_JOB,
        title=title,
        cost=corpora.size_of(params.corpus_ids) * _cost_per_character(project, params),
        arguments=params,
    )


def _cost_per_character(project: Project, params: ReportParams) -> float:
    class_count = len(corpora.labelled_sizes(_corpora(project, params), params.split))
    cost: float = _FINDINGS_COST
    for candidate in _tested(*_candidates(project, params)):
        if params.cross_validation:
            folds = params.cross_validation.folds
            cost += cross_validation_cost(candidate.recipes.values(), class_count, folds)
        else:
            assert candidate.model
            cost += scoring_cost(len(candidate.model.labels))
    return cost


def foreign_labels(project: Project, params: ReportParams) -> tuple[tuple[str, ...], dict[str, int]]:
    """Return the model's classes, and the number of rows of each label that is none of them."""
    classes = candidates.trained(project, params.subject).with_class_names(_labels(params)).class_names
    sizes = corpora.labelled_sizes(_corpora(project, params), params.split)
    return tuple(dict.fromkeys(classes)), testing.foreign_labels(sizes, classes)


def run_report(run: Run) -> None:
    project = run.job.project
    params = msgspec.convert(run.job.arguments, ReportParams)
    if run.job.report:  # An earlier attempt was killed while it stored its rows.
        report_rows.remove(run.job.report)
    subject, rival = _candidates(project, params)
    # Read now, so that the report is finished even if a model is deleted meanwhile.
    subject = subject.with_training_texts()
    rival = rival.with_training_texts() if rival else None
    with snapshot() as database:
        sources = corpora.corpora_in(database, project, params.corpus_ids)
        subject, rival = _with_class_names(subject, rival, database.of(_labels(params)))
        labelled = _test_set(database, sources, params, run)
        unlabelled = (
            _unlabelled(database, sources, _tested(subject, rival)) if params.cross_validation else []
        )

    if params.cross_validation:
        trial = _cross_validate(run, subject, rival, labelled, unlabelled, params.cross_validation)
    else:
        trial = _test_models(run, subject, rival, labelled)
    run.report(Job.Stage.MEASURING, _SCORING_TO)
    new_findings = findings_of(trial, picked_left_out=sum(labelled.picked))

    report = Report(
        project=project,
        author=run.job.author,
        subject=subject.name.to_json(),
        rival=rival.name.to_json() if rival else None,
        corpus_names=[corpus.name for corpus in sources],
        params=run.job.arguments,
        recipes=msgspec.to_builtins(subject.recipes),
        findings=msgspec.to_builtins(new_findings),
    )
    with run.writing():
        report.save()
        run.claimed_job.update(report=report)
    try:
        report_rows.store(report, trial, run)
        with run.finishing():
            _commit(report, subject.stored, new_findings)
    except Exception:
        report_rows.remove(report)
        raise


def _test_models(run: Run, subject: Candidate, rival: Candidate | None, labelled: TestSet) -> Trial:
    rows = labelled.without_picked()
    subject_progress, rival_progress = _begin_scoring(run, Job.Stage.SCORING, has_rival=rival is not None)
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
    subject_progress, rival_progress = _begin_scoring(run, Job.Stage.CALIBRATING, has_rival=rival is not None)
    evaluate = partial(testing.evaluate_recipes, rows=labelled, folds=folds, unlabelled=unlabelled)
    performance = evaluate(subject.recipes, explained=True, on_progress=subject_progress)
    rival_performance = (
        evaluate(rival.recipes, explained=False, on_progress=rival_progress) if rival else None
    )
    return Trial(labelled.without_picked(), performance, rival_performance, folds[labelled.drawn])


def _begin_scoring(run: Run, stage: Job.Stage, *, has_rival: bool) -> tuple[OnProgress, OnProgress]:
    """Show the stage, and return what moves the bar for the subject and what moves it for the rival."""
    run.report(stage, _SCORING_FROM)
    handover = (_SCORING_FROM + _SCORING_TO) / 2 if has_rival else _SCORING_TO
    return run.between(stage, _SCORING_FROM, handover), run.between(stage, handover, _SCORING_TO)


def _test_set(database: Snapshot, sources: list[Corpus], params: ReportParams, run: Run) -> TestSet:
    fields = "label", "title", "text", "source", "corpus_id", "id", "cells", "was_picked"
    counter = partial(run.counter, Job.Stage.READING, end=_SCORING_FROM)
    records = corpora.labelled_rows(database, sources, params.split, counter, *fields)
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


def _commit(report: Report, stored: TrainedModel | None, new_findings: Findings) -> None:
    """Give the report its accuracy, which makes it visible, and its model, unless that has been deleted."""
    if stored:
        report.model = report.project.trained_models.filter(pk=stored.pk).first()
    report.accuracy = new_findings.evaluation.accuracy
    report.is_sound = new_findings.is_sound
    report.save(update_fields=["model", "accuracy", "is_sound"])
    activity.record(report.project, report.author, ActivityMessage.TESTED_MODEL, corpus=report)


def _corpora(project: Project, params: ReportParams) -> list[Corpus]:
    corpora.require_corpora(project, params.corpus_ids)
    return list(project.corpora.filter(pk__in=params.corpus_ids))


def _candidates(project: Project, params: ReportParams) -> tuple[Candidate, Candidate | None]:
    """Return the subject, and the rival if there is one."""
    find = candidates.recipe if params.cross_validation else candidates.trained
    subject = find(project, params.subject)
    if params.list_id is None:
        rival = find(project, params.rival) if params.rival else None
        return subject, rival
    word_list = project.word_lists.filter(pk=params.list_id).first()
    if not word_list:
        raise GoneError
    return candidates.with_and_without(subject, word_list)


def _tested(subject: Candidate, rival: Candidate | None) -> list[Candidate]:
    return [subject, rival] if rival else [subject]


def params_of(report: Report) -> ReportParams:
    return msgspec.convert(report.params, ReportParams)


def findings(report: Report) -> Findings:
    return msgspec.convert(report.findings, Findings)


def delete_report(report: Report, *, user: User) -> None:
    activity.record(report.project, user, ActivityMessage.DELETED_REPORT, corpus=report)
    report_rows.remove(report)


def _form_address(job: Job) -> str:
    params = msgspec.convert(job.arguments, ReportParams)
    filled: dict[str, Any] = {
        "model": params.subject,
        "corpus": params.corpus_ids[0],
        "split": params.split,
        "rival": params.rival,
    }
    if params.list_id is not None:
        return f"{reverse('preview_word_list', args=[params.list_id])}?{urlencode(filled)}"
    if not params.cross_validation:
        return f"{reverse('reports', args=[job.project_id])}?{urlencode(filled)}"
    fold_settings = msgspec.to_builtins(params.cross_validation)
    filled |= {name: value for name, value in fold_settings.items() if value}
    return f"{reverse('cross_validate', args=[job.project_id])}?{urlencode(filled)}"


def _remove_abandoned() -> None:
    """Remove the hidden reports that no job is still filling."""
    for report in Report.with_hidden.filter(accuracy=None).exclude(jobs__status__in=Job.ACTIVE):
        report_rows.remove(report)


REPORT_JOB = JobKind(
    "report",
    gettext_noop("Testing a model"),
    run_report,
    result=attrgetter("report"),
    form_address=_form_address,
    clean_up=_remove_abandoned,
)
