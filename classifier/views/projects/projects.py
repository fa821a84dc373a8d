from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Sum
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from classifier.forms.fields import NameForm
from classifier.models import Composition, Project, Role, RowCount
from classifier.presenters.ways import WAYS
from classifier.requests import access
from classifier.requests.access import SignedInRequest
from classifier.responses.confirmations import Question, confirm
from classifier.responses.forms import errors_on_next_page, form_page, posted
from classifier.services.imports import samples
from classifier.services.projects import projects

_ENTRIES_PER_PAGE = 50
_RECENT_JOBS = 10
_RECENT_WORK = 3


@login_required
def index(request: SignedInRequest) -> HttpResponse:
    """List the user's projects. With ?to=label and the like, a project opens where that work starts."""
    way = WAYS.get(request.GET.get("to", ""))
    address = way.address if way else Project.get_absolute_url
    form = NameForm(posted(request))
    if form.is_valid():
        created = projects.create_project(user=request.user, **form.cleaned_data)
        return redirect(address(access.project(request, created.pk)))
    listed = [(project, address(project)) for project in access.projects(request)]
    return render(request, "projects/index.html", {"projects": listed, "way": way, "form": form})


@login_required
def page(request: SignedInRequest, pk: int) -> HttpResponse:
    project = access.project(request, pk)
    context = {
        "project": project,
        "corpora": project.corpora.annotate(size=Sum("row_counts__rows", default=0)).order_by("name", "pk"),
        "unfinished": project.imports.filter(is_committed=False).defer("preview"),
        "other_work": [
            *project.assignments.order_by("-pk")[:_RECENT_WORK],
            *project.batch_files.order_by("-pk").defer("preview", "outcome")[:_RECENT_WORK],
        ],
        "samples": samples.NAMES,
        "ways": [(way, way.address(project)) for way in WAYS.values()],
    }
    return render(request, "corpora/index.html", context)


@login_required
@require_POST
def load_sample(request: SignedInRequest, pk: int) -> HttpResponse:
    project = access.project(request, pk, Role.EDITOR)
    if request.POST.get("sample") not in samples.NAMES:
        raise Http404
    with errors_on_next_page(request):
        import_ = samples.load_sample(project, user=request.user, key=request.POST["sample"])
        messages.success(request, _("The sample is loaded. Its texts and labels are model-written."))
        return redirect("corpus", import_.corpus_id)
    return redirect(project)


@login_required
def activity(request: SignedInRequest, pk: int) -> HttpResponse:
    project = access.project(request, pk)
    paginator = Paginator(project.activities.select_related("author"), _ENTRIES_PER_PAGE)
    entries = paginator.get_page(request.GET.get("page"))
    jobs = project.jobs.select_related("author")[:_RECENT_JOBS]
    return render(request, "projects/activity.html", {"project": project, "page": entries, "jobs": jobs})


@login_required
def settings(request: SignedInRequest, pk: int) -> HttpResponse:
    project = access.project(request, pk, Role.OWNER)
    form = NameForm(posted(request), initial={"name": project.name})
    if form.is_valid():
        projects.rename_project(project, user=request.user, **form.cleaned_data)
        return redirect(project)
    back = project.get_absolute_url()
    delete_url = reverse("delete_project", args=[pk])
    return form_page(
        request, project, form, title=_("Settings"), button=_("Save"), back=back, delete_url=delete_url
    )


@login_required
def delete(request: SignedInRequest, pk: int) -> HttpResponse:
    project = access.project(request, pk, Role.OWNER)

    def question() -> Question:
        rows = RowCount.objects.filter(corpus__project=project).aggregate(all=Sum("rows", default=0))["all"]
        lost = [
            (_("Corpora"), project.corpora.count()),
            (_("Rows"), rows),
            (_("Word lists"), project.word_lists.count()),
            (_("Models"), project.trained_models.count()),
            (_("Of those, published"), project.trained_models.filter(published=True).count()),
            (_("Reports"), project.reports.count()),
            (_("Compositions"), Composition.objects.filter(assignment__project=project).count()),
        ]
        title = _("Delete the project “%(name)s”?") % {"name": project}
        note = _("Every member loses it, with its activity list.")
        last_change = project.activities.values_list("pk", flat=True).first()
        return Question(title, _("Delete"), project.get_absolute_url(), lost, notes=[note], state=last_change)

    def act() -> HttpResponse:
        projects.delete_project(project)
        return redirect("projects")

    return confirm(request, project, question, act)
