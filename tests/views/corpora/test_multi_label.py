"""A multi-label corpus on its pages."""

import pytest

from classifier.models import Corpus, Review
from classifier.services.corpora import labels
from tests.label_set_corpora import REVIEWS, add, corpus_of, sets_in
from tests.pages import answer_on, confirmed, soup, submitted, texts
from tests.views.corpora.test_corpora import bulk, bulk_confirmed, shown

SETS = [names for names, _text in REVIEWS]


@pytest.fixture
def corpus(team):
    return corpus_of(team)


def ids(corpus, *names):
    return [label.pk for label in labels.all_named(corpus, names).values()]


def opened(client, corpus, place):
    """Open a row's page, and return a function that saves its form."""
    address = f"/corpora/{corpus.pk}/rows/{corpus.rows.order_by('pk')[place].pk}/"
    first = soup(client.get(address))
    return lambda page=first, **typed: submitted(client, page, ".row-form", address, **typed)


def test_an_empty_corpus_is_made_multi_label_by_a_tick(team):
    team.client().post(f"/projects/{team.project.pk}/corpora/new/", {"name": "A", "is_multi_label": "on"})
    team.client().post(f"/projects/{team.project.pk}/corpora/new/", {"name": "B"})
    assert list(Corpus.objects.values_list("is_multi_label", flat=True)) == [True, False]


def test_the_page_counts_and_filters_by_single_label(team, corpus):
    client = team.client("viewer")
    page = soup(client.get(corpus.get_absolute_url()))
    counts = dict(zip(texts(page, "#balance .bar-name"), texts(page, "#balance .number"), strict=True))
    assert counts == {
        "None of these": "1 + 0",
        "Not labelled yet": "1 + 0",
        "口味": "3 + 0",
        "配送": "3 + 0",
        "价格": "2 + 0",
    }
    assert texts(page, ".rows tbody td:last-child")[3:] == [
        "价格 配送",
        "∅ None of these",
        "Not labelled yet",
    ]
    found = [
        texts(soup(client.get(corpus.get_absolute_url() + link["href"].split("#")[0])), ".rows a")
        for link in page.select("#balance a.bar-name")
    ]
    assert found[:3] == [["今天下雨"], ["还没吃"], [text for _, text in REVIEWS[:3]]]
    assert shown(client, corpus, label="=价格", q="慢") == ["又贵又慢"]


def test_a_rows_labels_are_ticked_and_typed(team, corpus):
    client = team.client()
    opened(client, corpus, 0)(labels=ids(corpus, "口味", "价格"), new_label="包装")
    opened(client, corpus, 1)(labels=[])
    opened(client, corpus, 2)(labels=[], without_labels="unlabelled")
    opened(client, corpus, 3)(title="只改标题")
    opened(client, corpus, 4)(without_labels="unlabelled")
    opened(client, corpus, 5)(without_labels="none")
    assert sets_in(corpus) == [("价格", "包装", "口味"), (), None, ("价格", "配送"), None, ()]
    assert corpus.rows.get(title="只改标题").labeller == "owner"


def test_a_typed_list_of_labels_does_not_become_a_label(team, corpus):
    client = team.client()
    assert "one label at a time" in opened(client, corpus, 5)(new_label="口味，包装").text
    assert "one label at a time" in bulk(client, corpus, action="add_label", new_label="口味,配送").text
    assert sets_in(corpus) == SETS


def test_a_conflict_keeps_the_ticks_of_both_colleagues(team, corpus):
    save = opened(team.client(), corpus, 0)
    opened(team.client("owner"), corpus, 0)(new_label="包装")
    refused = soup(save(labels=ids(corpus, "口味", "价格")))
    assert texts(refused, "#stored .label-tag") == ["包装", "口味", "配送"]
    assert sets_in(corpus)[0] == ("包装", "口味", "配送")
    save(refused)
    assert sets_in(corpus)[0] == ("价格", "包装", "口味")


def test_an_open_form_follows_a_merge(team, corpus):
    save = opened(team.client(), corpus, 0)
    labels.rename(corpus, user=team.owner, old="配送", new="价格")
    save(title="后来")
    assert sets_in(corpus, title="后来") == [("价格", "口味")]


