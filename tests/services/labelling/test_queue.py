from collections import Counter

import pytest

from classifier.common.errors import ConflictError, InputError
from classifier.models import Job, Row, Split
from classifier.services.cards import dealing
from classifier.services.corpora import corpora, row_counts, rows
from classifier.services.corpora.near_labels import near_label
from classifier.services.labelling import learning, model_labels
from classifier.services.labelling.queue import QueueDeck, shows_suggestion
from tests.labelling import TRUTH, figures, give, label, labelling_of, take
from tests.teams import relabel, rows_of
from tests.workers import ran


def test_the_queue_learns_and_only_random_rows_measure_it(team):
    labelling = labelling_of(team)
    turns = label(labelling, team.owner, 100)
    assert Counter((turn.card.way, shows_suggestion(*turn)) for turn in turns) == {
        ("random", False): 60,
        ("least_sure", True): 40,
    }
    found = figures(labelling, team.owner)
    assert (found.labels, found.sample) == (100, 60)
    assert found.estimates[0].shares[0].low < 134 / 400 < found.estimates[0].shares[0].high
    assert [each.value for each in found.estimates] == ["", "北", "南"]
    assert (Job.objects.count(), team.project.trained_models.count()) == (1, 0)
    assert set(labelling.corpus.rows.exclude(label=None).values_list("labeller", flat=True)) == {"owner"}


def test_labels_that_were_not_drawn_are_no_random_sample(team):
    labelling = labelling_of(team)
    corpus = labelling.corpus
    for word, name in (("很好吃", "好评"), ("汤洒了，都凉了", "差评")):
        relabel(rows.matching(corpus, query=word), name, user=team.owner)
    found = figures(labelling, team.owner)
    assert found.labels > 40
    assert found.sample < 3
    assert (found.curve, found.estimates[0].shares) == ([], [])


def test_a_model_s_labels_are_marked_never_tested_and_can_be_removed(team):
    labelling, owner = labelling_of(team), team.owner
    corpus = labelling.corpus
    label(labelling, owner, 80)
    with pytest.raises(InputError, match="save the model"):
        model_labels.accept(labelling, user=owner, probability=0.9)
    saved = [ran(learning.save_model(labelling, user=owner)).model for _ in range(2)]
    assert saved[0] == saved[1] == team.project.trained_models.get()
    labelling.refresh_from_db()
    ran(model_labels.accept(labelling, user=owner, probability=0.9))
    marked = corpus.rows.filter(split=Split.MODEL)
    assert marked.count() > 250
    assert all((row.label_name, row.labeller) == (TRUTH[row.text], "Comments v1") for row in marked)
    assert corpora.labelled_sizes([corpus], "").total() == 80
    assert rows.move(corpus, marked, user=owner, split=Split.TEST) == 0
    row = marked.first()
    row.split = Split.TEST
    with pytest.raises(InputError, match="cannot be a test row"):
        rows.save_row(row, user=owner)
    assert ",model: Comments v1" in team.client().get(f"/corpora/{corpus.pk}/export/csv/").getvalue().decode()

    label(labelling, owner, 5)
    assert row_counts.stored(corpus) == row_counts.count(corpus.rows)
    model_labels.remove_all(labelling, user=owner)
    assert Counter(corpus.rows.values_list("split", "labeller")) == {
        ("train", None): 315,
        ("train", "owner"): 85,
    }
    assert row_counts.stored(corpus) == row_counts.count(corpus.rows)


def test_colleagues_get_other_rows_and_no_edit_is_overwritten(team):
    labelling, owner, editor = labelling_of(team), team.owner, team.users["editor"]
    deck = QueueDeck(labelling)
    mine, theirs, again = (take(deck, user).row for user in (owner, editor, owner))
    assert again == mine != theirs
    made = [give(deck, owner, mine, "好评") for _ in range(2)]
    assert made[0] == made[1]
    relabel(Row.objects.filter(pk__in=[mine.pk, theirs.pk]), "差评", user=editor)
    with pytest.raises(ConflictError):
        dealing.undo(deck, user=owner, answer_id=made[0].pk)
    with pytest.raises(ConflictError):
        give(deck, editor, theirs, "好评")
    assert {name for name, _ in rows_of(labelling.corpus)} == {"", "差评"}


def test_an_answer_counts_unless_the_text_has_changed(team):
    labelling, owner = labelling_of(team), team.owner
    deck = QueueDeck(labelling)
    seen = take(deck, owner).row
    rows.move(labelling.corpus, Row.objects.filter(pk=seen.pk), user=owner, split=Split.TEST)
    assert give(deck, owner, seen, "好评").label.name == "好评"
    seen = take(deck, owner).row
    edited = Row.objects.get(pk=seen.pk)
    edited.text = "另一句话"
    rows.save_row(edited, user=team.users["editor"])
    with pytest.raises(ConflictError):
        give(deck, owner, seen, "好评")


def test_every_row_is_offered_until_it_is_labelled(team):
    labelling, owner = labelling_of(team, list(TRUTH)[:3]), team.owner
    label(labelling, owner, 1, lambda text: "")
    label(labelling, owner, 2)
    assert take(QueueDeck(labelling), owner) is None
    dealing.reopen_skipped(QueueDeck(labelling), user=owner)
    label(labelling, owner, 1)
    assert figures(labelling, owner).estimates[0].shares[0].share == pytest.approx(1 / 3, abs=1e-5)
    relabel(labelling.corpus.rows, "", user=owner)
    assert len({turn.row.pk for turn in label(labelling, owner, 3)}) == 3


def test_removing_an_early_label_takes_one_row_from_the_sample(team):
    labelling, owner = labelling_of(team), team.owner
    first, *_ = label(labelling, owner, 12)
    relabel(Row.objects.filter(pk=first.row.pk), "", user=owner)
    figures(labelling, owner)
    learning.learn_if_due(labelling, user=owner, changes=0)
    assert figures(labelling, owner).sample == 11


def test_a_search_picks_only_the_rows_that_had_no_label(team):
    corpus = team.corpus([("好评", "很好吃"), ("", "也好吃")])
    relabel(corpus.rows, "差评", user=team.owner, picked=True)
    assert list(corpus.rows.order_by("pk").values_list("was_picked", flat=True)) == [False, True]


@pytest.mark.parametrize(
    ("typed", "near"),
    [
        ("差評", "差评"),
        ("差 评", "差评"),
        ("Postive", "positive"),
        ("好评", None),
        ("negative", None),
        ("级 2", None),
        ("差评", None),
    ],
)
def test_a_label_that_is_nearly_another_is_found(typed, near):
    assert near_label(typed, ["差评", "positive", "级 1"]) == near
