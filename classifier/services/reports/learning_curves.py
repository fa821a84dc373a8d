"""Adds to a report, on request, how its recipe does with fewer rows."""

from functools import partial
from operator import attrgetter

import msgspec
from django.contrib.auth.models import User

from classifier.common.errors import GoneError, InputError
from classifier.common.messages import ModelMessage, ReportMessage, gettext_noop
from classifier.engine.evaluation.folds import FoldConfig
from classifier.engine.evaluation.learning_curve import LearningCurve, learning_curve
from classifier.engine.examples import Example, without_picked
from classifier.engine.scoring.recipe import Recipe
from classifier.engine.training.costs import cross_validation_cost
from classifier.models import Job, Report, Split
from classifier.services.corpora import corpora
from classifier.services.db.snapshots import snapshot
from classifier.services.jobs import jobs
from classifier.services.jobs.kind import JobKind
from classifier.services.jobs.runner import Run
from classifier.services.reports import reports

_PAGE_ROWS = 2_000


def is_possible(report: Report) -> bool:
    """Return whether there are rows to train on: a cross-validation's, or those of the model's corpora."""
    if report.is_multi_label:
        return False
    return bool(reports.params_of(report).cross_validation or (report.model and report.model.params))


def active_job(report: Report) -> Job | None:
    return LEARNING_CURVE_JOB.active(report.jobs.all()).first()


def start_learning_curve(report: Report, *, user: User) -> Job:
    if report.is_multi_label:
        raise InputError(ReportMessage.SINGLE_LABEL_ONLY)
    if not is_possible(report):
        raise InputError(ModelMessage.NOT_TRAINED_HERE)
    if job := active_job(report):
        return job
    size = corpora.size_of(report.project.corpora.values_list("pk", flat=True))
    recipes = _recipes(report).values()
    cost = size * cross_validation_cost(recipes, len(report.findings["labels"]), FoldConfig().folds)
    return jobs.submit(
        report.project, user=user, kind=LEARNING_CURVE_JOB, title=str(report), cost=cost, report=report
    )


def run_learning_curve(run: Run) -> None:
    report = run.job.report
    if not (report and is_possible(report)):
        raise GoneError
    is_cross_validation = reports.params_of(report).cross_validation is not None
    examples = _tested_rows(report) if is_cross_validation else _training_rows(report, run)
    curve = learning_curve(examples, _recipes(report), on_progress=partial(run.report, Job.Stage.COUNTING))
    with run.finishing():
        Report.objects.filter(pk=report.pk).update(learning_curve=msgspec.to_builtins(curve))


def _recipes(report: Report) -> dict[str, Recipe]:
    return msgspec.convert(report.recipes, dict[str, Recipe])


def _tested_rows(report: Report) -> list[Example]:
    labels = report.findings["labels"]
    rows = report.rows.values_list("truth", "text")
    return [(labels[truth], text) for truth, text in rows.iterator(_PAGE_ROWS)]


def _training_rows(report: Report, run: Run) -> list[Example]:
    assert report.model
    assert report.model.params
    counter = partial(run.counter, Job.Stage.READING, end=0)
    with snapshot() as database:
        sources = corpora.corpora_in(database, report.project, report.model.params["corpus_ids"])
        examples = corpora.labelled_examples(database, sources, Split.TRAIN, counter)
        return without_picked(examples, corpora.picked_texts(database, sources))


def curve_of(report: Report) -> LearningCurve | None:
    return msgspec.convert(report.learning_curve, LearningCurve | None)


LEARNING_CURVE_JOB = JobKind(
    "learning-curve",
    gettext_noop("Drawing a learning curve"),
    run_learning_curve,
    result=attrgetter("report"),
)
