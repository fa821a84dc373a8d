"""A multi-label card, as a browser without JavaScript sends it."""

from tests.multi_label_queue import label, labelling_of
from tests.pages import press, soup, table_rows, texts


def send(client, page, *names, **fields):
    """Tick these labels beside any that are ticked, and send the card."""
    form = page.select_one(".keys")
    ticks = [*form.select("[checked]"), *(form.select_one(f'[data-name="{name}"] input') for name in names)]
    body = {field["name"]: field["value"] for field in form.select("[type=hidden]")}
    body["ticked"] = [tick["value"] for tick in ticks]
    return soup(client.post(form["action"], body | fields, follow=True))


def ticked(page):
    return [tick.parent["data-name"] for tick in page.select(".ticks [checked]")]


def labels_in(corpus):
    return [row.label_names for row in corpus.rows.exclude(label=None)]


def test_ticks_become_the_row_s_labels_and_come_back_with_undo(team):
    corpus, client = labelling_of(team).corpus, team.client()
    first = soup(client.get(f"/corpora/{corpus.pk}/labelling/"))
    second = send(client, first, "口味", "配送")
    assert (labels_in(corpus), ticked(second), texts(second, "#last")) == (
        [("口味", "配送")],
        [],
        ["口味 配送"],
    )
    again = press(client, second, "U")
    assert (labels_in(corpus), ticked(again)) == ([], ["口味", "配送"])
    assert texts(again, ".painting") == texts(first, ".painting")
    assert ticked(send(client, again, decision="skipped")) == []


def test_none_of_these_must_be_ticked_and_alone(team):
    corpus, client = labelling_of(team).corpus, team.client()
    page = send(client, soup(client.get(f"/corpora/{corpus.pk}/labelling/")))
    assert "Tick the labels" in texts(page, "#alerts")[0]
    both = send(client, page, "口味", none_of_these="on")
    assert ("cannot go with" in texts(both, "#alerts")[0], ticked(both), labels_in(corpus)) == (
        True,
        ["口味"],
        [],
    )
    assert texts(send(client, page, none_of_these="on"), "#last") == ["∅ None of these"]
    assert labels_in(corpus) == [()]


def test_a_typed_label_joins_the_ticks_and_answers_nothing(team):
    labelling, client = labelling_of(team), team.client()
    label(labelling, team.owner, 1, lambda text: ())
    page = soup(client.get(f"/corpora/{labelling.corpus_id}/labelling/"))
    assert "Press Add" in texts(send(client, page, "口味", typed="包装"), "#alerts")[0]
    assert "is nearly “价格”" in texts(send(client, page, typed="價格", add="1"), "#alerts")[0]
    assert "one label at a time" in texts(send(client, page, typed="口味，配送", add="1"), "#alerts")[0]
    page = send(client, page, "口味", typed="包装", add="1")
    assert (ticked(page), labels_in(labelling.corpus)) == (["口味", "包装"], [()])
    assert "count as not having it" in texts(page, "#alerts")[0]
    assert texts(send(client, page), "#last") == ["包装 口味"]


def test_ticks_never_pass_to_another_row(team):
    labelling, client = labelling_of(team), team.client()
    page = soup(client.get(f"/corpora/{labelling.corpus_id}/labelling/"))
    labelling.corpus.rows.filter(pk=page.select_one("[name=row_id]")["value"]).delete()
    after = send(client, page, "口味")
    assert ("meanwhile" in texts(after, "#alerts")[0], ticked(after)) == (True, [])


def test_labels_without_a_key_are_offered_too(team):
    corpus = labelling_of(team, names=[f"话题{number}" for number in range(65)]).corpus
    client = team.client()
    send(client, soup(client.get(f"/corpora/{corpus.pk}/labelling/")), "话题0", "话题64")
    assert labels_in(corpus) == [("话题0", "话题64")]


def test_colleagues_disagree_about_one_label_and_settle_it(team):
    labelling, client = labelling_of(team, overlap=100), team.client()
    label(labelling, team.owner, 2, lambda text: ("口味", "配送"))
    answers = iter([("口味", "配送"), ()])
    label(labelling, team.users["editor"], 2, lambda text: next(answers))
    results = soup(client.get(labelling.get_absolute_url()))
    assert [row[:3] for row in table_rows(results, "#table-agreement")] == [
        ["All", "2", "1"],
        ["口味", "2", "1"],
        ["配送", "2", "1"],
    ]
    (listed,) = team.api().get(f"corpora/{labelling.corpus_id}/labelling/disagreements").json()["items"]
    assert "label" not in listed["row"]
    assert [(each["labeller"], each["labels"]) for each in listed["answers"]] == [
        ("owner", ["口味", "配送"]),
        ("editor", []),
    ]
    page = soup(client.get(f"/corpora/{labelling.corpus_id}/labelling/disagreements/"))
    assert texts(page, ".opinions dd") == ["口味 配送", "∅ None of these", "口味 配送"]
    assert texts(send(client, page, "配送"), "#finished") == ["No disagreement is open."]
    assert sorted(labels_in(labelling.corpus)) == [("口味", "配送"), ("配送",)]
