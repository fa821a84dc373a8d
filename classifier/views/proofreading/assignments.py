"""A class's compositions in a project."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Count
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from classifier.common.errors import InputError
from classifier.forms.proofreading import (
    AssignmentSettingsForm,
    ClassFilesForm,
    EverywhereForm,
    NewAssignmentForm,
    edits_in,
)
from classifier.models import Assignment, Note, Role, WordList
from classifier.presenters.proofreading.class_table import ClassTable
from classifier.requests import access, table_order
from classifier.requests.access import SignedInRequest
from classifier.responses.confirmations import Question, confirm
from classifier.responses.forms import errors_in, errors_on_next_page, posted
from classifier.responses.hand_back import assignment_download
from classifier.responses.job_pages import latest_job
from classifier.responses.refusals import refusal
from classifier.services.proofreading import assignments, edits, everywhere


@login_required
def index(request: SignedInRequest, pk: int) -> HttpResponse:
    project = access.project(request, pk, Role.EDITOR if request.method == "POST" else Role.VIEWER)
    form = NewAssignmentForm(posted(request), request.FILES or None)
    if form.is_valid():
        assignment = Assignment(project=project, author=request.user, name=form.cleaned_data["name"])
        assignments.hand_in(assignment, user=request.user, sources=form.sources(), options=form.options())
        return redirect(assignment)
    listed = project.assignments.select_related("author").annotate(size=Count("compositions")).order_by("-pk")
    return render(
        request, "assignments/index.html", {"project": project, "form": form, "assignments": listed}
    )


@login_required
def page(request: SignedInRequest, pk: int) -> HttpResponse:
    assignment = access.load(
        request, Assignment, pk, Role.EDITOR if request.method == "POST" else Role.VIEWER
    )
    form = ClassFilesForm(posted(request), request.FILES or None)
    if form.is_valid():
        with errors_in(form):
            assignments.hand_in(assignment, user=request.user, sources=form.sources(), options=form.options())
            return redirect(assignment)
    job = latest_job(assignment)
    project = assignment.project
    table = ClassTable(assignments.marked(assignment), request.GET.get("sort", ""))
    table_order.remember(request, assignment, table_order.TableOrder(table.sort, table.keys))
    context = {
        "project": project,
        "assignment": assignment,
        "job": job,
        "form": form,
        "settings_form": AssignmentSettingsForm(initial=vars(assignment)),
        "log": {"remarks": assignment.notices},
        "table": table,
        "rules": everywhere.rules_for(assignment),
        "allowed_lists": project.word_lists.filter(kind=WordList.Kind.ALLOWED),
        "can_note": project.can_edit,
    }
    return render(request, "assignments/page.html", context)


@login_required
@require_POST
def settings(request: SignedInRequest, pk: int) -> HttpResponse:
    """Save the name and strictness, or do what the button beside a word says."""
    assignment = access.load(request, Assignment, pk, Role.EDITOR)
    form = AssignmentSettingsForm(request.POST)
    word_form = EverywhereForm(request.POST)
    words = word_form.cleaned_data if word_form.is_valid() else {}
    with errors_on_next_page(request):
        if words.get("allow"):
            everywhere.allow(assignment.project, user=request.user, word=words["allow"])
        elif words.get("disallow"):
            everywhere.disallow(assignment.project, user=request.user, word=words["disallow"])
        elif words.get("remove_rule"):
            everywhere.remove_rule(assignment.project, word=words["remove_rule"])
        elif form.is_valid():
            assignments.update(assignment, user=request.user, **form.cleaned_data)
        else:
            messages.error(request, _("Give the compositions a name."))
    return redirect(assignment)


@login_required
def download(request: SignedInRequest, pk: int, format_name: str) -> HttpResponseBase:
    assignment = access.load(request, Assignment, pk)
    only = request.GET.get("composition", "")
    key = int(only) if only.isdecimal() and len(only) < 18 else None
    try:
        unsaved_edits = edits_in(request.POST)  # what was typed just before the button was pressed
        if unsaved_edits and key is not None:
            access.project(request, assignment.project_id, Role.EDITOR)
            edits.save(access.composition(assignment, key), user=request.user, edits=unsaved_edits)
    except InputError as error:
        return refusal(request, 400, error.message.render(_))
    return assignment_download(request, assignment, format_name, only=key)


@login_required
def delete(request: SignedInRequest, pk: int) -> HttpResponse:
    assignment = access.load(request, Assignment, pk, Role.EDITOR)

    def question() -> Question:
        assignment.refresh_from_db(fields=["name"])
        remarks = Note.objects.filter(composition__assignment=assignment).exclude(remark="")
        lost = [(_("Compositions"), assignment.compositions.count()), (_("Remarks"), remarks.count())]
        title = _("Delete “%(name)s”?") % {"name": assignment}
        return Question(title, _("Delete"), assignment.get_absolute_url(), lost)

    def act() -> HttpResponse:
        assignments.delete_assignment(assignment, user=request.user)
        return redirect("assignments", assignment.project_id)

    return confirm(request, assignment.project, question, act)
