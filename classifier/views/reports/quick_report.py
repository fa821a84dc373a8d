"""A test report that anyone may run. Nothing is stored."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_http_methods

from classifier.common.limits import Limits
from classifier.engine.multi_label.model import MultiLabelModel
from classifier.engine.scoring.model import Model
from classifier.forms.reports.mapping import chosen_mapping, mapping_fields
from classifier.forms.reports.quick_report import QuickReportForm
from classifier.presenters.reports.multi_label_page import cases_by_label
from classifier.requests import access
from classifier.responses.forms import errors_in
from classifier.responses.model_choice import any_chosen_model, render_with_model
from classifier.services.imports.reading import ReadLog
from classifier.services.reports.multi_label.quick_reports import multi_label_quick_report
from classifier.services.reports.quick_reports import quick_report

# Model-written, with one row on which the registers hardly differ.
EXAMPLE = """\
文言\t客自远方来，余设酒以待之，相与论古今，不觉夜之将半。
文言\t山中无历日，惟见草木荣枯，乃知岁之易也。
文言\t又东三十里。
白话\t我们约好了星期六早上在图书馆门口见面。
白话\t这道菜看起来简单，做起来可一点儿也不容易。
白话\t全长三十里。
"""


@require_http_methods(["GET", "HEAD", "POST"])
def page(request: HttpRequest) -> HttpResponse:
    chosen = any_chosen_model(request)
    form = QuickReportForm(request.POST or None, request.FILES or None)
    context: dict[str, Any] = {"form": form}
    if {"文言", "白话"} <= set(chosen.model.labels):
        context["example"] = EXAMPLE
    if form.is_valid():
        with errors_in(form):
            if isinstance(chosen.model, MultiLabelModel):
                context |= _multi_label_report(form, chosen.model, access.limits(request))
            else:
                context |= _single_label_report(form, chosen.model, access.limits(request))
    return render_with_model(request, "quick_report", chosen, context, any_kind=True)


def _single_label_report(form: QuickReportForm, model: Model, limits: Limits) -> dict[str, Any]:
    log = ReadLog(classes=model.labels)
    records = log.test_examples(form.sources(), form.options(), limits)
    report = quick_report(model, records, mapping=chosen_mapping(form, model.labels), limits=limits)
    return {
        "quick_report": report,
        "left_out": report.left_out,
        "evaluation": report.evaluation,
        "labels": model.labels,
        "log": log,
        "mapping_fields": mapping_fields(form, model.labels, report.foreign_labels),
    }


def _multi_label_report(form: QuickReportForm, model: MultiLabelModel, limits: Limits) -> dict[str, Any]:
    log = ReadLog()
    records = log.test_label_sets(form.sources(), form.options(), limits)
    report = multi_label_quick_report(model, records, mapping={}, limits=limits)
    return {
        "multi_label_report": report,
        "evaluation": report.evaluation,
        "label_results": [(result, None) for result in report.evaluation.classes],
        "cases_by_label": cases_by_label(report),
        "log": log,
    }
