"""Compared groups, concordances of some rows, and studies of rows that have no order."""

import io
from xml.etree import ElementTree

import pytest
from python_calamine import CalamineWorkbook

from classifier.common.errors import InputError
from classifier.engine.study.style import Style, WorkStyle
from classifier.formats import ReadOptions, pasted_source
from classifier.models import Job
from classifier.presenters.study.chapter_numbers import ChapterNumbers
from classifier.presenters.study.style_splits import split_findings
from classifier.services.corpora import corpora, labels
from classifier.services.imports import imports
from classifier.services.imports.storing import ImportParams
from classifier.services.study.groups import Group
from tests.books import book, book_corpus, study_of
from tests.pages import soup, submitted, table_rows, texts
from tests.workers import ran


@pytest.fixture
def books(team):
    return book_corpus(team.project, team.owner)


def imported(team, name, file_name, text, **options):
    import_, _ = imports.import_now(
        team.project,
        user=team.owner,
        corpus_name=name,
        sources=[pasted_source(text, file_name)],
        options=ReadOptions(**options),
        params=ImportParams(duplicates="keep"),
    )
    return import_.corpus


@pytest.fixture
def essays(team):
    """Six essays of 200 characters. The nth has 之 n times."""
    years = ["1900", "1905", "1917", "1918", "1919", ""]
    lines = [
        f"{'旧新'[n > 3]},第{n}篇,{'之' * n}{'山' * 10 * n}{'水' * (197 - 11 * n)},{year},{'甲乙'[n % 2]}"
        for n, year in enumerate(years, 1)
    ]
    return imported(team, "Essays", "essays.csv", "\n".join(["label,title,text,year,author", *lines]))


def page_of(team, address, **query):
    return soup(team.client().get(address, query))


def figures(team, **query):
    return team.api().get(f"projects/{team.project.pk}/concordance/figures", query).json()


def drawn_text(team, study, chart):
    file = team.client().get(study.get_absolute_url(), {"download": f"{chart}.svg"}).getvalue()
    return " ".join(each.text for each in ElementTree.fromstring(file).findall(".//{*}text"))


def test_front_matter_is_searched_only_on_request(team, books):
    page = page_of(team, f"/projects/{team.project.pk}/concordance/", q="里巷", work="甲书")
    assert not page.select(".hit")
    assert "left out: 1." in texts(page, "#front-matter")[0]
    wider = page.select_one("#front-matter a")["href"]
    assert len(page_of(team, f"/projects/{team.project.pk}/concordance/{wider}").select(".hit")) == 1
    assert [figures(team, q="里巷")[name] for name in ("hits", "front_matter_hits")] == [0, 2]


@pytest.mark.parametrize("unit", ["words", "characters"])
def test_the_rest_is_of_the_same_work_and_each_count_opens_as_many_hits(team, books, unit):
    address, client = f"/projects/{team.project.pk}/studies/new/keyness/", team.client()
    typed = {"a-work": "甲书", "a-last": 6, "unit": unit}
    submitted(client, soup(client.get(address)), "main form.form", address, **typed)
    study = ran(Job.objects.first()).study
    page = page_of(team, study.get_absolute_url())
    assert "Group B is the rest of 甲书" in texts(page, "#findings p")[1]
    assert [group["rows"] for group in study.result["groups"]] == [6, 4]
    for link in page.select("#table-group-a td.number a")[:4]:
        hits = client.get(link["href"].replace("/?", "/figures/?download=hits.csv&")).getvalue()
        assert len(hits.splitlines()) - 1 == int(link.text)
    for word in study.result["words"][:8]:
        mode = "word" if unit == "words" else "either"
        assert figures(team, q=word["word"], mode=mode, study=study.pk, side="b")["hits"] == word["counts"][1]
    assert "A is 甲书 · chapters 1–6. B is the rest of 甲书." in drawn_text(team, study, "log-ratios")


def test_a_stored_comparison_that_took_every_work_still_says_so(team, books):
    study = study_of(books, "keyness", groups=(Group(work="甲书", last=6), Group()))
    del study.params["rest"]
    study.save()
    assert "all the other rows" in texts(page_of(team, study.get_absolute_url()), "#findings p")[1]


def test_chapters_of_no_named_work_say_whose_they_are(team, books):
    page = page_of(team, study_of(books, "keyness", groups=(Group(last=6), Group())).get_absolute_url())
    assert "several works: 甲书, 乙书." in texts(page, ".notice")[0]


def test_groups_take_ranges_and_lists_and_count_their_documents(team, essays):
    groups = Group(column="year", value="1900—1917"), Group(column="year", value="1919、1991")
    page = page_of(team, study_of(essays, "keyness", groups=groups).get_absolute_url())
    assert [text.rpartition(": ")[2] for text in texts(page, "#findings p")] == ["3.", "1."]
    assert "No row has these values: 1991." in texts(page, ".notice")


def test_a_group_follows_its_label_even_when_the_old_name_is_reused(team, essays):
    study = study_of(essays, "keyness", groups=(Group(label="旧"), Group()))
    labels.rename(essays, user=team.owner, old="旧", new="早")
    labels.rename(essays, user=team.owner, old="新", new="旧")
    page = page_of(team, study.get_absolute_url())
    assert "Group A is label “早”" in texts(page, "#findings p")[0]
    assert figures(team, q="之", study=study.pk)["hits"] == 1 + 2 + 3
    form = page_of(team, page.select_one("a[href*='new/keyness']")["href"])
    assert texts(form, "[name=a-label] [selected]") == ["早"]


