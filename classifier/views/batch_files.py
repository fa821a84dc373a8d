from pathlib import PurePosixPath

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from classifier.forms.batch_files import BatchUploadForm, choices_form
from classifier.forms.fields import upload_source
from classifier.forms.imports import TextOptionsForm
from classifier.models import BatchFile, Role
from classifier.requests import access
from classifier.requests.access import SignedInRequest
from classifier.responses.confirmations import Question, confirm
from classifier.responses.downloads import file_name, stored_attachment
from classifier.responses.forms import errors_in, errors_on_next_page, posted
from classifier.responses.job_pages import latest_job
from classifier.responses.model_choice import model_if_usable
from classifier.services.batch import batch_files


@login_required
def index(request: SignedInRequest, pk: int) -> HttpResponse:
    project = access.project(request, pk, Role.EDITOR if request.method == "POST" else Role.VIEWER)
    form = BatchUploadForm(
        posted(request), request.FILES or None, project=project, built_in=access.built_in_names()
    )
    if form.is_valid():
        source = upload_source(form.cleaned_data["file"])
        file = batch_files.begin(
            project, user=request.user, source=source, model_key=form.cleaned_data["model"]
        )
        return redirect(file)
    files = project.batch_files.select_related("author").defer("preview")
    return render(request, "files/index.html", {"project": project, "form": form, "files": files})


@login_required
def page(request: SignedInRequest, pk: int) -> HttpResponse:
    file = access.load(request, BatchFile, pk, Role.EDITOR if request.method == "POST" else Role.VIEWER)
    job = latest_job(file)
    chosen = model_if_usable(request, file.model_key)
    form = choices_form(posted(request), chosen.model if chosen else None, batch_files.last_choices(file))
    if form.is_valid():
        with errors_in(form):
            batch_files.start(file, user=request.user, params=form.params())
            return redirect(file)
    context = {
        "project": file.project,
        "file": file,
        "chosen": chosen,
        "job": job,
        "is_outdated": batch_files.is_outdated(file),
        "is_checked": file.cards.filter(answers__isnull=False).exists(),
        "form": form,
        "options_form": TextOptionsForm(None, upload=file),
    }
    return render(request, "files/page.html", context)


@login_required
@require_POST
def read_again(request: SignedInRequest, pk: int) -> HttpResponse:
    file = access.load(request, BatchFile, pk, Role.EDITOR)
    form = TextOptionsForm(request.POST, upload=file)
    if form.is_valid():
        with errors_on_next_page(request):
            batch_files.read_again(file, user=request.user, options=form.options())
    else:
        messages.error(request, form.refusal())
    return redirect(file)


@login_required
def download(request: SignedInRequest, pk: int) -> FileResponse:
    file = access.load(request, BatchFile, pk)
    if not file.outcome:
        raise Http404
    path = PurePosixPath(file.outcome["name"])
    name = file_name(f"{path.stem} {file.outcome['keep'] or 'wenbai'}", path.suffix[1:])
    return stored_attachment(name, file.result)


@login_required
def delete(request: SignedInRequest, pk: int) -> HttpResponse:
    file = access.load(request, BatchFile, pk, Role.EDITOR)

    def question() -> Question:
        file.refresh_from_db(fields=["result"])
        return Question(
            _("Delete “%(name)s” and its result?") % {"name": file},
            _("Delete"),
            file.get_absolute_url(),
            state=(file.result.name, file.jobs.count()),
        )

    def act() -> HttpResponse:
        batch_files.delete_file(file, user=request.user)
        return redirect("batch_files", file.project_id)

    return confirm(request, file.project, question, act)