def test_a_label_is_added_and_removed_without_touching_the_others(team, corpus):
    client = team.client()
    add(team, corpus, [(("口味",), "模型标的")], split="model")
    reply = bulk_confirmed(client, corpus, action="add_label", new_label="价格")
    assert "Rows changed: 4." in reply.text
    assert "Model-labelled rows were not changed" in reply.text
    every = ("价格", "口味", "配送")
    assert sets_in(corpus) == [every, every[:2], every, ("价格", "配送"), ("价格",), ("价格",), ("口味",)]
    assert list(corpus.rows.order_by("pk").values_list("version", flat=True)) == [2, 2, 1, 1, 2, 2, 1]

    bulk_confirmed(client, corpus, "label==配送", action="remove_label", new_label="价格")
    bulk(client, corpus, ticked=corpus.rows.filter(text="还没吃"), action="remove_label", new_label="价格")
    assert sets_in(corpus)[:6] == [every[1:], every[:2], every[1:], ("配送",), ("价格",), ()]
    assert "No row has the label “没有”" in bulk(client, corpus, action="remove_label", new_label="没有").text


def test_rows_are_set_to_none_of_these_or_to_not_labelled_yet(team, corpus):
    client = team.client()
    bulk_confirmed(client, corpus, "label=none", action="unlabel")
    bulk_confirmed(client, corpus, "label==价格", action="none_of_these")
    assert sets_in(corpus) == [*SETS[:2], (), (), None, None]


def test_a_stored_corpus_becomes_multi_label_once_the_user_has_seen_what_changes(team):
    corpus, client = team.corpus([("口味", "一"), ("", "二")]), team.client()
    rows = [{"text": "三", "label": "配送,口味"}, {"text": "四", "label": "口味,配送"}]
    team.api().post(f"corpora/{corpus.pk}/rows", {"rows": rows})
    corpus.reviews.create(project=team.project, kind="wrong", rows_read=4, rows_found=0)
    address = f"/corpora/{corpus.pk}/multi-label/"
    asked = submitted(client, soup(client.get(address)), "main form", address)
    assert "“配送,口味” → 口味 + 配送" in asked.text
    assert "Labels afterwards (2): 口味, 配送" in asked.text
    assert not Corpus.objects.get().is_multi_label

    client.post(address, {"split_classes": "on", **answer_on(asked)})
    assert sets_in(Corpus.objects.get(is_multi_label=True)) == [("口味",), None, *[("口味", "配送")] * 2]
    assert not Review.objects.exists()


def test_a_corpus_with_no_classes_is_asked_once_and_goes_on_to_name_them(team):
    corpus, client = team.corpus([("", "一"), ("", "二")]), team.client()
    address = f"/corpora/{corpus.pk}/multi-label/"
    reply = client.post(address, answer_on(client.get(address)))
    assert reply.url == f"/corpora/{corpus.pk}/classes/"
    assert Corpus.objects.get().is_multi_label


def test_classes_stay_whole_unless_the_user_lets_them_be_split(team):
    corpus = team.corpus([("甲", "一")])
    labels.rename(corpus, user=team.owner, old="甲", new="Law, Order")
    confirmed(team.client(), f"/corpora/{corpus.pk}/multi-label/", {"separator": ""})
    assert sets_in(Corpus.objects.get(is_multi_label=True)) == [("Law, Order",)]


def test_reviews_are_neither_offered_nor_started(team, corpus):
    client, address = team.client(), f"/corpora/{corpus.pk}/reviews/new/"
    assert address not in client.get(corpus.get_absolute_url()).text
    for reply in client.get(address, follow=True), client.post(address, {"kind": "wrong"}, follow=True):
        assert "Label reviews are for corpora with one label a row." in reply.text
    assert not team.project.jobs.exists()


def test_a_study_finds_the_rows_that_have_a_label_and_does_not_group_by_sets(team, corpus):
    search = f"projects/{team.project.pk}/concordance?q=，&label="
    hits = [len(team.api().get(search + name).json()["hits"]) for name in ("口味", "价格")]
    assert hits == [2, 1]
    page = soup(team.client().get(f"/projects/{team.project.pk}/concordance/"))
    assert texts(page, "[name=label] option") == ["Any", "价格", "口味", "配送"]
    assert "Label" not in texts(page, "[name=by] option")
