"""Starting, listing, showing and deleting reports."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from msgspec import structs

from classifier.common.messages import Message, ReportMessage
from classifier.forms.reports.mapping import chosen_mapping, mapping_fields
from classifier.forms.reports.reports import (
    CrossValidationForm,
    ListPreviewForm,
    ModelTestForm,
    ThresholdForm,
)
from classifier.models import Project, Report, Role, WordList
from classifier.presenters.reports.report_page import page_of
from classifier.requests import access
from classifier.requests.access import SignedInRequest
from classifier.responses.confirmations import Question, ask, is_confirmed
from classifier.responses.forms import errors_in, errors_on_next_page, form_page, posted
from classifier.responses.refusals import refusal
from classifier.services.reports import learning_curves, reports
from classifier.services.trained_models import trained_models


@login_required
def index(request: SignedInRequest, pk: int) -> HttpResponse:
    project = access.project(request, pk, Role.EDITOR if request.method == "POST" else Role.VIEWER)
    form = ModelTestForm(posted(request), project=project, initial=request.GET.dict())
    context: dict[str, Any] = {
        "project": project,
        "form": form,
        "reports": project.reports.select_related("author").defer("findings", "recipes"),
        "jobs": reports.REPORT_JOB.active(project.jobs.all()),
    }
    if form.is_valid():
        with errors_in(form):
            params = form.report_params()
            classes, foreign = reports.foreign_labels(project, params)
            mapping = {
                label: target for label, target in chosen_mapping(form, classes).items() if label in foreign
            }
            context["mapping_fields"] = mapping_fields(form, classes, foreign)
            if mapping.keys() == foreign.keys():
                return _start(request, project, structs.replace(params, mapping=mapping))
    return render(request, "reports/index.html", context)


@login_required
def cross_validate(request: SignedInRequest, pk: int) -> HttpResponse:
    project = access.project(request, pk, Role.EDITOR)
    form = CrossValidationForm(posted(request), project=project, initial=request.GET.dict())
    if form.is_valid():
        with errors_in(form):
            return _start(request, project, form.report_params())
    return render(request, "reports/cross_validate.html", {"project": project, "form": form})


@login_required
def preview_list(request: SignedInRequest, pk: int) -> HttpResponse:
    word_list = access.load(request, WordList, pk, Role.EDITOR)
    form = ListPreviewForm(posted(request), project=word_list.project, initial=request.GET.dict())
    if form.is_valid():
        with errors_in(form):
            return _start(request, word_list.project, form.report_params(word_list.pk))
    return form_page(
        request,
        word_list.project,
        form,
        title=_("What would “%(name)s” do to accuracy?") % {"name": word_list},
        hint=_(
            "The recipe is cross-validated on the training rows, with the list and without. No model changes."
        ),
        button=_("Find out"),
        back=word_list.get_absolute_url(),
    )


def _start(request: SignedInRequest, project: Project, params: reports.ReportParams) -> HttpResponse:
    return redirect(reports.start_report(project, user=request.user, params=params))


@login_required
def page(request: SignedInRequest, pk: int) -> HttpResponse:
    report = access.load(request, Report, pk)
    shown = page_of(report)
    context = shown.context() | {
        "curve_job": learning_curves.active_job(report),
        "breakdowns": shown.breakdowns(request.GET.get("by"))[:1],
    }
    return render(request, "reports/page.html", context)


@login_required
@require_POST
def learning_curve(request: SignedInRequest, pk: int) -> HttpResponse:
    report = access.load(request, Report, pk, Role.EDITOR)
    with errors_on_next_page(request):
        return redirect(learning_curves.start_learning_curve(report, user=request.user))
    return redirect(report)


@login_required
@require_POST
def set_threshold(request: SignedInRequest, pk: int) -> HttpResponse:
    report = access.load(request, Report, pk, Role.EDITOR)
    form = ThresholdForm(request.POST)
    if report.is_multi_label:
        return refusal(request, 400, Message(ReportMessage.SINGLE_LABEL_ONLY).render(_))
    if not report.model:
        messages.error(request, _("This report has no model of the project's to change."))
        return redirect(report)
    if not form.is_valid():
        return refusal(request, 400, _("The request could not be read."))
    new_version = trained_models.with_threshold(report.model, user=request.user, **form.cleaned_data)
    note = _("“%(name)s” has the weights of “%(old)s” and the new threshold. Earlier versions keep theirs.")
    messages.success(request, note % {"name": new_version, "old": report.model})
    return redirect(new_version)


@login_required
def delete(request: SignedInRequest, pk: int) -> HttpResponse:
    report = access.load(request, Report, pk, Role.EDITOR)
    title = _("Delete this report on “%(name)s”?") % {"name": report}
    note = _("The corpus and the model stay.")
    question = Question(title, _("Delete"), report.get_absolute_url(), notes=[note])
    if not is_confirmed(request, question):  # A report never changes, so this needs no lock.
        return ask(request, report.project, question)
    reports.delete_report(report, user=request.user)
    return redirect("reports", report.project_id)
