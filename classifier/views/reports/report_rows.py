"""A report's lists of rows, and one row with its evidence."""

from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import render

from classifier.forms.reports.reports import ReportRowsForm
from classifier.models import Report
from classifier.presenters.classify.evidence import Evidence
from classifier.presenters.reports.report_page import ReportPage
from classifier.presenters.row_pages import row_page
from classifier.requests import access
from classifier.requests.access import SignedInRequest
from classifier.responses.model_choice import model_if_usable


@login_required
def index(request: SignedInRequest, pk: int) -> HttpResponse:
    report = access.load(request, Report, pk)
    shown = ReportPage(report)
    form = ReportRowsForm(request.GET, report=report, findings=shown.findings)
    page = row_page(form.rows(), request.GET)
    context = {
        "project": report.project,
        "report": report,
        "form": form,
        "matching": form.rows().count(),
        "page": page,
        "cases": shown.cases(page.rows),
    }
    return render(request, "reports/rows.html", context)


@login_required
def page(request: SignedInRequest, pk: int, row_pk: int) -> HttpResponse:
    report = access.load(request, Report, pk)
    shown = ReportPage(report)
    row = access.report_row(report, row_pk)
    # A fold's model is not kept, so a cross-validation has only the phrases that were stored.
    keys = () if shown.params.cross_validation else (shown.params.subject, shown.params.rival)
    models = [model_if_usable(request, key) for key in keys if key]
    corpus = report.project.corpora.filter(pk=row.corpus_id).first()
    context = {
        "project": report.project,
        "report": report,
        "cases": shown.cases([row], longest_gap=settings.LIMITS.text_characters),
        "row": row,
        "is_in_corpus": corpus and corpus.rows.filter(pk=row.row_id).exists(),
        "explained": [
            (chosen, Evidence(chosen.model, row.text, prior=None, rule=chosen.model.recipe.rule))
            for chosen in models
            if chosen
        ],
    }
    return render(request, "reports/row.html", context)
