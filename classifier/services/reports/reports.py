"""Starts, runs and deletes reports. `single_label.py` and `multi_label/` measure each kind of model."""

from operator import attrgetter
from typing import Any, TypeVar

import msgspec
from django.contrib.auth.models import User
from django.urls import reverse
from django.utils.http import urlencode

from classifier.common.errors import GoneError, InputError
from classifier.common.messages import ActivityMessage, ReportMessage, gettext_noop
from classifier.engine.evaluation import testing
from classifier.engine.evaluation.folds import FoldConfig, require_groups
from classifier.engine.text.normalise import class_named
from classifier.engine.training.costs import cross_validation_cost, scoring_cost
from classifier.models import Corpus, Job, Project, Report, Row, TrainedModel
from classifier.services.corpora import corpora, label_sets
from classifier.services.jobs import jobs
from classifier.services.jobs.kind import JobKind
from classifier.services.jobs.runner import Run
from classifier.services.projects import activity
from classifier.services.reports import report_rows, single_label
from classifier.services.reports.findings import Findings
from classifier.services.reports.measurement import Measurement
from classifier.services.reports.multi_label import measuring as multi_label
from classifier.services.reports.report_params import ReportParams as ReportParams
from classifier.services.reports.report_params import params_of as params_of
from classifier.services.trained_models import candidates
from classifier.services.trained_models.candidates import AnyCandidate, Candidate, MultiLabelCandidate

_FINDINGS_COST = 3  # of explaining, checking and storing the rows

Kind = TypeVar("Kind", Candidate, MultiLabelCandidate)


def start_report(project: Project, *, user: User, params: ReportParams) -> Job:
    """Queue a report. What the job would refuse later is refused now."""
    tested = [candidate.with_class_names(params.labels) for candidate in _candidates(project, params)]
    sources = _corpora(project, params)
    if not corpora.labelled_count(sources, params.split):
        raise InputError(ReportMessage.NO_SUCH_ROWS)
    subject, *rivals = tested
    if params.cross_validation:
        if isinstance(subject, Candidate):
            single_label.check_recipes(_of_kind(Candidate, tested), sources, params)
        _require_enough_for_folds(sources, params.split, params.cross_validation)
    elif not all(_share_a_class(subject, rival) for rival in rivals):
        raise InputError(ReportMessage.NO_COMMON_CLASS)
    elif isinstance(subject, MultiLabelCandidate):
        multi_label.check_labels(subject, sources, params)
    return submit(project, user=user, params=params)


def _require_enough_for_folds(sources: list[Corpus], split: str, config: FoldConfig) -> None:
    rows = Row.objects.filter(corpora.labelled(split), corpus__in=sources)
    groups = rows.values("source").distinct() if config.by_source else rows
    require_groups(groups[: config.folds].count(), config)


def _share_a_class(first: AnyCandidate, second: AnyCandidate) -> bool:
    return any(class_named(name, second.class_names) for name in first.class_names)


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
    class_count = len(label_sets.sizes(_corpora(project, params), params.split))
    cost: float = _FINDINGS_COST
    for candidate in _candidates(project, params):
        if params.cross_validation:
            folds = params.cross_validation.folds
            cost += cross_validation_cost(candidate.recipes.values(), class_count, folds)
        else:
            assert candidate.model
            cost += scoring_cost(len(candidate.model.labels))
    return cost


def foreign_labels(project: Project, params: ReportParams) -> tuple[tuple[str, ...], dict[str, int]]:
    """Return the model's classes, and the number of rows of each label that the user must map to one.

    A multi-label model needs no mapping, because a label that it lacks is simply missed.
    """
    subject = _candidates(project, params)[0].with_class_names(params.labels)
    classes = tuple(dict.fromkeys(subject.class_names))
    if isinstance(subject, MultiLabelCandidate):
        return classes, {}
    sizes = corpora.labelled_sizes(_corpora(project, params), params.split)
    return classes, testing.foreign_labels(sizes, classes)


def run_report(run: Run) -> None:
    project = run.job.project
    params = msgspec.convert(run.job.arguments, ReportParams)
    if run.job.report:  # An earlier attempt was killed while it stored its rows.
        report_rows.remove(run.job.report)
    # Read now, so that the report is finished even if a model is deleted meanwhile.
    tested = [candidate.with_training_texts() for candidate in _candidates(project, params)]
    subject, *rivals = tested
    if isinstance(subject, MultiLabelCandidate):
        measurement = multi_label.measure(run, params, *_of_kind(MultiLabelCandidate, tested))
    else:
        measurement = single_label.measure(run, params, *_of_kind(Candidate, tested))

    report = Report(
        project=project,
        author=run.job.author,
        is_multi_label=isinstance(subject, MultiLabelCandidate),
        subject=subject.name.to_json(),
        rival=rivals[0].name.to_json() if rivals else None,
        corpus_names=[corpus.name for corpus in measurement.sources],
        params=run.job.arguments,
        recipes=msgspec.to_builtins(subject.with_class_names(params.labels).recipes),
        findings=msgspec.to_builtins(measurement.findings),
    )
    with run.writing():
        report.save()
        run.claimed_job.update(report=report)
    try:
        report_rows.store(report, measurement.records(report.pk), measurement.row_count, run)
        with run.finishing():
            _commit(report, subject.stored, measurement)
    except Exception:
        report_rows.remove(report)
        raise


def _commit(report: Report, stored: TrainedModel | None, measurement: Measurement) -> None:
    """Give the report its accuracy, which makes it visible, and its model, unless that has been deleted."""
    if stored:
        report.model = report.project.trained_models.filter(pk=stored.pk).first()
    report.accuracy = measurement.score
    report.is_sound = measurement.is_sound
    report.save(update_fields=["model", "accuracy", "is_sound"])
    activity.record(report.project, report.author, ActivityMessage.TESTED_MODEL, corpus=report)


def _corpora(project: Project, params: ReportParams) -> list[Corpus]:
    corpora.require_corpora(project, params.corpus_ids)
    return list(project.corpora.filter(pk__in=params.corpus_ids))


def _candidates(project: Project, params: ReportParams) -> list[AnyCandidate]:
    """Return the subject, and then the rival if there is one. Refuse a kind that does not suit."""
    has_label_sets = any(corpus.is_multi_label for corpus in _corpora(project, params))
    keys = [params.subject, params.rival] if params.rival else [params.subject]
    if params.cross_validation:
        tested = [candidates.recipe(project, key, for_label_sets=has_label_sets) for key in keys]
    else:
        tested = [candidates.trained_any(project, key) for key in keys]
    single = _of_kind(Candidate, tested)
    if single and has_label_sets:
        raise InputError(ReportMessage.CORPUS_HAS_SEVERAL_LABELS, name=single[0].name)
    if 0 < len(single) < len(tested):
        raise InputError(ReportMessage.DIFFERENT_KINDS)
    if params.rival and has_label_sets and not any(candidate.model for candidate in tested):
        raise InputError(ReportMessage.ONE_MULTI_LABEL_METHOD)
    if params.list_id is None:
        return tested
    word_list = project.word_lists.filter(pk=params.list_id).first()
    if not word_list:
        raise GoneError
    return list(candidates.with_and_without(tested[0], word_list, params.labels))


def _of_kind(kind: type[Kind], tested: list[AnyCandidate]) -> list[Kind]:
    return [candidate for candidate in tested if isinstance(candidate, kind)]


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
