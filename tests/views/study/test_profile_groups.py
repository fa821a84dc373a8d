from urllib.parse import unquote

import pytest

from classifier.formats import ReadOptions, pasted_source
from classifier.models import Job, Study
from classifier.services.imports import imports
from classifier.services.imports.storing import ImportParams
from tests.books import book_corpus, dated_table, study_of
from tests.pages import soup, submitted, table_rows, texts
from tests.workers import ran


@pytest.fixture
def corpus(team):
    import_, _ = imports.import_now(
        team.project,
        user=team.owner,
        corpus_name="报刊",
        sources=[pasted_source(dated_table(), "报刊.csv")],
        options=ReadOptions(),
        params=ImportParams(duplicates="keep"),
    )
    return import_.corpus


def test_a_point_of_a_profile_by_decade_opens_its_documents(team, corpus):
    client = team.client()
    address = f"/projects/{team.project.pk}/studies/new/profile/?corpus_ids={corpus.pk}"
    typed = {"by": "year", "bin": "10", "interval_unit": "author"}
    submitted(client, soup(client.get(address)), "main form.form", address, **typed)
    page = soup(client.get(ran(Job.objects.first()).get_absolute_url(), follow=True))
    rows = table_rows(page, "#table-groups")
    assert [row[:3] for row in rows] == [
        ["1910–1919", "2", "1"],
        ["1920–1929", "2", "2"],
        ["(empty)", "1", "1"],
    ]
    assert rows[0][5:8] == ["100.0", "–", "–"]
    assert any("no place on the axis: 1" in notice for notice in texts(page, ".notice"))

    address = page.select("#chart-degree a[href*=groups]")[1]["href"]
    group = soup(client.get(address))
    assert texts(group, "tbody a") == ["丙篇", "丁篇"]
    assert "民国十年,林纾" in client.get(f"{address}?download=group-1.csv").getvalue().decode()
    assert "丁篇" in client.get(group.select("tbody a")[1]["href"]).text

    again = soup(client.get(page.select_one("a[href*='new/profile']")["href"]))
    assert again.select_one("[name=by] [selected]")["value"] == "year"


def test_a_column_of_a_corpus_that_is_not_ticked_names_that_corpus(team, corpus):
    other = team.corpus([("文言", "学而时习之。")])
    typed = {"corpus_ids": other.pk, "model": "default", "by": "year"}
    page = team.client().post(f"/projects/{team.project.pk}/studies/new/profile/", typed)
    assert "Tick one that has it: 报刊." in page.text


def test_a_saved_chart_is_named_by_its_title_and_does_not_ask_for_a_click(team, corpus):
    client = team.client()
    typed = {"corpus_ids": corpus.pk, "model": "default", "by": "year"}
    client.post(f"/projects/{team.project.pk}/studies/new/profile/", typed)
    page = client.get(ran(Job.objects.first()).get_absolute_url(), follow=True)
    assert "A point opens" in texts(soup(page), "#chart-degree header")[0]
    saved = client.get(soup(page).select_one("#chart-degree a[download]")["href"])
    assert unquote(saved["Content-Disposition"]).endswith("by year.svg")
    assert "A point opens" not in saved.getvalue().decode()


def test_nothing_is_drawn_along_a_table_s_rows_and_its_download_keeps_the_columns(team, corpus):
    client, address = team.client(), study_of(corpus, "profile").get_absolute_url()
    assert not soup(client.get(address)).select(".chart")
    lines = client.get(f"{address}?download=chapters.csv").getvalue().decode().splitlines()
    assert lines[0].endswith("year,author")
    assert lines[1].endswith("1917年,林纾")


def test_books_by_source_leave_out_their_front_matter(team):
    result = study_of(book_corpus(team.project, team.owner), "profile", by=["source"]).result
    assert [(group["group"], group["documents"]) for group in result["groups"]] == [
        ("甲书", 10),
        ("乙书", 10),
    ]
    assert result["front_matter"] == 2


def test_the_api_groups_by_two_columns_and_names_a_missing_one(team, corpus):
    body = {"kind": "profile", "corpora": [corpus.pk], "by": ["year", "author"], "bin": 100}
    address = f"projects/{team.project.pk}/studies"
    assert team.api().post(address, body).status_code == 202
    ran(Job.objects.first())
    groups = team.api().get(f"studies/{Study.objects.get().pk}").json()["result"]["groups"]
    assert [group["group"] for group in groups] == ["1900–1999 · 林纾", "1900–1999 · 胡适", " · 胡适"]
    assert "author, year" in team.api().post(address, body | {"by": ["yaer"]}).text


def test_the_limit_on_chapters_is_not_one_on_a_table_s_documents(corpus, monkeypatch):
    monkeypatch.setattr("classifier.engine.study.passages.MAX_CHAPTERS", 2)
    study = study_of(corpus, "profile", by=("author",))
    assert (len(study.result["documents"]), study.is_cut) == (5, False)