def test_rates_by_one_or_two_columns(team, essays):
    address = f"/projects/{team.project.pk}/concordance/figures/"
    page = page_of(team, address, q="之", by="year", bin="10")
    assert [row[:5] for row in table_rows(page, "#table-groups")] == [
        ["1900–1909", "2", "400", "3", "75.00"],
        ["1910–1919", "3", "600", "12", "200.00"],
        ["(empty)", "1", "200", "6", "300.00"],
    ]
    links = page.select("#table-groups tbody a")
    assert [len(page_of(team, link["href"]).select(".hit")) for link in links] == [3, 12, 6]
    groups = figures(team, q="之", by=["year", "author"], bin="10", interval_unit="author")["groups"]
    assert [(*each["values"], each["documents"], each["units"], each["hits"]) for each in groups[2:4]] == [
        ("1910–1919", "乙", 2, 1, 8),
        ("1910–1919", "甲", 1, 1, 4),
    ]
    assert groups[2]["interval"] is None
    file = team.client().get(address, {"q": "之+", "mode": "pattern", "download": "hits.csv"}).getvalue()
    assert [line.split(",")[-2:] for line in file.decode().splitlines()[:3]] == [
        ["year", "author"],
        ["1900", "乙"],
        ["1905", "甲"],
    ]
    assert "author" in texts(page_of(team, address, q="之", by="author", bin="10"), ".notice")[0]


def test_nothing_is_plotted_or_split_along_a_table(team, essays, books):
    assert list(figures(team, q="之")["dispersion"]) == ["甲书", "乙书"]
    page = page_of(team, f"/projects/{team.project.pk}/concordance/figures/", q="之", corpus=essays.pk)
    assert not page.select(".chart")
    study = study_of(essays, "style")
    page = page_of(team, study.get_absolute_url())
    assert [chart["id"] for chart in page.select(".chart")] == ["chart-map", "chart-tree"]
    assert (study.result["best_split"], "no split is sought" in page.text) == (None, True)


@pytest.mark.parametrize(
    ("kind", "params"), [("style", {"work": "乙書"}), ("keyness", {"groups": (Group(work="乙書"), Group())})]
)
def test_a_misspelt_work_is_refused_with_the_nearest(books, kind, params):
    with pytest.raises(InputError, match="The nearest are: 乙书, 甲书"):
        study_of(books, kind, **params)


def test_a_deleted_control_is_noticed_on_the_page_and_in_the_workbook(team, books):
    control = imported(team, "Control", "丙书.txt", book(seed=2), plain="chapters")
    study = study_of(books, "style", work="甲书")
    assert "have changed since" not in page_of(team, study.get_absolute_url()).text
    assert "Up to chapter 6 After chapter 6" in drawn_text(team, study, "tree")
    corpora.delete_corpus(control, user=team.owner)
    assert "have changed since" in page_of(team, study.get_absolute_url()).text
    file = team.client().get(study.get_absolute_url(), {"download": "splits.xlsx"}).getvalue()
    method = (
        CalamineWorkbook.from_filelike(io.BytesIO(file))
        .get_sheet_by_name("Method", load_merged_cells=False)
        .to_python()
    )
    assert any("have changed since" in line[0] for line in method)


def test_a_control_under_its_own_chance_level_is_not_cited():
    def finding(*controls):
        works = [
            WorkStyle(name, [], [], 5, strength, chance, [], is_control=name != "甲")
            for name, strength, chance in [("甲", 4, 2), *controls]
        ]
        return split_findings(Style(5, [], [], [], [], [], [], works), ChapterNumbers([]))[0]

    assert "乙" not in finding(("乙", 3.9, 4.5))
    assert "But 丙 reaches 3.5" in finding(("乙", 3.9, 4.5), ("丙", 3.5, 2))


def test_rates_and_profiles_have_the_same_groups_and_units(team, essays):
    settings = {"by": ["label", "year"], "bin": "10", "interval_unit": "source"}
    rates = figures(team, q="之", **settings)["groups"]
    profile = study_of(essays, "profile", **settings | {"by": ("label", "year")}).result["groups"]
    expected = [("旧 · 1900–1909", 2, 1), ("旧 · 1910–1919", 1, 1), ("新 · 1910–1919", 2, 1), ("新 · ", 1, 1)]
    assert [(" · ".join(each["values"]), each["documents"], each["units"]) for each in rates] == expected
    assert [(each["group"], each["documents"]) for each in profile] == [each[:2] for each in expected]


@pytest.mark.parametrize(("column", "hits"), [("label", [6, 15]), ("title", [1, 2, 3, 4, 5, 6])])
def test_a_rate_by_a_row_s_own_field_opens_its_hits(team, essays, column, hits):
    page = page_of(team, f"/projects/{team.project.pk}/concordance/figures/", q="之", by=column)
    links = page.select("#table-groups tbody a")
    assert [len(page_of(team, link["href"]).select(".hit")) for link in links] == hits


def test_a_search_of_no_rows_has_no_groups(team, essays):
    assert figures(team, q="之", by="year", bin="10", column="year", value="1800")["groups"] == []


def test_two_documents_without_a_word_prove_little_where_its_hits_come_in_bursts(team):
    counts = [(1900, 0), (1900, 0), *((1910, hits) for hits in (0, 0, 0, 100))]
    lines = [f"{'之' * hits}{'山' * (1000 - hits)},{year}" for year, hits in counts]
    imported(team, "Bursts", "bursts.csv", "\n".join(["text,year", *lines]))
    without, bursty = figures(team, q="之", by="year")["groups"]
    assert (without["rate"], bursty["rate"]) == (0, 250)
    assert without["interval"][1] > 250
