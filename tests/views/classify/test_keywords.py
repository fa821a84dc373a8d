import csv
import io

import pytest

from tests.pages import soup, table_rows, texts
from tests.reports import model_of
from tests.samples import topics

pytestmark = pytest.mark.django_db


def keywords(client, **query):
    page = soup(client.get("/keywords/", query))
    return [[row[0] for row in table_rows(page, f"section.tone-{tone}")] for tone in (0, 1)]


def test_function_words_lead_each_class(client):
    classical, vernacular = keywords(client, k=8)
    assert (len(classical), len(vernacular)) == (8, 8)
    assert "之" in classical
    assert "的" in vernacular


def test_the_chart_shows_the_tables_features(client):
    page = soup(client.get("/keywords/", {"k": 5, "model": "classic"}))
    assert texts(page, ".bars .reading") == texts(page, "th.feature")
    assert len(page.select(".bar")) == 10


def test_the_filter_keeps_one_kind(client):
    assert {len(feature) for features in keywords(client, kind="3") for feature in features} == {3}


def test_a_search_finds_a_word_in_either_script(client):
    assert [features[0] for features in keywords(client, q="我們", model="classic")] == ["我们", "我们"]
    assert "knows no such feature" in soup(client.get("/keywords/", {"q": "zebra"})).get_text()


def test_the_download_is_what_the_page_shows_in_a_form_that_excel_opens(client):
    button = soup(client.get("/keywords/")).select_one("button[form=search][formaction]")
    content = client.get(button["formaction"], {"k": 3, "kind": "2"}).getvalue()
    assert content.startswith(b"\xef\xbb\xbf")
    rows = list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))
    assert [row["Feature"] for row in rows] == [
        word for words in keywords(client, k=3, kind="2") for word in words
    ]
    assert all(float(row["Weight"]) > 0 for row in rows)


def test_a_bad_k_is_explained(client):
    assert "less than or equal to 1000" in soup(client.get("/keywords/", {"k": 10**9})).get_text()
    assert client.get("/keywords.csv", {"k": "x"}).status_code == 400


def test_the_list_that_words_are_added_to_survives_a_search(team):
    client, model = team.client(), model_of(team, team.corpus(topics(60)))
    team.project.word_lists.create(name="A stopword list", kind="stopwords", words=[])
    chosen = team.project.word_lists.create(name="Keywords", kind="keywords", words=[])
    client.post("/lists/add-word/", {"word": "海", "target": chosen.pk})
    page = soup(client.get("/keywords/", {"model": model.pk, "q": "山"}))
    assert page.select_one("#target [selected]")["value"] == str(chosen.pk)


def test_a_word_that_is_also_listed_as_a_character_is_told_apart(team):
    corpus = team.corpus([("甲", "山，水"), ("乙", "街，楼")] * 5)
    model = model_of(team, corpus, preset="few-labels")
    page = soup(team.client().get("/keywords/", {"model": model.pk, "q": "山"}))
    assert sorted(texts(page.select_one("table"), ".feature"))[:2] == ["山", "山 as a word"]
