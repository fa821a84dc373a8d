"""Tests a model on a project's corpus, and keeps the findings."""

from functools import partial
from typing import Any

import msgspec
from django.conf import settings
from django.contrib.auth.models import User

from classifier.engine.evaluation import Evaluation
from classifier.errors import InputError, gettext_noop
from classifier.models import Corpus, Job, Report
from classifier.services import activity, built_in, corpora, jobs, trained_models
from classifier.services.evaluating import Findings, Listing, evaluate
from classifier.services.running import Run

_GONE = gettext_noop("The corpus or the model that this job needs has been deleted. Start a new one.")


class Order(msgspec.Struct, frozen=True):
    model_key: str
    corpus_id: int
    split: str  # empty for both
    mapping: dict[str, str]


def start_report(corpus: Corpus, *, user: User, order: Order) -> Job:
    return jobs.submit(corpus.project, user=user, kind=Job.Kind.REPORT, title=corpus.name, arguments=order)


def run_report(run: Run) -> None:
    project, order = run.job.project, msgspec.convert(run.job.arguments, Order)
    report = Report(project=project, author=run.job.author, split=order.split)
    if order.model_key in built_in.PATHS:
        report.built_in = order.model_key
    else:
        report.model = project.trained_models.filter(pk=order.model_key).first()
    source = project.corpora.filter(pk=order.corpus_id)
    if not (corpus := source.first()) or not (report.built_in or report.model):
        raise InputError(_GONE)
    model = trained_models.load(report.model) if report.model else built_in.load(report.built_in)
    examples = corpora.labelled_examples([corpus], order.split, partial(run.counter, Job.Stage.SCORING))
    findings = evaluate(model, examples, mapping=order.mapping, limits=settings.LIMITS)
    if findings.unmapped:
        raise InputError(
            gettext_noop(
                "The corpus now has labels that the model does not know: %(labels)s. Start a new report."
            ),
            labels=", ".join(findings.unmapped[:20]),
        )
    report.corpus_name, report.accuracy, report.findings = (
        corpus.name,
        findings.evaluation.accuracy,
        _to_json(findings),
    )
    with run.finishing():
        if not source.exists():
            raise InputError(_GONE)
        report.save()
        Job.objects.filter(pk=run.job.pk).update(report=report)
        activity.record(project, report.author, gettext_noop("tested a model on “%(corpus)s”"), corpus=corpus)


def _to_json(findings: Findings) -> dict[str, Any]:
    stored = {"cells": findings.evaluation.cells(), "wrong": findings.wrong, "undecided": findings.undecided}
    return msgspec.to_builtins({**stored, "left_out": findings.left_out})


def findings_of(report: Report) -> Findings:
    stored = report.findings
    wrong, undecided = (msgspec.convert(stored[name], Listing) for name in ("wrong", "undecided"))
    return Findings(Evaluation(stored["cells"]), wrong, undecided, left_out=stored["left_out"])
