from classifier.common.messages import Message
from classifier.models import Decision, Review, Split
from classifier.services.corpora import rows
from classifier.services.reviews import reviews
from classifier.services.reviews.review_deck import ReviewDeck
from classifier.tasks import run_job
from tests.reviews import NOISY, WRONG, decide, queued_texts, ran, review_job, review_of, undo
from tests.samples import CLASSICAL, VERNACULAR
from tests.teams import relabel
from tests.workers import finished

TEXTS = [text for _, text in WRONG]
UNLABELLED = Review.Kind.UNLABELLED


def test_a_worker_queues_the_wrong_labels_once(worker, team):
    job = finished(review_job(team, team.corpus(NOISY)))
    run_job(job.pk)
    assert queued_texts(Review.objects.get()) == TEXTS
    assert [card.suggestion.name for card in job.review.cards.all()] == ["sea", "town", "hill"]


def test_test_rows_are_checked_only_on_request(team):
    corpus = team.corpus(NOISY)
    rows.move(corpus, corpus.rows.filter(text=TEXTS[0]), user=team.owner, split=Split.TEST)
    assert queued_texts(review_of(team, corpus)) == TEXTS[1:]
    assert queued_texts(review_of(team, corpus, with_test_rows=True)) == TEXTS


def test_a_confirmed_label_stays_out_of_later_reviews_until_its_row_changes(team):
    corpus = team.corpus(NOISY)
    first = review_of(team, corpus)
    decide(first, 1, user=team.owner, decision=Decision.KEPT)
    decide(first, 2, user=team.owner, decision=Decision.LABELLED, label="hill")
    decide(first, 3, user=team.owner, decision=Decision.KEPT)
    undo(first, 3, user=team.owner)
    reviews.delete_review(first, user=team.owner)
    assert queued_texts(review_of(team, corpus)) == TEXTS[2:]
    relabel(corpus.rows.filter(text=TEXTS[0]), "town", user=team.owner)
    assert queued_texts(review_of(team, corpus)) == [TEXTS[0], TEXTS[2]]


def test_a_full_queue_says_how_many_rows_it_left_out(team, monkeypatch):
    monkeypatch.setattr(reviews, "MAX_CARDS", 2)
    review = review_of(team, team.corpus(NOISY))
    assert queued_texts(review) == TEXTS[:2]
    assert "the first 2 of 3 rows" in team.client().get(review.get_absolute_url()).text


def test_unlabelled_rows_come_least_sure_first_with_the_corpus_s_own_label_names(team):
    corpus = team.corpus([("", CLASSICAL), ("", "北京"), ("", "……"), ("", VERNACULAR), ("白話", "好的")])
    review = review_of(team, corpus, UNLABELLED)
    suggestions = dict(
        zip(queued_texts(review), (str(card.suggestion or "") for card in review.cards.all()), strict=True)
    )
    assert list(suggestions)[:2] == ["……", "北京"]
    assert [suggestions[text] for text in ("……", CLASSICAL, VERNACULAR)] == ["", "文言", "白話"]
    assert [(label.key, label.name) for label in ReviewDeck(review).classes()] == [
        ("1", "文言"),
        ("2", "白話"),
    ]
    decide(review, 1, user=team.owner, decision=Decision.KEPT)
    assert "……" not in queued_texts(review_of(team, corpus, UNLABELLED))


def test_a_job_names_what_it_lacks(team):
    corpus = team.corpus(WRONG)
    errors = [
        ran(job).error for job in (review_job(team, corpus), review_job(team, corpus, UNLABELLED, model="9"))
    ]
    orphan = review_job(team, corpus)
    corpus.delete()
    errors.append(ran(orphan).error)
    for error, cause in zip(
        errors, ("5 different texts", "has been deleted", "has been deleted"), strict=True
    ):
        assert cause in str(Message.from_json(error))
    assert not Review.objects.exists()
