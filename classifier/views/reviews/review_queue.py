"""A review's card, and what its keys do."""

from typing import Any

from django.contrib.auth.decorators import login_required
from django.forms import Form
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from classifier.engine.text.positions import titled
from classifier.forms.reviews import DecisionForm, RankForm
from classifier.models import Review, ReviewItem, Role
from classifier.models.corpora import LABEL_LENGTH
from classifier.presenters.highlights import highlighted
from classifier.presenters.tones import tone
from classifier.requests import access
from classifier.requests.access import SignedInRequest
from classifier.responses.forms import errors_on_next_page, is_usable, question_label
from classifier.services.corpora.row_counts import Summary
from classifier.services.reviews import review_decisions, review_queue
from classifier.services.training import training

_OFFERED_MODELS = 3


@login_required
@never_cache
def page(request: SignedInRequest, pk: int) -> HttpResponse:
    review, place = access.load(request, Review, pk), RankForm(request.GET)
    start = place.cleaned_data["rank"] if place.is_valid() else 0
    if review.project.can_edit:
        item = review_queue.take_next(review, user=request.user, start=start)
    else:
        item = review_queue.first_open(review, start)
    context = {
        "project": review.project,
        "review": review,
        "progress": review_queue.progress_of(review),
        "models": training.latest_models_of(review.corpus)[:_OFFERED_MODELS],
        "last": review_queue.last_decision(review, request.user),
    }
    if item:
        row = review.corpus.rows.filter(pk=item.row_id, version=item.version).first()
        if not row:  # It changed in this very moment.
            return redirect(review)
        context |= {"item": item, "row": row, **_card(review, item, titled(row.title, row.text))}
    return render(request, "reviews/page.html", context)


def _card(review: Review, item: ReviewItem, text: str) -> dict[str, Any]:
    tones = {label: tone(place) for place, label in enumerate(review.keyed_labels)}
    ahead, behind = tones.get(item.suggestion, 0), tones.get(item.rival, 1)
    behind = tone(ahead + 1) if behind == ahead else behind
    labels = Summary(review.corpus).labels
    return {
        "segments": highlighted(text, item.clues, ahead, behind),
        "ahead_tone": ahead,
        "behind_tone": behind,
        "labels": labels,
        "longest_label": LABEL_LENGTH,
        "is_new_label": all(each.label != item.suggestion for each in labels),
    }


@login_required
@require_POST
def decide(request: SignedInRequest, pk: int) -> HttpResponse:
    review, form = access.load(request, Review, pk, Role.EDITOR), DecisionForm(request.POST)
    if is_usable(request, form):
        with errors_on_next_page(request):
            known = [*review.keyed_labels, *Summary(review.corpus).names]
            question_label(request, form.cleaned_data["label"], known)
            review_decisions.decide(review, user=request.user, **form.cleaned_data)
            return redirect(review)
    return _back_to(review, form)


@login_required
@require_POST
def undo(request: SignedInRequest, pk: int) -> HttpResponse:
    review, form = access.load(request, Review, pk, Role.EDITOR), RankForm(request.POST)
    if is_usable(request, form):
        with errors_on_next_page(request):
            review_decisions.undo(review, user=request.user, **form.cleaned_data)
    return _back_to(review, form)


@login_required
@require_POST
def reopen(request: SignedInRequest, pk: int) -> HttpResponse:
    review = access.load(request, Review, pk, Role.EDITOR)
    with errors_on_next_page(request):
        review_decisions.reopen_skipped(review)
    return redirect(review)


def _back_to(review: Review, form: Form) -> HttpResponse:
    """The form's own row if it is still open, or else the next."""
    rank = form.cleaned_data.get("rank")
    if rank and review_queue.open_items(review).filter(rank=rank).exists():
        return redirect(f"{review.get_absolute_url()}?rank={rank}")
    return redirect(review)
