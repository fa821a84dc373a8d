"""The card of the row to label, and what its keys do."""

from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from classifier.engine.evaluation.label_issues import LabelIssue
from classifier.engine.text.positions import titled
from classifier.forms.labelling import AnswerForm, PlaceForm, UndoForm
from classifier.models import Corpus, Labelling, Role, Row
from classifier.models.corpora import LABEL_LENGTH
from classifier.presenters.highlights import highlighted
from classifier.presenters.labelling import accuracy_finding, advice, curve_chart, scope_notices
from classifier.presenters.tones import tone
from classifier.requests import access
from classifier.requests.access import SignedInRequest
from classifier.responses.forms import errors_on_next_page, is_usable, question_label
from classifier.services.labelling import answers, classes, learning, queue


@login_required
@never_cache
def page(request: SignedInRequest, pk: int) -> HttpResponse:
    corpus = access.load(request, Corpus, pk, Role.EDITOR)
    if not (labelling := classes.labelling_of(corpus)):
        return redirect("label_classes", pk)
    place = PlaceForm(request.GET)
    place.is_valid()
    query, row_id = place.cleaned_data.get("q", ""), place.cleaned_data.get("row") or 0
    turn = queue.take_next(labelling, user=request.user, query=query, row_id=row_id)
    learning.learn_if_due(labelling, user=request.user)
    mine = answers.answers_of(labelling).filter(user=request.user)
    context: dict[str, Any] = _shared(labelling) | {
        "turn": turn,
        "query": query,
        "typed": place.cleaned_data.get("typed", ""),
        "longest_label": LABEL_LENGTH,
        "last": answers.last_answer(labelling, request.user),
        "labelled": mine.exclude(label="").count(),
        "skipped": mine.filter(label="").count(),
    }
    if turn:
        issue = LabelIssue(*turn.suggestion) if turn.suggestion else None
        context |= _text(turn.row, issue, [each.label for each in context["classes"]])
    return render(request, "labelling/queue.html", context | _panel(labelling))


def _shared(labelling: Labelling) -> dict[str, Any]:
    return {
        "project": labelling.project,
        "corpus": labelling.corpus,
        "classes": classes.classes_of(labelling.corpus, labelling),
        "disputes": queue.disputes(labelling).count(),
    }


def _text(row: Row, issue: LabelIssue | None, labels: list[str]) -> dict[str, Any]:
    text = titled(row.title, row.text)
    if not issue or not {issue.suggestion, issue.runner_up} <= set(labels):
        return {"segments": highlighted(text, (), 0, 1, longest_gap=len(text))}
    ahead, behind = (tone(labels.index(each)) for each in (issue.suggestion, issue.runner_up))
    behind = tone(ahead + 1) if behind == ahead else behind
    segments = highlighted(text, issue.phrases, ahead, behind, longest_gap=len(text))
    return {"issue": issue, "segments": segments, "ahead_tone": ahead, "behind_tone": behind}


def _panel(labelling: Labelling) -> dict[str, Any]:
    job = learning.LEARNING_JOB.latest(labelling.jobs.all())
    labelling.refresh_from_db(fields=["figures"])
    figures = learning.figures_of(labelling)
    findings = accuracy_finding(figures), advice(figures), *scope_notices(figures)
    return {"job": job, "findings": findings, "chart": curve_chart(figures), "can_save": figures.labels}


@login_required
def panel(request: SignedInRequest, pk: int) -> HttpResponse:
    labelling = access.labelling(request, pk, Role.EDITOR)
    learning.learn_if_due(labelling, user=request.user)
    return render(request, "labelling/panel.html", {"corpus": labelling.corpus, **_panel(labelling)})


def _back(request: SignedInRequest, pk: int, **place: Any) -> HttpResponse:
    kept = {name: value for name, value in {"q": request.POST.get("q", "")[:200], **place}.items() if value}
    return redirect(f"{reverse('label_queue', args=[pk])}?{urlencode(kept)}".rstrip("?"))


@login_required
@require_POST
def answer(request: SignedInRequest, pk: int) -> HttpResponse:
    labelling, form = access.labelling(request, pk, Role.EDITOR), AnswerForm(request.POST)
    if not is_usable(request, form):
        return _back(request, pk)
    row_id, version, label, typed = (form.cleaned_data[name] for name in form.fields)
    with errors_on_next_page(request):
        question_label(
            request, typed, [each.label for each in classes.classes_of(labelling.corpus, labelling)]
        )
        answers.answer(
            labelling, user=request.user, row_id=row_id, version=version or 0, label=label or typed
        )
        return _back(request, pk)
    return _back(request, pk, row=row_id, typed=typed)


@login_required
@require_POST
def undo(request: SignedInRequest, pk: int) -> HttpResponse:
    labelling, form = access.labelling(request, pk, Role.EDITOR), UndoForm(request.POST)
    if is_usable(request, form):
        with errors_on_next_page(request):
            return _back(request, pk, row=answers.undo(labelling, user=request.user, **form.cleaned_data))
    return _back(request, pk)


@login_required
@require_POST
def reopen(request: SignedInRequest, pk: int) -> HttpResponse:
    answers.reopen_skipped(access.labelling(request, pk, Role.EDITOR), user=request.user)
    return _back(request, pk)


@login_required
@never_cache
def disputes(request: SignedInRequest, pk: int) -> HttpResponse:
    labelling = access.labelling(request, pk, Role.EDITOR)
    if request.method == "POST":
        if is_usable(request, form := AnswerForm(request.POST)) and form.cleaned_data["label"]:
            with errors_on_next_page(request):
                row_id, version, label, _ = (form.cleaned_data[name] for name in form.fields)
                answers.settle(labelling, user=request.user, row_id=row_id, version=version or 0, label=label)
        return redirect(request.path)
    context, item = _shared(labelling), queue.disputes(labelling).first()
    if item and (row := labelling.corpus.rows.filter(pk=item.row_id).first()):
        given = item.answers.exclude(label="").select_related("user")
        context |= {"row": row, "answers": given, **_text(row, None, [])}
    return render(request, "labelling/disputes.html", context)
