from datetime import timedelta

import pytest

from classifier.common.errors import InputError
from classifier.common.messages import Message
from classifier.models import Decision
from classifier.models.corpora import Edit
from classifier.services.cards import dealing
from classifier.services.corpora import row_counts, rows
from classifier.services.imports import undoing
from classifier.services.reviews.review_deck import ReviewDeck
from tests.reviews import NOISY, decide, review_of, undo
from tests.teams import relabel, rows_of


@pytest.fixture
def review(team):
    return review_of(team, team.corpus(NOISY))


def progress_of(review):
    return ReviewDeck(review).progress(review.author)


def take_next(review, *, user):
    return dealing.take_next(ReviewDeck(review), user=user)


def row_at(review, rank):
    return review.corpus.rows.filter(pk=review.cards.get(rank=rank).row_id)


def has_right_counts(corpus):
    return row_counts.stored(corpus) == row_counts.count(corpus.rows)


def test_undoing_every_decision_gives_back_the_same_rows_and_counts(team, review):
    corpus, user = review.corpus, team.owner
    row_at(review, 1).update(title="题", source="书")
    before = list(corpus.rows.order_by("pk").values())
    decide(review, 1, user=user, decision=Decision.DELETED)
    decide(review, 3, user=user, decision=Decision.LABELLED, label="cliff")
    decide(review, 2, user=user, decision=Decision.KEPT)
    assert rows_of(corpus)[:2] == [NOISY[1], ("cliff", NOISY[2][1])]
    assert has_right_counts(corpus)
    for rank in (2, 3, 1):
        undo(review, rank, user=user)
    before[2]["version"] += 2
    before[2]["edits"] = Edit.LABEL  # A row that has once been edited is spared by an import's undo.
    assert list(corpus.rows.order_by("pk").values()) == before
    assert has_right_counts(corpus)
    assert progress_of(review).left == 3


@pytest.mark.parametrize("decision", Decision)
def test_a_row_that_changed_meanwhile_is_left_alone_and_leaves_the_queue(team, review, decision):
    relabel(row_at(review, 1), "theirs", user=team.users["editor"])
    rows.delete(review.corpus, row_at(review, 2), user=team.users["editor"])
    for rank in (1, 2):
        with pytest.raises(InputError, match="meanwhile"):
            decide(review, rank, user=team.owner, decision=decision, label="mine")
    assert row_at(review, 1).get().label_name == "theirs"
    assert (take_next(review, user=team.owner).rank, progress_of(review).elsewhere) == (3, 2)


def test_an_undo_spares_a_later_edit_and_the_next_undo_goes_further_back(team, review):
    decide(review, 1, user=team.owner, decision=Decision.DELETED)
    decide(review, 2, user=team.owner, decision=Decision.LABELLED, label="town")
    relabel(row_at(review, 2), "theirs", user=team.users["editor"])
    with pytest.raises(InputError, match="since your decision"):
        undo(review, 2, user=team.owner)
    undo(review, 1, user=team.owner)
    assert rows_of(review.corpus)[:2] == [NOISY[0], ("theirs", NOISY[1][1])]


def test_a_deleted_row_comes_back_after_its_import_was_undone(team, review):
    decide(review, 1, user=team.owner, decision=Decision.DELETED)
    undoing.undo(review.corpus.imports.get(), user=team.owner)
    undo(review, 1, user=team.owner)
    assert rows_of(review.corpus) == NOISY[:1]
    assert has_right_counts(review.corpus)


def test_two_editors_get_different_rows_and_undo_only_their_own(team, review):
    one, other = team.owner, team.users["editor"]
    assert [take_next(review, user=user).rank for user in (one, other, one)] == [1, 2, 1]
    decide(review, 1, user=one, decision=Decision.KEPT)
    assert take_next(review, user=one).rank == 3
    with pytest.raises(InputError, match="meanwhile"):
        decide(review, 1, user=other, decision=Decision.DELETED)
    with pytest.raises(InputError, match="your last decision"):
        undo(review, 1, user=other)
    assert row_at(review, 1).exists()


def test_a_row_is_not_held_for_an_editor_who_has_left(team, review, monkeypatch):
    take_next(review, user=team.owner)
    monkeypatch.setattr(dealing, "HOLD", timedelta(seconds=-1))
    assert take_next(review, user=team.users["editor"]).rank == 1


def test_choosing_the_row_s_own_label_keeps_it_in_every_open_review(team, review):
    other = review_of(team, review.corpus)
    decide(review, 1, user=team.owner, decision=Decision.LABELLED, label="hill")
    assert (progress_of(review).kept, row_at(review, 1).get().version, progress_of(other).elsewhere) == (
        1,
        1,
        1,
    )


def test_a_label_past_the_class_limit_changes_nothing(team, review, limit):
    limit(classes=3)
    with pytest.raises(InputError, match="more than 3"):
        decide(review, 1, user=team.owner, decision=Decision.LABELLED, label="fourth")
    assert (row_at(review, 1).get().label_name, progress_of(review).left) == ("hill", 3)


def test_each_editor_has_one_entry_in_the_activity_list(team, review):
    news = team.project.activities.filter(pk__gt=team.project.activities.first().pk)
    decide(review, 1, user=team.owner, decision=Decision.KEPT)
    decide(review, 2, user=team.users["editor"], decision=Decision.KEPT)
    decide(review, 3, user=team.owner, decision=Decision.DELETED)
    assert [(str(each.author), str(Message.from_json(each.message))) for each in news.all()] == [
        ("owner", "reviewed rows of “Texts”: kept 1, labelled 0, deleted 1"),
        ("editor", "reviewed rows of “Texts”: kept 1, labelled 0, deleted 0"),
    ]
    undo(review, 2, user=team.users["editor"])
    assert news.count() == 1
