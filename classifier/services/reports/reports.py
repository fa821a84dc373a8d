"""Tests a model on a project's rows, or cross-validates a recipe, and keeps what it found."""

from collections.abc import Callable
from functools import partial

import msgspec
from django.contrib.auth.models import User

from classifier.engine.evaluation.folds import Folding, assign_folds
from classifier.errors import InputError, gettext_noop
from classifier.models import Corpus, Job, Project, Report, TrainedModel
from classifier.services.corpora import corpora
from classifier.services.jobs import jobs
from classifier.services.jobs.runner import Run
from classifier.services.projects import activity
from classifier.services.reports import report_rows
from classifier.services.reports.evaluating import class_named
from classifier.services.reports.findings import Findings, Performance, findings_of
from classifier.services.reports.testing import RowsToTest, as_trained, cross_validated
from classifier.services.trained_models import candidates
from classifier.services.trained_models.candidates import GONE, Contender

_JUDGING_FROM, _JUDGING_TO = 0.1, 0.7


class Order(msgspec.Struct, frozen=True):
    subject: str  # see contenders.py
    corpus_ids: list[int]
    split: str  # empty for both
    rival: str = ""
    mapping: dict[str, str] = {}
    folding: Folding | None = None  # to cross-validate
    list_id: int | None = None  # to cross-validate the subject with this word list against without


def start_report(project: Project, *, user: User, order: Order) -> Job:
    """Refuses now what the job would refuse later."""
    subject, rival = _contenders(project, order)
    if not corpora.labelled_sizes(_corpora(project, order), order.split):
        raise InputError(
            gettext_noop("The corpus has no such labelled rows. Choose other rows, or add some.")
        )
    if not order.folding and rival and not _share_a_class(subject, rival):
        raise InputError(gettext_noop("The two models have no class in common, so they cannot be compared."))
    return submit(project, user=user, order=order)


def _share_a_class(first: Contender, second: Contender) -> bool:
    assert first.model
    assert second.model
    return any(class_named(label, second.model.labels) for label in first.model.labels)


def submit(project: Project, *, user: User | None, order: Order) -> Job:
    title = ", ".join(corpus.name for corpus in _corpora(project, order))
    return jobs.submit(
        project,
        user=user,
        kind=Job.Kind.REPORT,
        title=title,
        size=corpora.size_of(order.corpus_ids),
        arguments=order,
    )


def foreign_labels(project: Project, order: Order) -> tuple[tuple[str, ...], dict[str, int]]:
    """The model's classes; and the labels that are none of them, with their numbers of rows."""
    model = candidates.model_of(project, order.subject)
    sizes = corpora.labelled_sizes(_corpora(project, order), order.split)
    return model.labels, {
        label: rows for label, rows in sizes.items() if not class_named(label, model.labels)
    }


def run_report(run: Run) -> None:
    project, order = run.job.project, msgspec.convert(run.job.arguments, Order)
    if run.job.report:  # An earlier attempt was killed while it stored its rows.
        report_rows.remove(run.job.report)
    sources, (subject, rival) = _corpora(project, order), _contenders(project, order)
    rows = RowsToTest(sources, order.split, order.mapping, run)
    _corpora(project, order)  # One that was deleted meanwhile has been read only in part.
    folds = (
        assign_folds(rows.labels, rows.fingerprints, rows.sources, order.folding) if order.folding else None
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
            _land(report, subject.stored, found)
    except Exception:
        report_rows.remove(report)
        raise


def _land(report: Report, stored: TrainedModel | None, found: Findings) -> None:
    report.model = stored and report.project.trained_models.filter(pk=stored.pk).first()
    report.accuracy = found.evaluation.accuracy
    report.save(update_fields=["model", "accuracy"])
    activity.record(
        report.project, report.author, gettext_noop("tested a model on “%(corpus)s”"), corpus=report
    )


def _corpora(project: Project, order: Order) -> list[Corpus]:
    found = list(project.corpora.filter(pk__in=order.corpus_ids))
    if len(found) < len(set(order.corpus_ids)):
        raise InputError(GONE)
    return found


def _contenders(project: Project, order: Order) -> tuple[Contender, Contender | None]:
    find = candidates.recipe if order.folding else candidates.trained
    if order.list_id is None:
        return find(project, order.subject), find(project, order.rival) if order.rival else None
    if not (word_list := project.word_lists.filter(pk=order.list_id).first()):
        raise InputError(GONE)
    return candidates.with_and_without(find(project, order.subject), word_list)


def order_of(report: Report) -> Order:
    return msgspec.convert(report.order, Order)


def findings(report: Report) -> Findings:
    return msgspec.convert(report.findings, Findings)


def delete_report(report: Report, *, user: User) -> None:
    activity.record(report.project, user, gettext_noop("deleted a report on “%(corpus)s”"), corpus=report)
    report_rows.remove(report)
