"""Handles what a card's keys send, in the same way for every deck."""

from collections.abc import Iterable
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.http import urlencode
from django.utils.translation import gettext as _

from classifier.common.errors import InputError
from classifier.common.messages import LabellingMessage
from classifier.forms.cards import AnswerForm, CardForm, LabelSetForm, UndoForm
from classifier.models import Answer, Decision, Label
from classifier.requests.access import SignedInRequest
from classifier.responses.forms import errors_on_next_page, is_usable, typed_label
from classifier.services.cards import dealing
from classifier.services.cards.deck import CorpusDeck, Deck
from classifier.services.corpora import corpora, label_sets
from classifier.services.corpora.near_labels import lists_labels
from classifier.services.labelling import classes
from classifier.services.labelling.deck import LabellingDeck

# What the next page's address keeps of a card that comes back, as fields of PlaceForm.
Kept = dict[str, Any]
_OF_ONE_CARD = "rank", "typed", "ticked", "ticked_row"


def act_on_card(request: SignedInRequest, deck: Deck) -> HttpResponse:
    """Answer, skip or undo, and lead to the next card."""
    if "reopen" in request.POST:
        with errors_on_next_page(request):
            dealing.reopen_skipped(deck, user=request.user)
    elif "undo" in request.POST:
        _undo(request, deck)
    elif not _answer(request, deck):
        return _next_page(request, _typed(request))
    return _next_page(request, {})


def act_on_labelling_card(request: SignedInRequest, deck: LabellingDeck) -> HttpResponse:
    """Do the same in the queue or its disagreements, whose cards may take several labels."""
    if not deck.corpus.is_multi_label or "reopen" in request.POST:
        return act_on_card(request, deck)
    if "undo" not in request.POST:
        return _next_page(request, _answer_with_label_set(request, deck))
    undone = _undo(request, deck)
    if undone and undone.label:  # One tick may be all that was wrong.
        parts = label_sets.parts_of(undone.label)
        return _next_page(request, _ticks(undone.card.row_id, (part.pk for part in parts)))
    return _next_page(request, {})


def _next_page(request: SignedInRequest, kept: Kept) -> HttpResponse:
    place = {name: values for name, values in request.GET.lists() if name not in _OF_ONE_CARD}
    query = urlencode(place | kept, doseq=True)
    return redirect(f"{request.path}?{query}" if query else request.path)


def _typed(request: SignedInRequest) -> Kept:
    """Keep a typed label in its box, for sending again."""
    typed = request.POST.get("typed")
    return {"typed": typed[:200]} if typed else {}


def _ticks(row_id: int, label_ids: Iterable[int]) -> Kept:
    return {"ticked_row": row_id, "ticked": list(label_ids)}


def _undo(request: SignedInRequest, deck: Deck) -> Answer | None:
    form = UndoForm(request.POST)
    if is_usable(request, form):
        with errors_on_next_page(request):
            return dealing.undo(deck, user=request.user, answer_id=form.cleaned_data["undo"])
    return None


def _new_answer(request: SignedInRequest, deck: Deck, form: CardForm) -> Answer | None:
    """Return an answer that has no label yet, or None if the form cannot be used."""
    if not is_usable(request, form):
        return None
    if form.cleaned_data["decision"] not in (*deck.decisions, Decision.SKIPPED):
        messages.error(request, _("The request could not be read."))
        return None
    return Answer(user=request.user, decision=form.cleaned_data["decision"])


def _answer(request: SignedInRequest, deck: Deck) -> bool:
    """Return whether the answer was stored."""
    form = AnswerForm(request.POST)
    answer = _new_answer(request, deck, form)
    if not answer:
        return False
    sent = form.cleaned_data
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
        (answer.label,) = deck.offered_labels([sent["label_id"] or 0])


def _answer_with_label_set(request: SignedInRequest, deck: LabellingDeck) -> Kept:
    """Store the ticks as the answer, or else add the typed label to them and stay with the card."""
    form = LabelSetForm(request.POST)
    answer = _new_answer(request, deck, form)
    if not answer:
        return {}
    sent = form.cleaned_data
    if sent["add"] and not sent["typed"]:
        messages.error(request, _("Type the new label first."))
        return _ticks(sent["row_id"], sent["ticked"])
    with errors_on_next_page(request), transaction.atomic():
        if sent["add"]:
            added = _add_typed_label(request, deck, sent["typed"])
            return _ticks(sent["row_id"], [*sent["ticked"], added.pk])
        if not answer.is_skip:
            answer.label = _ticked_set(deck, sent)
        dealing.give(deck, answer, row_id=sent["row_id"], version=sent["version"] or 0)
        return {}
    return _ticks(sent["row_id"], sent["ticked"]) | _typed(request)


def _ticked_set(deck: LabellingDeck, sent: dict[str, Any]) -> Label:
    if sent["typed"]:
        raise InputError(LabellingMessage.TYPED_BUT_NOT_ADDED, typed=sent["typed"])
    if sent["ticked"] and sent["none_of_these"]:
        raise InputError(LabellingMessage.NONE_AND_SOME_TICKED)
    # Otherwise a second press of Enter would say of the next row that it has none of the labels.
    if not sent["ticked"] and not sent["none_of_these"]:
        raise InputError(LabellingMessage.NOTHING_TICKED)
    return label_sets.interned(deck.corpus, deck.offered_labels(sent["ticked"]))


def _add_typed_label(request: SignedInRequest, deck: LabellingDeck, typed: str) -> Label:
    deck.lock()
    offered = deck.classes()
    if lists_labels(typed, [label.name for label in offered]):
        raise InputError(LabellingMessage.ONE_AT_A_TIME)
    label = typed_label(request, deck.corpus, typed)
    assert label
    classes.add_classes(deck.labelling, label)
    if label not in offered and deck.corpus.rows.exclude(corpora.UNLABELLED).exists():
        text = _(
            "“%(label)s” is a new label. The rows that are labelled already count as not having it, until "
            "you add it to them on the corpus's page."
        )
        messages.info(request, text % {"label": label})
    return label
