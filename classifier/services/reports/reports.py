"""Tests a model on a project's rows, or cross-validates a recipe, and keeps what it found."""

from functools import partial
from operator import attrgetter
from typing import Any

import msgspec
from django.contrib.auth.models import User
from django.urls import reverse
from django.utils.http import urlencode

from classifier.common.errors import GoneError, InputError
from classifier.common.messages import ActivityMessage, ReportMessage, gettext_noop
from classifier.engine.evaluation import testing
from classifier.engine.evaluation.folds import FoldConfig, assign_folds, require_groups
from classifier.engine.evaluation.testing import LabelledRow, Performance, TestSet
from classifier.engine.examples import Example, require_two_classes
from classifier.engine.text.normalise import class_named
from classifier.engine.text.positions import titled
from classifier.engine.training.costs import cross_validation_cost, scoring_cost
from classifier.engine.training.presets import reads_unlabelled
from classifier.engine.training.semi_supervised import split_examples
from classifier.models import Corpus, Job, Project, Report, Row, TrainedModel
from classifier.services.corpora import corpora
from classifier.services.db.snapshots import Snapshot, snapshot
from classifier.services.jobs import jobs
from classifier.services.jobs.kind import JobKind
from classifier.services.jobs.runner import Run
from classifier.services.projects import activity
from classifier.services.reports import report_rows
from classifier.services.reports.findings import Findings, findings_of
from classifier.services.trained_models import candidates
from classifier.services.trained_models.candidates import Candidate

_FINDINGS_COST = 3  # of explaining, checking and storing the rows
_SCORING_FROM, _SCORING_TO = 0.1, 0.7


class ReportParams(msgspec.Struct, frozen=True):
    subject: str  # a key: see trained_models/candidates.py
    corpus_ids: list[int]
    split: str  # empty for both
    rival: str = ""
    mapping: dict[str, str] = {}
    cross_validation: FoldConfig | None = None
    list_id: int | None = None  # to cross-validate the subject with this word list against without


def start_report(project: Project, *, user: User, params: ReportParams) -> Job:
    """Refuses now what the job would refuse later."""
    subject, rival = _candidates(project, params)
    sources = _corpora(project, params)
    if not (sizes := corpora.labelled_sizes(sources, params.split)):
        raise InputError(ReportMessage.NO_SUCH_ROWS)
    if not params.cross_validation and rival and not _share_a_class(subject, rival):
        raise InputError(ReportMessage.NO_COMMON_CLASS)
    if params.cross_validation:
        labels = sorted({params.mapping.get(label, label) for label in sizes} - {testing.LEAVE_OUT})
        require_two_classes(labels)
        for recipe in [*subject.recipes.values(), *(rival.recipes.values() if rival else ())]:
            recipe.check_labels(labels)
        rows = Row.objects.filter(corpora.labelled(params.split), corpus__in=sources)
        groups = rows.values("source").distinct() if params.cross_validation.by_source else rows
        require_groups(groups[: params.cross_validation.folds].count(), params.cross_validation)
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
        kind=REPORT_JOB,
        title=title,
        cost=corpora.size_of(params.corpus_ids) * _cost(project, params),
        arguments=params,
    )


def _cost(project: Project, params: ReportParams) -> float:
    classes = len(corpora.labelled_sizes(_corpora(project, params), params.split))
    return _FINDINGS_COST + sum(
        cross_validation_cost(each.recipes.values(), classes, params.cross_validation.folds)
        if params.cross_validation
        else scoring_cost(len(each.model.labels) if each.model else classes)
        for each in filter(None, _candidates(project, params))
    )


def foreign_labels(project: Project, params: ReportParams) -> tuple[tuple[str, ...], dict[str, int]]:
    """The model's classes; and the labels that are none of them, with their numbers of rows."""
    model = candidates.model_of(project, params.subject)
    sizes = corpora.labelled_sizes(_corpora(project, params), params.split)
    return model.labels, testing.foreign_labels(sizes, model.labels)


