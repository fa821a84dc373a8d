from typing import Any

import msgspec
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from classifier.common.errors import UnreadableModelError
from classifier.engine.evaluation.significance import sound_accuracy
from classifier.engine.explanation.keywords import unmatched_patterns
from classifier.engine.training.presets import AUTO_TITLES, PRESETS
from classifier.forms.training.trained_models import TrainForm, UploadModelForm
from classifier.models import Project, Role, TrainedModel
from classifier.presenters.recipes import described, ignored
from classifier.requests import access
from classifier.requests.access import SignedInRequest
from classifier.responses.confirmations import Question, confirm
from classifier.responses.downloads import file_name, stored_attachment
from classifier.responses.forms import errors_in, errors_on_next_page, form_page, posted
from classifier.responses.refusals import refusal
from classifier.services.trained_models import trained_models
from classifier.services.training import training
from classifier.services.training.training import TrainingParams


@login_required
def index(request: SignedInRequest, pk: int) -> HttpResponse:
    project = access.project(request, pk)
    context = {
        "project": project,
        "models": project.trained_models.select_related("author"),
        "jobs": training.TRAINING_JOB.active(project.jobs.all()),
    }
    return render(request, "models/index.html", context)


@login_required
def train(request: SignedInRequest, pk: int) -> HttpResponse:
    project = access.project(request, pk, Role.EDITOR)
    form = TrainForm(posted(request), project=project, initial=_initial_choices(request, project))
    if form.is_valid():
        with errors_in(form):
            return redirect(
                training.start_training(project, user=request.user, params=form.training_params())
            )
    return render(request, "models/train.html", {"project": project, "form": form})


def _initial_choices(request: SignedInRequest, project: Project) -> dict[str, Any]:
    """Return the choices of the job that the address names, or else suggest its corpus or the only one."""
    job_id = request.GET.get("job", "")
    if trained_models.is_id(job_id):
        job = project.jobs.filter(pk=job_id, kind=training.TRAINING_JOB.name).first()
        if job:
            return TrainForm.filled_from(msgspec.convert(job.arguments, TrainingParams))
    corpora = list(project.corpora.all())
    if len(corpora) > 1:
        corpora = [corpus for corpus in corpora if str(corpus.pk) == request.GET.get("corpus")]
    return {"name": corpora[0].name if corpora else "", "corpora": corpora}


@login_required
def page(request: SignedInRequest, pk: int) -> HttpResponse:
    stored = access.load(request, TrainedModel, pk)
    try:
        model = trained_models.load(stored)
    except UnreadableModelError as error:
        return _unreadable_page(request, stored, error)
    context = {
        "project": stored.project,
        "stored": stored,
        "model": model,
        "has_enough_held_out": sound_accuracy(model) is not None,
        "preset": _(PRESETS[stored.preset].description) if stored.preset else "",
        "recipe": described(model.recipe, model),
        "ignored": ignored(model.recipe, stored.params["changes"] if stored.params else {}),
        "unmatched": unmatched_patterns(model),
        "leaderboard": [
            (_(AUTO_TITLES[entry.name]) if entry.name in AUTO_TITLES else entry.name, entry)
            for entry in model.leaderboard
        ],
        "features": len(model.counts.vocabulary),
        "classes": list(zip(model.labels, model.counts.documents.tolist(), strict=True)),
        "largest": model.counts.documents.max(),
        "previous": trained_models.previous_version(stored),
        "reports": stored.reports.select_related("author").defer("findings", "recipes"),
    }
    return render(request, "models/page.html", context)


def _unreadable_page(
    request: SignedInRequest, stored: TrainedModel, error: UnreadableModelError
) -> HttpResponse:
    context = {"project": stored.project, "stored": stored, "problem": error.message.render(_)}
    return render(request, "models/unreadable.html", context)


@login_required
def upload(request: SignedInRequest, pk: int) -> HttpResponse:
    project = access.project(request, pk, Role.EDITOR)
    form = UploadModelForm(posted(request), request.FILES or None)
    if form.is_valid():
        with errors_in(form):
            return redirect(trained_models.upload_model(project, user=request.user, **form.contents()))
    back = reverse("models", args=[project.pk])
    return form_page(request, project, form, title=_("Upload a model"), button=_("Upload"), back=back)


@login_required
def download(request: SignedInRequest, pk: int) -> FileResponse:
    stored = access.load(request, TrainedModel, pk)
    return stored_attachment(file_name(str(stored), "wenbai"), stored.file)


@login_required
@require_POST
def publish(request: SignedInRequest, pk: int) -> HttpResponse:
    stored = access.load(request, TrainedModel, pk, Role.OWNER)
    trained_models.publish(stored, user=request.user, published=request.POST.get("published") == "yes")
    return redirect(stored)


@login_required
@require_POST
def retrain(request: SignedInRequest, pk: int) -> HttpResponse:
    stored = access.load(request, TrainedModel, pk, Role.EDITOR)
    with errors_on_next_page(request):
        job = training.retrain(stored, user=request.user)
        names = [word_list["name"] for word_list in job.arguments["deleted_lists"]]
        if names:
            note = _("These word lists have been deleted, so the model's own copies are used: %(names)s.")
            messages.info(request, note % {"names": ", ".join(names)})
        return redirect(job)
    return redirect(stored)


@login_required
def delete(request: SignedInRequest, pk: int) -> HttpResponse:
    stored = access.load(request, TrainedModel, pk, Role.EDITOR)
    if stored.published and not stored.project.can_manage:
        return refusal(request, 403, _("This model is published, so only an owner can delete it."))

    def question() -> Question:
        stored.refresh_from_db(fields=["published"])
        public = _("It is published. Visitors' links to it, and programs that use it, will stop working.")
        title = _("Delete the model “%(name)s”?") % {"name": stored}
        notes = [public] if stored.published else []
        notes.append(_("Its reports stay."))
        return Question(
            title, _("Delete"), stored.get_absolute_url(), notes=notes, state=stored.published or None
        )

    def act() -> HttpResponse:
        trained_models.delete_model(stored, user=request.user)
        return redirect("models", stored.project_id)

    return confirm(request, stored.project, question, act)
