"""A row of a multi-label corpus has `labels`, and any other row has `label`."""

import pytest

from tests.label_set_corpora import REVIEWS, corpus_of, sets_in


def test_rows_are_added_listed_and_counted(team):
    api = team.api()
    made = api.post(f"projects/{team.project.pk}/corpora", {"name": "Reviews", "is_multi_label": True}).json()
    address = f"corpora/{made['id']}"
    given = [{"text": text, "labels": names and names[::-1]} for names, text in REVIEWS]
    assert api.post(f"{address}/rows", {"rows": given}).status_code == 201

    rows = api.get(f"{address}/rows").json()["items"]
    assert [row["labels"] for row in rows] == [None if names is None else list(names) for names, _ in REVIEWS]
    assert [row["labeller"] for row in rows[-2:]] == ["editor", None]
    assert not any("label" in row for row in rows)
    for query, places in {"label=价格": [2, 3], "label=": [5], "none_of_these=true": [4]}.items():
        assert api.get(f"{address}/rows?{query}").json()["items"] == [rows[place] for place in places]
    corpus = api.get(address).json()
    assert {each["label"]: each["train"] for each in corpus["labels"]} == {
        "价格": 2,
        "口味": 3,
        "配送": 3,
        "": 1,
    }
    assert (corpus["is_multi_label"], corpus["none_of_these"]) == (True, {"train": 1, "test": 0, "model": 0})


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"labels": ["新", "口味", "新"]}, ["口味", "新"]),
        ({"labels": []}, []),
        ({"labels": None}, None),
        ({"title": "题"}, ["口味", "配送"]),
    ],
)
def test_a_rows_labels_are_changed(team, change, expected):
    corpus, api = corpus_of(team), team.api()
    address = f"corpora/{corpus.pk}/rows/{corpus.rows.earliest('pk').pk}"
    assert api.send("patch", address, {"version": 1, **change}).json()["labels"] == expected
    assert api.get(address).json()["labels"] == expected
    assert api.send("patch", address, {"version": 1, "labels": ["迟"]}).status_code == 409
    assert not corpus.labels.filter(name="迟").exists()


def test_the_field_of_the_other_kind_of_corpus_is_refused(team):
    api, multi, single = team.api(), corpus_of(team), team.corpus()
    cases = [(multi, {"label": "口味"}, "give a list as `labels`"), (single, {"labels": []}, "give `label`")]
    for corpus, wrong, advice in cases:
        rows = f"corpora/{corpus.pk}/rows"
        added = api.post(rows, {"rows": [{"text": "文", **wrong}]})
        changed = api.send("patch", f"{rows}/{corpus.rows.earliest('pk').pk}", {"version": 1, **wrong})
        for reply in added, changed:
            assert (reply.status_code, advice in reply.json()["error"]) == (400, True)
    assert sets_in(multi) == [names for names, _ in REVIEWS]
    assert "labels" not in api.get(f"corpora/{single.pk}/rows").json()["items"][0]


def test_the_longest_page_may_have_a_different_set_in_every_row(team):
    examples = [((f"A{number // 40}", f"B{number % 40}"), "文") for number in range(1000)]
    rows = team.api().get(f"corpora/{corpus_of(team, examples).pk}/rows?limit=1000").json()["items"]
    assert [tuple(row["labels"]) for row in rows] == [names for names, _ in examples]
