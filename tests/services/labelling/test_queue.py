from collections import Counter

import pytest

from classifier.common.errors import ConflictError, InputError
from classifier.models import Job, Row, Split
from classifier.services.corpora import corpora, row_counts, rows
from classifier.services.corpora.near_labels import near_label
from classifier.services.labelling import answers, classes, learning, model_labels, queue
from tests.labelling import TRUTH, figures, label, labelling_of
from tests.workers import ran


def test_the_queue_learns_and_only_random_rows_measure_it(team):
    labelling = labelling_of(team)
    turns = label(labelling, team.owner, 100)
    assert Counter((turn.item.way, bool(turn.suggestion)) for turn in turns) == {
        ("random", False): 60,
        ("least_sure", True): 40,
    }
    found = figures(labelling, team.owner)
    assert (found.labels, found.sample) == (100, 60)
    assert found.estimates[0].shares[0].low < 134 / 400 < found.estimates[0].shares[0].high
    assert [each.value for each in found.estimates] == ["", "北", "南"]
    assert (Job.objects.count(), team.project.trained_models.count()) == (1, 0)
    assert set(labelling.corpus.rows.exclude(label="").values_list("labeller", flat=True)) == {"owner"}


def test_labels_that_were_not_drawn_are_no_random_sample(team):
    labelling = labelling_of(team)
    corpus = labelling.corpus
    for word, name in (("很好吃", "好评"), ("汤洒了，都凉了", "差评")):
        rows.relabel(corpus, rows.matching(corpus, query=word), user=team.owner, label=name)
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
    assert all((row.label, row.labeller) == (TRUTH[row.text], "Comments v1") for row in marked)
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


def test_two_people_label_blind_and_a_third_step_settles_it(team):
    labelling, editor = labelling_of(team, overlap=100), team.users["editor"]
    firsts = label(labelling, team.owner, 4, lambda text: "好评")
    said = iter(["好评", "好评", "差评", "好评"])
    seconds = label(labelling, editor, 4, lambda text: next(said))
    assert [each.row.pk for each in firsts] == [each.row.pk for each in seconds]
    row = Row.objects.get(pk=queue.disputes(labelling).get().row_id)
    assert (row.pk, row.label) == (firsts[2].row.pk, "好评")
    answers.settle(labelling, user=editor, row_id=row.pk, version=row.version, label="差评")
    row.refresh_from_db()
    assert (row.label, row.labeller, queue.disputes(labelling).count()) == ("差评", "editor", 0)
    rows.rename_label(labelling.corpus, user=editor, old="好评", new="满意")
    assert [(each.label, each.agreed) for each in answers.agreement(labelling)] == [
        ("", 3),
        ("差评", 0),
        ("满意", 3),
    ]
    assert [
        (each.label, each.key)
        for each in classes.classes_of(labelling.corpus, classes.labelling_of(labelling.corpus))
    ] == [("满意", "1"), ("差评", "2")]


def test_colleagues_get_other_rows_and_no_edit_is_overwritten(team):
    labelling, owner, editor = labelling_of(team), team.owner, team.users["editor"]
    mine, theirs, again = (queue.take_next(labelling, user=each).row for each in (owner, editor, owner))
    assert again == mine != theirs
    made = [answers.answer(labelling, user=owner, row_id=mine.pk, version=1, label="好评") for _ in range(2)]
    assert made[0] == made[1]
    rows.relabel(labelling.corpus, Row.objects.filter(pk__in=[mine.pk, theirs.pk]), user=editor, label="差评")
    with pytest.raises(ConflictError):
        answers.undo(labelling, user=owner, answer_id=made[0].pk)
    with pytest.raises(ConflictError):
        answers.answer(labelling, user=editor, row_id=theirs.pk, version=1, label="好评")
    assert set(labelling.corpus.rows.values_list("label", flat=True)) == {"", "差评"}


def test_every_row_is_offered_until_it_is_labelled(team):
    labelling, owner = labelling_of(team, list(TRUTH)[:3]), team.owner
    label(labelling, owner, 1, lambda text: "")
    label(labelling, owner, 2)
    assert queue.take_next(labelling, user=owner) is None
    answers.reopen_skipped(labelling, user=owner)
    label(labelling, owner, 1)
    assert figures(labelling, owner).estimates[0].shares[0].share == pytest.approx(1 / 3, abs=1e-5)
    rows.relabel(labelling.corpus, labelling.corpus.rows, user=owner, label="")
    assert len({turn.row.pk for turn in label(labelling, owner, 3)}) == 3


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
