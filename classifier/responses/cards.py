"""Handles what a card's keys send, in the same way for every deck."""

from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from classifier.forms.cards import AnswerForm, UndoForm
from classifier.models import Answer, Decision
from classifier.requests.access import SignedInRequest
from classifier.responses.forms import errors_on_next_page, is_usable, typed_label
from classifier.services.cards import dealing
from classifier.services.cards.deck import CorpusDeck, Deck


def act_on_card(request: SignedInRequest, deck: Deck) -> HttpResponse:
    """Answer, skip or undo, and lead to the next card."""
    place = request.GET.copy()
    place.pop("rank", None)
    place.pop("typed", None)
    if "reopen" in request.POST:
        with errors_on_next_page(request):
            dealing.reopen_skipped(deck, user=request.user)
    elif "undo" in request.POST:
        _undo(request, deck)
    elif not _answer(request, deck) and request.POST.get("typed"):
        place["typed"] = request.POST["typed"][:200]  # The box keeps it, for sending again.
    return redirect(f"{request.path}?{place.urlencode()}" if place else request.path)


def _undo(request: SignedInRequest, deck: Deck) -> None:
    form = UndoForm(request.POST)
    if is_usable(request, form):
        with errors_on_next_page(request):
            dealing.undo(deck, user=request.user, answer_id=form.cleaned_data["undo"])


def _answer(request: SignedInRequest, deck: Deck) -> bool:
    """Return whether the answer was stored."""
    form = AnswerForm(request.POST)
    if not is_usable(request, form):
        return False
    sent = form.cleaned_data
    answer = Answer(user=request.user, decision=sent["decision"])
    if answer.decision not in (*deck.decisions, Decision.SKIPPED):
        messages.error(request, _("The request could not be read."))
        return False
    if answer.decision == Decision.LABELLED and not (sent["label_id"] or sent["class_name"] or sent["typed"]):
        messages.error(request, _("Type the new label first."))
        return False
    with errors_on_next_page(request), transaction.atomic():
        if answer.decision == Decision.LABELLED:
            _fill_in_label(request, answer, deck, sent)
        dealing.give(deck, answer, row_id=sent["row_id"], version=sent["version"] or 0)
        return True
    return False


def _fill_in_label(request: SignedInRequest, answer: Answer, deck: Deck, sent: dict[str, Any]) -> None:
    if not isinstance(deck, CorpusDeck):
        answer.class_name = sent["class_name"]
    elif sent["typed"]:
        answer.label = typed_label(request, deck.corpus, sent["typed"])
    else:
        answer.label = deck.offered_label(sent["label_id"] or 0)
