"""A team's own taggers and word counts."""

from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from classifier.engine.evaluation.metrics import Evaluation
from classifier.forms.fields import upload_source
from classifier.forms.lab.texts import TaggerForm, WordCountsForm
from classifier.models import Corpus, LabModel, Role
from classifier.presenters.reports.confusion import Confusion
from classifier.requests import access
from classifier.requests.access import SignedInRequest
from classifier.responses.confirmations import Question, ask, is_confirmed
from classifier.responses.forms import posted
from classifier.responses.job_pages import latest_job
from classifier.services.lab import lab_models

_PAGES = {LabModel.Kind.TAGGER.value: "lab_tagging", LabModel.Kind.WORD_COUNTS.value: "lab_spelling"}


@login_required
def train_tagger(request: SignedInRequest) -> HttpResponse:
    projects = access.projects(request, Role.EDITOR)
    form = TaggerForm(posted(request), request.FILES or None, projects=projects)
    if form.is_valid():
        given = form.cleaned_data
        lab_model = lab_models.begin_tagger(
            given["project"],
            user=request.user,
            name=given["name"],
            train=upload_source(given["train"]),
            test=upload_source(given["test"]) if given["test"] else None,
            encoding=given["encoding"],
        )
        return redirect(lab_model)
    return render(
        request, "lab/new.html", {"form": form if projects else None, "title": _("Train your own tagger")}
    )


@login_required
def count_words(request: SignedInRequest) -> HttpResponse:
    corpora = access.every(request, Corpus, Role.EDITOR)
    form = WordCountsForm(posted(request), corpora=corpora)
    if form.is_valid():
        return redirect(lab_models.begin_word_counts(form.cleaned_data["corpus"], user=request.user))
    return render(
        request, "lab/new.html", {"form": form if corpora else None, "title": _("Count a corpus's words")}
    )


@login_required
def page(request: SignedInRequest, pk: int) -> HttpResponse:
    lab_model = access.load(request, LabModel, pk)
    context: dict[str, Any] = {
        "made": lab_model,
        "project": lab_model.project,
        "job": latest_job(lab_model),
        "tool": _PAGES[lab_model.kind],
    }
    scores = (lab_model.figures or {}).get("scores")
    if scores and scores["words"]:
        evaluation = Evaluation((truth, given, True, words) for truth, given, words in scores["confusion"])
        labels = [figures.label for figures in evaluation.classes]
        context |= {"scores": scores, "confusion": Confusion(evaluation, labels), "labels": labels}
    return render(request, "lab/model.html", context)


@login_required
def delete(request: SignedInRequest, pk: int) -> HttpResponse:
    lab_model = access.load(request, LabModel, pk, Role.EDITOR)
    question = Question(
        _("Delete “%(name)s” from the lab?") % {"name": lab_model}, _("Delete"), lab_model.get_absolute_url()
    )
    if not is_confirmed(request, question):
        return ask(request, lab_model.project, question)
    lab_models.delete(lab_model, user=request.user)
    return redirect(_PAGES[lab_model.kind])
