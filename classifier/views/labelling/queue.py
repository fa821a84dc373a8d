"""The labelling queue and its disagreements, one card at a time."""

from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from classifier.forms.cards import PlaceForm
from classifier.models import Card, Corpus, Labelling, Role, Row
from classifier.presenters.cards import CardFace, label_set_face, row_face, standing
from classifier.presenters.labelling import advice, curve_chart, scope_notices, score_finding
from classifier.requests import access
from classifier.requests.access import SignedInRequest
from classifier.responses.cards import act_on_labelling_card
from classifier.services.cards import dealing
from classifier.services.labelling import classes, learning
from classifier.services.labelling.deck import LabellingDeck
from classifier.services.labelling.disagreements import DisagreementDeck, opinions
from classifier.services.labelling.queue import QueueDeck, shows_suggestion


@login_required
@never_cache
def page(request: SignedInRequest, pk: int) -> HttpResponse:
    corpus = access.load(request, Corpus, pk, Role.EDITOR)
    labelling = classes.labelling_of(corpus)
    if not labelling:
        return redirect("label_classes", pk)
    place = PlaceForm(request.GET)
    deck = QueueDeck(labelling, query=place.wanted("q") or "")
    if request.method == "POST":
        return act_on_labelling_card(request, deck)
    card = dealing.take_next(deck, user=request.user)
    learning.learn_if_due(labelling, user=request.user)
    context: dict[str, Any] = {
        "project": corpus.project,
        "corpus": corpus,
        "card": card,
        "standing": standing(deck, request.user, card),
        "query": place.wanted("q"),
        "typed": place.wanted("typed"),
        "labelled": deck.labelled_by(request.user),
        "disagreements": DisagreementDeck(labelling).open_cards().count(),
    }
    if card:
        row = corpus.rows.filter(pk=card.row_id).first()
        if not row:  # It was deleted in this very moment.
            return redirect(request.get_full_path())
        context["suggested"] = card if shows_suggestion(card, row) else None
        context["face"] = _face(deck, row, place, context["suggested"])
    return render(request, "labelling/queue.html", context | _panel(labelling))


def _face(deck: LabellingDeck, row: Row, place: PlaceForm, suggested: Card | None = None) -> CardFace:
    if deck.corpus.is_multi_label:
        return label_set_face(row, deck.classes(), place.ticks_on(row.pk), suggested=suggested)
    return row_face(row, deck.classes(), suggested=suggested)


def _panel(labelling: Labelling) -> dict[str, Any]:
    job = learning.LEARNING_JOB.latest(labelling.jobs.all())
    labelling.refresh_from_db(fields=["figures"])
    figures = learning.figures_of(labelling)
    findings = [score_finding(figures), advice(figures), *scope_notices(figures)]
    return {
        "job": job,
        "findings": findings,
        "chart": curve_chart(figures),
        "can_save": bool(labelling.figures),
    }


@login_required
def panel(request: SignedInRequest, pk: int) -> HttpResponse:
    labelling = access.labelling(request, pk, Role.EDITOR)
    learning.learn_if_due(labelling, user=request.user)
    return render(request, "labelling/panel.html", {"corpus": labelling.corpus, **_panel(labelling)})


@login_required
@never_cache
def disagreements(request: SignedInRequest, pk: int) -> HttpResponse:
    labelling = access.labelling(request, pk, Role.EDITOR)
    corpus = labelling.corpus
    deck = DisagreementDeck(labelling)
    if request.method == "POST":
        return act_on_labelling_card(request, deck)
    place = PlaceForm(request.GET)
    card = dealing.take_next(deck, user=request.user)
    context: dict[str, Any] = {
        "project": corpus.project,
        "corpus": corpus,
        "standing": standing(deck, request.user, card),
        "typed": place.wanted("typed"),
        "disagreements": deck.open_cards().count(),
    }
    if card and (row := corpus.rows.filter(pk=card.row_id).first()):
        context["row"] = row
        context["opinions"] = opinions(labelling, row.pk).select_related("user", "label")
        context["face"] = _face(deck, row, place)
    return render(request, "labelling/disagreements.html", context)
