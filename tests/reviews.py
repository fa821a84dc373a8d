"""A corpus with three wrong labels, and reviews of it."""

from classifier.models import Answer, Review, Row
from classifier.services.cards import dealing
from classifier.services.reviews import reviews
from classifier.services.reviews.review_deck import ReviewDeck
from tests.labelling import give
from tests.samples import topics
from tests.workers import ran

# In the order of the queue: a longer text is more evidence.
WRONG = [("hill", "海浪船鱼盐潮海浪船鱼盐潮"), ("sea", "街楼车店桥灯"), ("town", "山石")]
NOISY = WRONG + topics(90, purity=1)


def review_job(team, corpus, kind=Review.Kind.WRONG, **choices):
    return reviews.start_review(
        corpus, user=team.owner, params=reviews.ReviewParams(corpus.pk, kind, **choices)
    )


def review_of(team, corpus, kind=Review.Kind.WRONG, **choices):
    return ran(review_job(team, corpus, kind, **choices)).review


def queued_texts(review):
    return [review.corpus.rows.get(pk=card.row_id).text for card in review.cards.all()]


def decide(review, rank, *, user, decision, label=""):
    card = review.cards.get(rank=rank)
    return give(
        ReviewDeck(review), user, Row(pk=card.row_id), label if decision == "labelled" else "", decision
    )


def undo(review, rank, *, user):
    answer = Answer.objects.get(card__review=review, card__rank=rank)
    dealing.undo(ReviewDeck(review), user=user, answer_id=answer.pk)
