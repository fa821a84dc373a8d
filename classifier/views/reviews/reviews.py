"""Starting a review, working through it, listing its rows, and deleting it."""

from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef, Subquery
from django.db.models.functions import Left
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from classifier.forms.cards import PlaceForm
from classifier.forms.reviews import UnlabelledForm, WrongLabelsForm
from classifier.models import Card, Corpus, Review, Role, Row
from classifier.presenters.cards import row_face, standing
from classifier.requests import access
from classifier.requests.access import SignedInRequest
from classifier.responses.cards import act_on_card
from classifier.responses.confirmations import Question, confirm
from classifier.responses.forms import errors_on_next_page, posted
from classifier.services.cards import dealing
from classifier.services.corpora.row_counts import RowTotals
from classifier.services.reviews import reviews
from classifier.services.reviews.review_deck import ReviewDeck
from classifier.services.training import training

_OFFERED_MODELS = 3
_PAGE_CARDS = 50
_EXCERPT_CHARACTERS = 100


@login_required
def create(request: SignedInRequest, pk: int) -> HttpResponse:
    corpus = access.load(request, Corpus, pk, Role.EDITOR)
    with errors_on_next_page(request):
        reviews.require_reviewable(corpus)
        return _new_review_page(request, corpus)
    return redirect(corpus)


def _new_review_page(request: SignedInRequest, corpus: Corpus) -> HttpResponse:
    totals = RowTotals(corpus)
    is_labelling = request.POST.get("kind") == Review.Kind.UNLABELLED
    wrong = WrongLabelsForm(None if is_labelling else posted(request))
    unlabelled = UnlabelledForm(
        request.POST if is_labelling else None, corpus=corpus, built_in=access.built_in_names()
    )
    form = unlabelled if is_labelling else wrong
    if form.is_valid():
        return redirect(reviews.start_review(corpus, user=request.user, params=form.params(corpus)))
    context = {
        "project": corpus.project,
        "corpus": corpus,
        "wrong_form": wrong,
        "unlabelled_form": unlabelled,
        "classes": len(totals.names),
        "unlabelled": totals.matching(label=""),
        "most": reviews.MAX_CARDS,
    }
    return render(request, "reviews/new.html", context)


@login_required
@never_cache
def page(request: SignedInRequest, pk: int) -> HttpResponse:
    review = access.load(request, Review, pk, Role.EDITOR if request.method == "POST" else Role.VIEWER)
    deck = ReviewDeck(review)
    if request.method == "POST":
        return act_on_card(request, deck)
    place = PlaceForm(request.GET)
    card = _card_for(request, deck, place.wanted("rank"))
    context: dict[str, Any] = {
        "project": review.project,
        "review": review,
        "card": card,
        "standing": standing(deck, request.user, card),
        "typed": place.wanted("typed"),
        "progress": deck.progress(request.user),
        "models": training.latest_models_of(review.corpus)[:_OFFERED_MODELS],
    }
    if card:
        row = review.corpus.rows.filter(pk=card.row_id, version=card.row_version or 0).first()
        if not row:  # It changed in this very moment.
            return redirect(review)
        context["row"] = row
        context["face"] = row_face(row, deck.classes(), suggested=card, reserved_keys="ADK")
        context["is_new_label"] = not review.corpus.row_counts.filter(label=card.suggestion).exists()
    return render(request, "reviews/page.html", context)


def _card_for(request: SignedInRequest, deck: ReviewDeck, rank: int | None) -> Card | None:
    """Return the user's next card, or the first open one from a rank on. A viewer holds none."""
    asked_for = deck.open_cards().filter(rank__gte=rank).first() if rank else None
    if not deck.review.project.can_edit:
        return asked_for or deck.open_cards().first()
    return dealing.take_next(deck, user=request.user, row_id=asked_for.row_id if asked_for else None)


@login_required
def listing(request: SignedInRequest, pk: int) -> HttpResponse:
    review = access.load(request, Review, pk)
    deck = ReviewDeck(review)
    excerpt = Row.objects.filter(pk=OuterRef("row_id")).values_list(Left("text", _EXCERPT_CHARACTERS + 1))
    cards = deck.cards.annotate(
        excerpt=Subquery(excerpt), is_open=Exists(deck.open_cards().filter(pk=OuterRef("pk")))
    )
    cards = cards.prefetch_related("label", "suggestion", "answers__user", "answers__label")
    context = {
        "project": review.project,
        "review": review,
        "page": Paginator(cards, _PAGE_CARDS).get_page(request.GET.get("page")),
        "longest": _EXCERPT_CHARACTERS,
    }
    return render(request, "reviews/rows.html", context)


@login_required
def delete(request: SignedInRequest, pk: int) -> HttpResponse:
    review = access.load(request, Review, pk, Role.EDITOR)

    def question() -> Question:
        review.refresh_from_db(fields=["entries"])
        return Question(
            _("Delete this review?"),
            _("Delete"),
            review.get_absolute_url(),
            [(_("Decisions"), review.cards.filter(answer_count__gt=0).count())],
            notes=[_("The corpus stays as the decisions left it, but they can no longer be undone.")],
            state=sorted(review.entries.values()),
        )

    def act() -> HttpResponse:
        reviews.delete_review(review, user=request.user)
        return redirect(review.corpus)

    return confirm(request, review.project, question, act)
