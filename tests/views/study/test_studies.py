import io
from xml.etree import ElementTree

import pytest
from python_calamine import CalamineWorkbook

from classifier.engine.evaluation.folds import FoldConfig
from classifier.models import Job, Study
from classifier.services.study.groups import Group
from tests.books import book, book_corpus, study_of
from tests.pages import confirmed, soup, submitted, table_rows, texts
from tests.reports import report_on
from tests.workers import ran


@pytest.fixture
def corpus(team):
    return book_corpus(team.project, team.owner)


def studied(client, address, **typed):
    submitted(client, soup(client.get(address)), "main form.form", address, **typed)
    job = ran(Job.objects.first())
    return soup(client.get(job.get_absolute_url(), follow=True))


def test_a_split_has_its_controls_and_leads_to_the_words_of_its_sides(team, corpus):
    client = team.client()
    page = studied(client, f"/projects/{team.project.pk}/studies/new/style/", work="甲书")
    assert "甲书 changes most after chapter 6" in texts(page, "#findings p")[0]
    assert [row[:2] for row in table_rows(page, "#table-splits")] == [
        ["甲书", "1–10"],
        ["甲书", "1–6"],
        ["甲书", "7–10"],
        ["乙书", "1–10"],
    ]
    assert "第七回" in client.get(page.select("#chart-map a[href*=chapters]")[6]["href"]).text
    page = studied(client, page.select_one("a[href*='new/keyness']")["href"])
    assert "Group A is 甲书 · chapters 1–6" in texts(page, "#findings p")[0]
    word = page.select_one("#table-group-b tbody a")
    assert set(texts(soup(client.get(word["href"])), "#hits summary mark")) == {word.text}


@pytest.mark.parametrize(
    ("kind", "params"),
    [
        ("profile", {}),
        ("style", {"word_list": "classical"}),
        ("keyness", {"groups": (Group(work="甲书"), Group())}),
    ],
)
def test_every_table_and_chart_downloads(team, corpus, kind, params):
    client = team.client("viewer")
    page = soup(client.get(study_of(corpus, kind, **params).get_absolute_url()))
    files = {link["href"]: client.get(link["href"]).getvalue() for link in page.select("a[download]")}
    assert len(files) == 1 + len(page.select(".chart")) + 2 * len(page.select("[id^=table-]"))
    for address, content in files.items():
        if address.endswith("svg"):
            assert ElementTree.fromstring(content).tag.endswith("svg")
        elif address.endswith("xlsx"):
            method = CalamineWorkbook.from_filelike(io.BytesIO(content)).get_sheet_by_name(
                "Method", load_merged_cells=False
            )
            assert method.to_python()[0] == texts(page, "#method")
        else:
            assert len(content.splitlines()) > 1


def test_a_split_is_told_in_the_book_s_own_numbers_and_its_sides_by_position(team, corpus):
    for row in corpus.rows.filter(source="甲书", title__startswith="第"):
        corpus.rows.filter(pk=row.pk).update(title=f"第{80 + int(row.columns['chapter'])}回")
    client = team.client()
    page = studied(client, f"/projects/{team.project.pk}/studies/new/style/", work="甲书")
    assert "甲书 changes most after chapter 86" in texts(page, "#findings p")[0]
    assert table_rows(page, "#table-splits")[0][:3] == ["甲书", "81–90", "86"]
    page = studied(client, page.select_one("a[href*='new/keyness']")["href"])
    assert "Group A is 甲书 · chapters 1–6" in texts(page, "#findings p")[0]


def test_groups_that_overlap_are_refused(team, corpus):
    assert study_of(corpus, "keyness", groups=(Group(work="甲书"), Group(first=3))) is None
    assert "in both groups" in team.client().get(Job.objects.first().get_absolute_url()).text


def test_a_study_outlives_a_colleague_s_edit_and_says_so(team, corpus):
    address, client = study_of(corpus, "profile").get_absolute_url(), team.client()
    before = table_rows(soup(client.get(address)), "#table-chapters")
    team.api().send("delete", f"corpora/{corpus.pk}/rows/{corpus.rows.last().pk}")
    page = client.get(address)
    assert (table_rows(soup(page), "#table-chapters"), "have changed since" in page.text) == (before, True)
    confirmed(client, f"{address}delete/")
    assert not Study.objects.exists()


def test_a_concordance_has_every_hit_on_its_pages_in_its_file_and_in_the_api(team, corpus):
    client, start = team.client("viewer"), f"projects/{team.project.pk}/concordance"
    total = (book() + book(change=0, seed=1)).count("里") - 2  # Each preface has one.
    pages = [soup(client.get(f"/{start}/", {"q": "裡", "order": "right", "page": n})) for n in (1, 2, 3)]
    assert sum(len(page.select(".hit")) for page in pages) == total > 50
    file = client.get(f"/{start}/figures/", {"q": "裡", "download": "hits.csv"}).getvalue()
    assert len(file.splitlines()) == total + 1
    assert team.api().get(f"{start}/figures", {"q": "裡"}).json()["hits"] == total
    assert (
        len(team.api().get(start, {"q": "里.", "mode": "pattern", "offset": 5}).json()["hits"]) == total - 5
    )
    assert "do not pair up" in client.get(f"/{start}/", {"q": "(", "mode": "pattern"}).text


def test_the_api_starts_a_study_and_gives_its_result(team, corpus):
    api = team.api()
    body = {"kind": "style", "corpora": [corpus.pk], "work": "甲书"}
    job = ran(Job.objects.get(pk=api.post(f"projects/{team.project.pk}/studies", body).json()["id"]))
    study = api.get(f"jobs/{job.pk}").json()["study_id"]
    assert api.get(f"studies/{study}").json()["result"]["best_split"] == 6


def test_a_corpus_search_shows_the_part_that_matches(team):
    corpus = team.corpus([("文言", "山" * 900 + "桃花源" + "水" * 900)])
    assert "山桃花源水" in soup(team.client().get(corpus.get_absolute_url(), {"q": "桃花源"})).text


def test_a_report_warns_of_classes_that_are_stretches_of_one_work(team, corpus):
    corpus.rows.filter(source="乙书").delete()
    for number, row in enumerate(corpus.rows.order_by("pk")):
        change = {"version": row.version, "label": "前后"[number > 5]}
        team.api().send("patch", f"corpora/{corpus.pk}/rows/{row.pk}", change)
    report = report_on(team, corpus, "fast", cross_validation=FoldConfig(2))
    assert "one unbroken stretch of “甲书”" in team.client().get(report.get_absolute_url()).text
