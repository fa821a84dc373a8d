from typing import Any

import msgspec
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import QuerySet
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from classifier.common.errors import UnreadableModelError
from classifier.engine.evaluation.significance import sound_accuracy
from classifier.engine.explanation.keywords import unmatched_patterns
from classifier.engine.explanation.seed_words import words_by_label
from classifier.engine.multi_label.model import MultiLabelModel
from classifier.engine.scoring.model import Model
from classifier.engine.training.presets import AUTO_TITLES, PRESETS
from classifier.forms.training.trained_models import TrainForm, UploadModelForm, train_form_for
from classifier.models import Corpus, Project, Role, TrainedModel
from classifier.presenters.recipes import described, described_multi_label, ignored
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
    initial = _initial_choices(request, project)
    form_class = train_form_for(_intended_corpora(request, project, initial))
    form = form_class(posted(request), project=project, initial=initial)
    if form.is_valid():
        with errors_in(form):
            return redirect(
                training.start_training(project, user=request.user, params=form.training_params())
            )
    other_kind = project.corpora.exclude(is_multi_label=form.is_multi_label).first()
    return render(request, "models/train.html", {"project": project, "form": form, "other_kind": other_kind})


def _intended_corpora(
    request: SignedInRequest, project: Project, initial: dict[str, Any]
) -> QuerySet[Corpus]:
    """Return the corpora that were ticked, or else those that are suggested, or else all."""
    ticked = [key for key in request.POST.getlist("corpora") if trained_models.is_id(key)]
    intended = project.corpora.filter(pk__in=ticked or initial["corpora"])
    return intended if intended.exists() else project.corpora.all()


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
    queues = project.labellings.filter(corpus__in=corpora).exclude(seed_words=None)
    return {
        "name": corpora[0].name if corpora else "",
        "corpora": [corpus.pk for corpus in corpora],
        "lists": list(queues.values_list("seed_words", flat=True)),
    }


@login_required
def page(request: SignedInRequest, pk: int) -> HttpResponse:
    stored = access.load(request, TrainedModel, pk)
    try:
        model = trained_models.load_any(stored)
    except UnreadableModelError as error:
        return _unreadable_page(request, stored, error)
    rows_by_label = trained_models.rows_by_label(model)
    context = {
        "project": stored.project,
        "stored": stored,
        "model": model,
        "ignored": ignored(model.recipe, stored.params["changes"] if stored.params else {}),
        "classes": list(rows_by_label.items()),
        "largest": max(rows_by_label.values()),
        "without_rows": [label for label, rows in rows_by_label.items() if not rows],
        "seed_words": words_by_label(model.recipe.features, model.labels).items(),
        "previous": trained_models.previous_version(stored),
        "reports": stored.reports.select_related("author").defer("findings", "recipes"),
    }
    if isinstance(model, MultiLabelModel):
        return render(request, "models/multi_label.html", context | _multi_label_facts(model))
    return render(request, "models/page.html", context | _single_label_facts(stored, model))


def _single_label_facts(stored: TrainedModel, model: Model) -> dict[str, Any]:
    return {
        "has_enough_held_out": sound_accuracy(model) is not None,
        "preset": _(PRESETS[stored.preset].description) if stored.preset else "",
        "recipe": described(model.recipe, model),
        "unmatched": unmatched_patterns(model.recipe.features, model.counts.vocabulary),
        "leaderboard": [
            (_(AUTO_TITLES[entry.name]) if entry.name in AUTO_TITLES else entry.name, entry)
            for entry in model.leaderboard
        ],
        "features": len(model.counts.vocabulary),
    }


def _multi_label_facts(model: MultiLabelModel) -> dict[str, Any]:
    return {
        "preset": _("Multi-label: one yes-or-no model for each label."),
        "recipe": described_multi_label(model.recipe),
        "unmatched": unmatched_patterns(model.recipe.features, model.vocabulary),
        "features": len(model.vocabulary),
    }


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
