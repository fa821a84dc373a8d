"""A report's lists of rows, and one row with its evidence."""

from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import render

from classifier.engine.multi_label.model import MultiLabelModel
from classifier.engine.scoring.model import Model
from classifier.forms.reports.report_rows import BaseRowsForm, MultiLabelRowsForm, ReportRowsForm
from classifier.models import Report, ReportRow
from classifier.presenters.classify.evidence import Evidence
from classifier.presenters.classify.label_sets import LabelEvidence
from classifier.presenters.reports.multi_label_page import MultiLabelReportPage
from classifier.presenters.reports.report_page import ReportPage
from classifier.presenters.row_pages import row_page
from classifier.requests import access
from classifier.requests.access import SignedInRequest
from classifier.responses.model_choice import model_if_usable
from classifier.services.reports.report_params import ReportParams


@login_required
def index(request: SignedInRequest, pk: int) -> HttpResponse:
    report = access.load(request, Report, pk)
    listing = _multi_label_listing if report.is_multi_label else _single_label_listing
    context = {"project": report.project, "report": report} | listing(request, report)
    return render(request, "reports/rows.html", context)


def _single_label_listing(request: SignedInRequest, report: Report) -> dict[str, Any]:
    shown = ReportPage(report)
    context = _found(request, ReportRowsForm(request.GET, report=report, findings=shown.findings))
    return context | {"cases": shown.cases(context["page"].rows), "cases_template": shown.cases_template}


def _multi_label_listing(request: SignedInRequest, report: Report) -> dict[str, Any]:
    shown = MultiLabelReportPage(report)
    form = MultiLabelRowsForm(request.GET, report=report, findings=shown.findings)
    context = _found(request, form)
    label = form.cleaned_data.get("label")
    cases = shown.cases(context["page"].rows, label=label)
    return context | {"cases": cases, "cases_template": shown.cases_template}


def _found(request: SignedInRequest, form: BaseRowsForm) -> dict[str, Any]:
    return {"form": form, "matching": form.rows().count(), "page": row_page(form.rows(), request.GET)}


@login_required
def page(request: SignedInRequest, pk: int, row_pk: int) -> HttpResponse:
    report = access.load(request, Report, pk)
    row = access.report_row(report, row_pk)
    corpus = report.project.corpora.filter(pk=row.corpus_id).first()
    context = {
        "project": report.project,
        "report": report,
        "row": row,
        "is_in_corpus": corpus and corpus.rows.filter(pk=row.row_id).exists(),
    }
    if report.is_multi_label:
        return render(
            request, "reports/multi_label/row.html", context | _multi_label_row(request, report, row)
        )
    return render(request, "reports/row.html", context | _single_label_row(request, report, row))


def _model_keys(params: ReportParams) -> Sequence[str]:
    """Return the keys of the subject and of any rival. A fold's model is not kept, so a recipe has none."""
    return [] if params.cross_validation else [key for key in (params.subject, params.rival) if key]


def _single_label_row(request: SignedInRequest, report: Report, row: ReportRow) -> dict[str, Any]:
    shown = ReportPage(report)
    models = [model_if_usable(request, key) for key in _model_keys(shown.params)]
    return {
        "cases": shown.cases([row], longest_gap=settings.LIMITS.text_characters),
        "cases_template": shown.cases_template,
        "explained": [
            (chosen, Evidence(chosen.model, row.text, prior=None, rule=chosen.model.recipe.rule))
            for chosen in models
            if chosen and isinstance(chosen.model, Model)
        ],
    }


def _multi_label_row(request: SignedInRequest, report: Report, row: ReportRow) -> dict[str, Any]:
    """Return the row with one label's evidence: the label that is asked for, or else the first at issue."""
    shown = MultiLabelReportPage(report)
    findings = shown.findings
    form = MultiLabelRowsForm(request.GET, report=report, findings=findings)
    place = form.cleaned_data["label"] if form.is_valid() else None
    (case,) = shown.cases([row], label=place, longest_gap=settings.LIMITS.text_characters)
    at_issue = [*(mistake.label for mistake in case.mistakes), *case.truth, *(case.rival_given or ())]
    label = next(iter(at_issue or findings.labels), "") if place is None else findings.labels[place]

    explained = []
    class_names = findings.class_names, findings.comparison.class_names if findings.comparison else []
    for key, names in zip(_model_keys(shown.params), class_names, strict=False):
        chosen = model_if_usable(request, key)
        if chosen and isinstance(chosen.model, MultiLabelModel):
            # The label may have been renamed since the training, or merged from several.
            own_labels = [own for own, name in zip(chosen.model.labels, names, strict=True) if name == label]
            explained += [(chosen, own, LabelEvidence(chosen.model, row.text, own)) for own in own_labels]
    return {
        "cases": [case],
        "cases_template": shown.cases_template,
        "labels": findings.labels if _model_keys(shown.params) else [],
        "label": label,
        "explained": explained,
    }