def run_report(run: Run) -> None:
    project, params = run.job.project, msgspec.convert(run.job.arguments, ReportParams)
    if run.job.report:  # An earlier attempt was killed while it stored its rows.
        report_rows.remove(run.job.report)
    subject, rival = _candidates(project, params)
    # Read now, so that the report is finished even if a model is deleted meanwhile.
    subject, rival = subject.with_training_texts(), rival and rival.with_training_texts()
    with snapshot() as moment:
        sources = corpora.corpora_in(moment, project, params.corpus_ids)
        labelled = _test_set(moment, sources, params, run)
        unlabelled = _unlabelled(moment, sources, subject, rival) if params.cross_validation else []
    rows, folds = labelled.without_picked(), None
    if params.cross_validation:
        every_fold = assign_folds(
            labelled.labels, labelled.fingerprints, labelled.sources, params.cross_validation
        )
        folds = every_fold[labelled.drawn]
    stage = Job.Stage.CALIBRATING if params.cross_validation else Job.Stage.SCORING

    def evaluate(candidate: Candidate, start: float, end: float, beside: Performance | None) -> Performance:
        """Only the subject's rows are explained, and not its rival's."""
        common: dict[str, Any] = {"explained": not beside, "on_progress": run.between(stage, start, end)}
        if params.cross_validation:
            return testing.evaluate_recipes(
                candidate.recipes, labelled, every_fold, unlabelled=unlabelled, **common
            )
        assert candidate.model
        return testing.evaluate_model(
            candidate.model, rows, trained_on=candidate.trained_on, beside=beside, **common
        )

    run.report(stage, _SCORING_FROM)
    halfway = (_SCORING_FROM + _SCORING_TO) / 2 if rival else _SCORING_TO
    own = evaluate(subject, _SCORING_FROM, halfway, None)
    other = evaluate(rival, halfway, _SCORING_TO, own) if rival else None
    run.report(Job.Stage.MEASURING, _SCORING_TO)
    found = findings_of(
        own,
        other,
        texts=rows.texts,
        sources=rows.sources,
        folds=folds,
        left_out=rows.left_out,
        cells=rows.cells,
        picked_left_out=sum(labelled.picked),
    )
    report = Report(
        project=project,
        author=run.job.author,
        subject=subject.name.to_json(),
        rival=rival.name.to_json() if rival else None,
        corpus_names=[corpus.name for corpus in sources],
        params=run.job.arguments,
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


def _test_set(moment: Snapshot, sources: list[Corpus], params: ReportParams, run: Run) -> TestSet:
    fields = "label", "title", "text", "source", "corpus_id", "id", "cells", "was_picked"
    counter = partial(run.counter, Job.Stage.READING, end=_SCORING_FROM)
    found = corpora.labelled_rows(moment, sources, params.split, counter, *fields)
    rows = TestSet(
        (LabelledRow(label, titled(title, text), *rest) for label, title, text, *rest in found),
        params.mapping,
    )
    if not rows.texts:
        raise InputError(ReportMessage.NO_LABELLED_ROWS)
    if all(rows.picked):
        raise InputError(ReportMessage.ALL_PICKED)
    return rows


def _unlabelled(moment: Snapshot, sources: list[Corpus], *tested: Candidate | None) -> list[Example]:
    """Return the unlabelled rows that training would learn from, if a tested recipe reads any."""
    if any(each and reads_unlabelled(each.recipes) for each in tested):
        _, unlabelled = split_examples(corpora.unlabelled_examples(moment, sources))
        return unlabelled
    return []


def _commit(report: Report, stored: TrainedModel | None, found: Findings) -> None:
    report.model = stored and report.project.trained_models.filter(pk=stored.pk).first()
    report.accuracy = found.evaluation.accuracy
    report.is_sound = found.is_sound
    report.save(update_fields=["model", "accuracy", "is_sound"])
    activity.record(report.project, report.author, ActivityMessage.TESTED_MODEL, corpus=report)


def _corpora(project: Project, params: ReportParams) -> list[Corpus]:
    corpora.require_corpora(project, params.corpus_ids)
    return list(project.corpora.filter(pk__in=params.corpus_ids))


def _candidates(project: Project, params: ReportParams) -> tuple[Candidate, Candidate | None]:
    find = candidates.recipe if params.cross_validation else candidates.trained
    if params.list_id is None:
        return find(project, params.subject), find(project, params.rival) if params.rival else None
    if not (word_list := project.word_lists.filter(pk=params.list_id).first()):
        raise GoneError
    return candidates.with_and_without(find(project, params.subject), word_list)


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
    if params.cross_validation:
        filled |= {
            name: value for name, value in msgspec.to_builtins(params.cross_validation).items() if value
        }
    page = reverse("cross_validate" if params.cross_validation else "reports", args=[job.project_id])
    return f"{page}?{urlencode(filled)}"


def _remove_abandoned() -> None:
    for report in Report.with_hidden.filter(accuracy=None).exclude(jobs__status__in=Job.ACTIVE):
        report_rows.remove(report)


REPORT_JOB = JobKind(
    "report",
    gettext_noop("Testing a model"),
    run_report,
    attrgetter("report"),
    form_address=_form_address,
    clean_up=_remove_abandoned,
)
