"""Starting a review, listing its rows, and deleting it."""

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import OuterRef, Subquery
from django.db.models.functions import Left
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from classifier.forms.reviews import UnlabelledForm, WrongLabelsForm
from classifier.models import Corpus, Decision, Review, Role, Row
from classifier.requests import access
from classifier.requests.access import SignedInRequest
from classifier.responses.confirmations import Question, confirm
from classifier.responses.forms import posted
from classifier.services.corpora.row_counts import Summary
from classifier.services.reviews import review_queue, reviews

_PAGE_ITEMS = 50
_EXCERPT_CHARACTERS = 100


@login_required
def create(request: SignedInRequest, pk: int) -> HttpResponse:
    corpus = access.load(request, Corpus, pk, Role.EDITOR)
    summary, is_labelling = Summary(corpus), request.POST.get("kind") == Review.Kind.UNLABELLED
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
        "classes": sum(bool(each.label) for each in summary.labels),
        "unlabelled": summary.matching(label=""),
        "most": reviews.MAX_ITEMS,
    }
    return render(request, "reviews/new.html", context)


@login_required
def listing(request: SignedInRequest, pk: int) -> HttpResponse:
    review = access.load(request, Review, pk)
    excerpt = Row.objects.filter(pk=OuterRef("row_id")).values_list(Left("text", _EXCERPT_CHARACTERS + 1))
    items = review.items.annotate(excerpt=Subquery(excerpt), is_current=review_queue.is_current())
    context = {
        "project": review.project,
        "review": review,
        "page": Paginator(items.select_related("editor"), _PAGE_ITEMS).get_page(request.GET.get("page")),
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
            [(_("Decisions"), review.items.exclude(decision__in=["", Decision.SKIPPED]).count())],
            notes=[_("The corpus stays as the decisions left it, but they can no longer be undone.")],
            state=sorted(review.entries.values()),
        )

    def act() -> HttpResponse:
        reviews.delete_review(review, user=request.user)
        return redirect(review.corpus)

    return confirm(request, review.project, question, act)
