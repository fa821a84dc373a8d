"""Tests a model on a project's rows, or cross-validates a recipe, and keeps what it found."""

from collections.abc import Callable
from functools import partial

import msgspec
from django.contrib.auth.models import User

from classifier.engine.evaluation.folds import FoldConfig, assign_folds
from classifier.errors import InputError, gettext_noop
from classifier.models import Corpus, Job, Project, Report, TrainedModel
from classifier.services.corpora import corpora
from classifier.services.jobs import jobs
from classifier.services.jobs.runner import Run
from classifier.services.projects import activity
from classifier.services.reports import report_rows
from classifier.services.reports.evaluating import class_named
from classifier.services.reports.findings import Findings, Performance, findings_of
from classifier.services.reports.testing import TestSet, as_trained, cross_validated
from classifier.services.trained_models import candidates
from classifier.services.trained_models.candidates import GONE, Candidate

_JUDGING_FROM, _JUDGING_TO = 0.1, 0.7


class ReportParams(msgspec.Struct, frozen=True):
    subject: str  # see contenders.py
    corpus_ids: list[int]
    split: str  # empty for both
    rival: str = ""
    mapping: dict[str, str] = {}
    folding: FoldConfig | None = None  # to cross-validate
    list_id: int | None = None  # to cross-validate the subject with this word list against without


def start_report(project: Project, *, user: User, params: ReportParams) -> Job:
    """Refuses now what the job would refuse later."""
    subject, rival = _candidates(project, params)
    if not corpora.labelled_sizes(_corpora(project, params), params.split):
        raise InputError(
            gettext_noop("The corpus has no such labelled rows. Choose other rows, or add some.")
        )
    if not params.folding and rival and not _share_a_class(subject, rival):
        raise InputError(gettext_noop("The two models have no class in common, so they cannot be compared."))
    return submit(project, user=user, params=params)


def _share_a_class(first: Candidate, second: Candidate) -> bool:
    assert first.model
    assert second.model
    return any(class_named(label, second.model.labels) for label in first.model.labels)


def submit(project: Project, *, user: User | None, params: ReportParams) -> Job:
    title = ", ".join(corpus.name for corpus in _corpora(project, params))
    return jobs.submit(
        project,
        user=user,
        kind=Job.Kind.REPORT,
        title=title,
        size=corpora.size_of(params.corpus_ids),
        arguments=params,
    )


def foreign_labels(project: Project, params: ReportParams) -> tuple[tuple[str, ...], dict[str, int]]:
    """The model's classes; and the labels that are none of them, with their numbers of rows."""
    model = candidates.model_of(project, params.subject)
    sizes = corpora.labelled_sizes(_corpora(project, params), params.split)
    return model.labels, {
        label: rows for label, rows in sizes.items() if not class_named(label, model.labels)
    }


def run_report(run: Run) -> None:
    project, params = run.job.project, msgspec.convert(run.job.arguments, ReportParams)
    if run.job.report:  # An earlier attempt was killed while it stored its rows.
        report_rows.remove(run.job.report)
    sources, (subject, rival) = _corpora(project, params), _candidates(project, params)
    rows = TestSet(sources, params.split, params.mapping, run)
    _corpora(project, params)  # One that was deleted meanwhile has been read only in part.
    folds = (
        assign_folds(rows.labels, rows.fingerprints, rows.sources, params.folding) if params.folding else None
    )
    judge: Callable[..., Performance] = as_trained if folds is None else partial(cross_validated, folds=folds)
    each = (_JUDGING_TO - _JUDGING_FROM) / (2 if rival else 1)

    def from_(start: float) -> Callable[[float], None]:
        return lambda share: run.report(Job.Stage.SCORING, start + each * share)

    own = judge(subject, rows, from_(_JUDGING_FROM))
    other = judge(rival, rows, from_(_JUDGING_FROM + each), beside=own) if rival else None
    run.report(Job.Stage.MEASURING, _JUDGING_TO)
    found = findings_of(
        own, other, texts=rows.texts, sources=rows.sources, folds=folds, left_out=rows.left_out
    )
    report = Report(
        project=project,
        author=run.job.author,
        subject=subject.name.to_json(),
        rival=rival.name.to_json() if rival else None,
        corpus_names=[corpus.name for corpus in sources],
        order=run.job.arguments,
        recipes=msgspec.to_builtins(subject.recipes),
        findings=msgspec.to_builtins(found),
    )
    with run.writing():
        report.save()
        run.mine.update(report=report)
    try:
        report_rows.store(report, rows, own, other, folds, run)
        with run.finishing():
            _commit(report, subject.stored, found)
    except Exception:
        report_rows.remove(report)
        raise


def _commit(report: Report, stored: TrainedModel | None, found: Findings) -> None:
    report.model = stored and report.project.trained_models.filter(pk=stored.pk).first()
    report.accuracy = found.evaluation.accuracy
    report.save(update_fields=["model", "accuracy"])
    activity.record(
        report.project, report.author, gettext_noop("tested a model on “%(corpus)s”"), corpus=report
    )


def _corpora(project: Project, params: ReportParams) -> list[Corpus]:
    found = list(project.corpora.filter(pk__in=params.corpus_ids))
    if len(found) < len(set(params.corpus_ids)):
        raise InputError(GONE)
    return found


def _candidates(project: Project, params: ReportParams) -> tuple[Candidate, Candidate | None]:
    find = candidates.recipe if params.folding else candidates.trained
    if params.list_id is None:
        return find(project, params.subject), find(project, params.rival) if params.rival else None
    if not (word_list := project.word_lists.filter(pk=params.list_id).first()):
        raise InputError(GONE)
    return candidates.with_and_without(find(project, params.subject), word_list)


def params_of(report: Report) -> ReportParams:
    return msgspec.convert(report.order, ReportParams)


def findings(report: Report) -> Findings:
    return msgspec.convert(report.findings, Findings)


def delete_report(report: Report, *, user: User) -> None:
    activity.record(report.project, user, gettext_noop("deleted a report on “%(corpus)s”"), corpus=report)
    report_rows.remove(report)
