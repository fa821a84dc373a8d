"""Handles what a card's keys send, in the same way for every deck."""

from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from classifier.forms.cards import AnswerForm, UndoForm
from classifier.models import Answer, Corpus, Decision
from classifier.requests.access import SignedInRequest
from classifier.responses.forms import errors_on_next_page, is_usable, typed_label
from classifier.services.cards import dealing
from classifier.services.cards.deck import Deck


def act_on_card(request: SignedInRequest, deck: Deck, corpus: Corpus | None) -> HttpResponse:
    """Answer, skip or undo, and lead to the next card. A deck of a file's rows has no corpus."""
    place = request.GET.copy()
    place.pop("rank", None)
    place.pop("typed", None)
    if "reopen" in request.POST:
        with errors_on_next_page(request):
            dealing.reopen_skipped(deck, user=request.user)
    elif "undo" in request.POST:
        _undo(request, deck)
    elif not _answer(request, deck, corpus) and request.POST.get("typed"):
        place["typed"] = request.POST["typed"][:200]  # The box keeps it, for sending again.
    return redirect(f"{request.path}?{place.urlencode()}" if place else request.path)


def _undo(request: SignedInRequest, deck: Deck) -> None:
    form = UndoForm(request.POST)
    if is_usable(request, form):
        with errors_on_next_page(request):
            dealing.undo(deck, user=request.user, answer_id=form.cleaned_data["undo"])


def _answer(request: SignedInRequest, deck: Deck, corpus: Corpus | None) -> bool:
    """Return whether the answer was stored."""
    form = AnswerForm(request.POST)
    if not is_usable(request, form):
        return False
    sent = form.cleaned_data
    answer = Answer(user=request.user, decision=sent["decision"])
    if answer.decision not in (*deck.decisions, Decision.SKIPPED):
        messages.error(request, _("The request could not be read."))
        return False
    if answer.decision == Decision.LABELLED and corpus and not (sent["label_id"] or sent["typed"]):
        messages.error(request, _("Type the new label first."))
        return False
    with errors_on_next_page(request), transaction.atomic():
        if answer.decision == Decision.LABELLED:
            _fill_in_label(request, answer, corpus, sent)
        dealing.give(deck, answer, row_id=sent["row_id"], version=sent["version"] or 0)
        return True
    return False


def _fill_in_label(
    request: SignedInRequest, answer: Answer, corpus: Corpus | None, sent: dict[str, Any]
) -> None:
    if not corpus:
        answer.class_name = sent["class_name"]
    elif sent["label_id"]:
        answer.label_id = sent["label_id"]
    else:
        answer.label = typed_label(request, corpus, sent["typed"])
