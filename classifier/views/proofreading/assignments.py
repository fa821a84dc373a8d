"""A class's compositions in a project."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Count
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from classifier.forms.proofreading import AllowForm, AssignmentSettingsForm, ClassFilesForm, NewAssignmentForm
from classifier.models import Assignment, Note, Role, WordList
from classifier.presenters.proofreading.class_table import ClassTable
from classifier.requests import access
from classifier.requests.access import SignedInRequest
from classifier.responses.confirmations import Question, confirm
from classifier.responses.forms import errors_in, errors_on_next_page, posted
from classifier.responses.hand_back import assignment_download
from classifier.responses.job_pages import latest_job
from classifier.services.proofreading import assignments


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
    context = {
        "project": project,
        "assignment": assignment,
        "job": job,
        "form": form,
        "settings_form": AssignmentSettingsForm(initial=vars(assignment)),
        "log": {"remarks": assignment.notices},
        "table": ClassTable(assignments.marked(assignment), request.GET.get("sort", "")),
        "allowed_lists": project.word_lists.filter(kind=WordList.Kind.ALLOWED),
        "can_note": project.can_edit,
    }
    return render(request, "assignments/page.html", context)


@login_required
@require_POST
def settings(request: SignedInRequest, pk: int) -> HttpResponse:
    """Save the name and strictness, or allow the word whose "Allow" button was pressed."""
    assignment = access.load(request, Assignment, pk, Role.EDITOR)
    form = AssignmentSettingsForm(request.POST)
    allow_form = AllowForm(request.POST)
    with errors_on_next_page(request):
        if allow_form.is_valid():
            assignments.allow(assignment.project, user=request.user, word=allow_form.cleaned_data["allow"])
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
