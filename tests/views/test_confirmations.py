"""A confirmation covers only what it showed."""

from functools import partial

import pytest

from classifier.models import Corpus, Job, Role, TrainedModel
from classifier.services.corpora import row_counts
from classifier.services.trained_models import trained_models
from tests.colleagues import at_once
from tests.pages import answer_on, confirmed, soup, texts
from tests.reports import model_of
from tests.samples import REGISTERS, topics
from tests.teams import rows_of
from tests.workers import ran

CHANGED = "Someone has changed this since you were asked"


def numbered(start, end):
    return [("甲", f"第{number}行") for number in range(start, end)]


def save(team, corpus, row="new", **fields):
    body = {"text": "同事的", "label": "文言", "split": "train", "version": 1, **fields}
    return team.client().post(f"/corpora/{corpus.pk}/rows/{row}/", body)


def test_an_undo_asks_again_after_each_edit_that_it_had_not_shown(team):
    client, corpus = team.client("owner"), team.corpus()
    address, row = f"/imports/{corpus.imports.get().pk}/undo/", corpus.rows.first()
    asked = client.get(address)
    for version in (1, 2):
        save(team, corpus, row.pk, version=version, text=f"改{version}")
        asked = client.post(address, answer_on(asked))
        assert CHANGED in asked.text
        assert (texts(soup(asked), ".figures dd"), corpus.rows.count()) == (["5"], 6)
    client.post(address, answer_on(asked))
    assert rows_of(corpus) == [("文言", "改2")]


@pytest.mark.parametrize("address", ["/corpora/{corpus}/delete/", "/projects/{project}/delete/"])
def test_a_deletion_asks_again_after_a_row_is_added(team, address):
    client, corpus = team.client("owner"), team.corpus()
    address = address.format(corpus=corpus.pk, project=team.project.pk)
    answer = answer_on(client.get(address))
    save(team, corpus)
    assert CHANGED in client.post(address, answer).text
    assert corpus.rows.count() == 7


def test_a_word_list_is_not_deleted_with_a_word_that_was_just_added(team):
    word_list = team.project.word_lists.create(name="Stop", words=["的"])
    answer = answer_on(team.client().get(f"/lists/{word_list.pk}/delete/"))
    team.client("owner").post("/lists/add-word/", {"word": "了", "target": word_list.pk})
    assert CHANGED in team.client().post(f"/lists/{word_list.pk}/delete/", answer).text
    assert team.project.word_lists.get().words == ["的", "了"]


def test_an_undo_leaves_the_rows_that_a_later_import_also_had(team):
    corpus = team.corpus(numbered(200, 210))
    team.corpus(numbered(205, 215), duplicates="skip")
    first, second = (f"/imports/{each.pk}/undo/" for each in corpus.imports.order_by("pk"))
    assert "a later import also had them: 5" in team.client().get(first).text
    confirmed(team.client(), first)
    assert rows_of(corpus) == numbered(205, 215)
    assert row_counts.stored(corpus) == row_counts.count(corpus.rows)
    confirmed(team.client(), second)
    assert rows_of(corpus) == []


def test_undoing_the_later_import_leaves_the_earlier_one_whole(team):
    corpus = team.corpus(numbered(200, 210))
    team.corpus(numbered(205, 215), duplicates="skip")
    confirmed(team.client(), f"/imports/{corpus.imports.latest('pk').pk}/undo/")
    assert rows_of(corpus) == numbered(200, 210)


def test_of_two_renames_to_one_name_the_second_is_asked_about_merging(transactional_db, team):
    corpus, clients = team.corpus(), (team.client(), team.client("owner"))
    address = f"/corpora/{corpus.pk}/labels/"
    answers = at_once(
        lambda: clients[0].post(address, {"old": "文言", "new": "甲"}),
        lambda: clients[1].post(address, {"old": "白话", "new": "甲"}),
    )
    assert sorted("would become one class" in each.text for each in answers) == [False, True]
    assert len(dict(rows_of(corpus))) == 2


def test_a_row_that_is_saved_while_its_corpus_is_deleted_is_kept_or_refused(transactional_db, team):
    client = team.client("owner")
    for _ in range(5):
        corpus = team.corpus()
        address = f"/corpora/{corpus.pk}/delete/"
        answer = answer_on(client.get(address))
        saved, _ = at_once(partial(save, team, corpus), partial(client.post, address, answer))
        assert (saved.status_code == 302) == Corpus.objects.filter(pk=corpus.pk).exists()
        assert saved.status_code < 500


def test_two_owners_cannot_both_leave_at_once(transactional_db, team):
    team.project.memberships.filter(role=Role.EDITOR).update(role=Role.OWNER)
    owners = team.project.memberships.filter(role=Role.OWNER)
    at_once(
        *(
            partial(team.client(each.user.username).post, f"/members/{each.pk}/remove/", {"confirmed": ""})
            for each in owners.all()
        )
    )
    assert owners.count() == 1


@pytest.mark.parametrize(("who", "question"), [("owner", "Remove editor"), ("editor", "Leave the project")])
def test_removing_and_leaving_ask_first(team, who, question):
    editors = team.project.memberships.filter(role=Role.EDITOR)
    address = f"/members/{editors.get().pk}/remove/"
    assert question in team.client(who).post(address).text
    assert editors.exists()
    confirmed(team.client(who), address)
    assert not editors.exists()


def test_only_an_owner_deletes_a_published_model_and_is_told_that_it_is_public(team):
    model = model_of(team, team.corpus(REGISTERS))
    address = f"/models/{model.pk}/delete/"
    answer = answer_on(team.client().get(address))
    trained_models.publish(model, user=team.owner, published=True)
    assert team.client().post(address, answer).status_code == 403
    assert team.api().delete(f"models/{model.pk}").status_code == 403
    assert "It is published" in team.client("owner").post(address, answer).text
    confirmed(team.client("owner"), address)
    assert not TrainedModel.objects.exists()


def test_training_again_uses_the_models_copy_of_a_deleted_list(team):
    word_list = team.project.word_lists.create(name="Stop", words=["海"])
    model = model_of(team, team.corpus(topics(60)), list_ids=[word_list.pk])
    confirmed(team.client(), f"/lists/{word_list.pk}/delete/")
    for _ in range(2):
        assert "own copies are used" in team.client().post(f"/models/{model.pk}/retrain/", follow=True).text
        model = ran(Job.objects.filter(kind="train").latest("pk")).model
        assert trained_models.load(model).recipe.features.stopwords == ("海",)
