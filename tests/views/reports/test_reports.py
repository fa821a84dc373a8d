"""What a report's pages show, and what they guard against."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from classifier.engine.evaluation.folds import FoldConfig
from classifier.models import Job, Report, ReportRow
from classifier.services.reports import report_rows, reports
from tests.pages import soup, table_rows, texts
from tests.reports import model_of, report_on
from tests.samples import REGISTERS, VERNACULAR, topics
from tests.workers import finished, ran

MISLABELLED = [("文言", "<b>他们</b>来了"), ("文言", "我们今天下午一起去那家新开的饭馆吃饭吧。")]


def opened(team, address, **query):
    return soup(team.client("viewer").get(address, query, follow=True))


def shown(team, report):
    return opened(team, report.get_absolute_url())


def test_a_worker_maps_labels_tests_only_test_rows_and_the_report_outlives_its_corpus(worker, team):
    team.corpus(topics(10))
    rows = [("古" if label == "文言" else "白話", text) for label, text in [*REGISTERS, MISLABELLED[1]]]
    corpus = team.corpus(rows, split="test")
    address, fields = (
        f"/projects/{team.project.pk}/reports/",
        {"model": "default", "corpus": corpus.pk, "split": "test"},
    )
    assert texts(soup(team.client().post(address, fields)), "[for^=id_map]") == ["“古” (rows: 4)"]
    team.client().post(address, fields | {"map-古": "class-文言"})
    job = finished(Job.objects.get())
    corpus.delete()
    page = opened(team, job.get_absolute_url())
    assert table_rows(page, "#classes") == [
        ["文言", "4", "3", "1", "0", "100.00%", "75.00%", "85.71%"],
        ["白话", "3", "3", "0", "0", "75.00%", "100.00%", "85.71%"],
    ]
    assert "Of 7 rows, it gets 6 right and 1 wrong" in texts(page, ".plain-summary")[0]
    assert texts(page, "#wrong .reading") == [MISLABELLED[1][1]]
    assert "古 → 文言" in texts(page, "#method dd")


def test_a_cell_opens_its_rows_surest_first_with_their_evidence_and_a_search_narrows_them(team):
    report = report_on(team, team.corpus([*REGISTERS, *MISLABELLED, ("白话", "OK")]), "default")
    page = shown(team, report)
    assert table_rows(page, "#confusion") == [["文言", "3", "2", "0"], ["白话", "0", "3", "1"]]
    listed = opened(team, page.select_one(".matrix-wrong a")["href"])
    assert texts(listed, ".cases .reading") == [text for _, text in MISLABELLED[::-1]]
    assert all(case.select("mark") for case in listed.select(".cases > li"))
    assert texts(opened(team, page.select_one(".matrix-undecided a")["href"]), ".cases .reading") == ["OK"]
    found = opened(team, f"/reports/{report.pk}/rows/", q="图书馆")
    assert texts(found, ".cases .reading") == [VERNACULAR]
    assert texts(opened(team, found.select_one(".cases a")["href"]), ".painting") == [VERNACULAR]


def test_a_label_that_the_model_lacks_is_counted_as_missed_unless_it_is_left_out(team):
    corpus = team.corpus([*REGISTERS, ("verse", "床前明月光，疑是地上霜。")])
    kept = report_on(team, corpus, "default")
    assert kept.accuracy == 6 / 7
    assert "misses all their rows: verse" in shown(team, kept).text
    assert (
        "Rows that you left out: 1"
        in shown(team, report_on(team, corpus, "default", mapping={"verse": ""})).text
    )


def test_a_set_with_every_row_undecided_has_a_page(team):
    corpus = team.corpus([("文言", "abc"), ("白话", "xyz")] * 15, duplicates="keep")
    page = shown(team, report_on(team, corpus, "default"))
    assert texts(page, ".figures dd") == ["0.00%", "0.00%", "0.00%"]
    assert "would score 50.00%" in texts(page, ".plain-summary")[0]


def test_rows_seen_in_training_are_counted_after_normalising_and_scored_apart(team):
    taught = team.corpus([*topics(60, purity=1), ("sea", "鱼船海浪海")])
    model = model_of(team, taught)
    taught.delete()
    rows = [("sea", "魚船，海浪海！"), ("sea", "盐" * 20), ("sea", "山" * 20)]
    page = shown(team, report_on(team, team.corpus(rows), model.pk))
    assert "training set: 1. They make it look better" in texts(page, "#leaks")[0]
    assert "Of the other 2 rows it gets 1 right" in texts(page, "#leaks")[0]
    assert texts(opened(team, page.select_one("#leaks a")["href"]), ".cases .reading") == [rows[0][1]]
    page = shown(team, report_on(team, team.corpus(rows[1:] * 14, duplicates="keep"), model.pk))
    assert "Without them, its accuracy is 50.00%" in texts(page, "#leaks")[0]


def test_leaked_rows_are_not_said_to_flatter_a_model_when_they_do_not(team):
    model = model_of(team, team.corpus([*topics(60, purity=1), ("hill", "鱼船海浪海")]))
    test = team.corpus([("hill", "鱼船海浪海"), ("sea", "盐" * 20)], name="Test")
    (notice,) = texts(shown(team, report_on(team, test, model.pk)), "#leaks")
    assert "here it does not raise the accuracy" in notice
    assert "look better" not in notice


def test_a_shortcut_is_named_with_its_score(team):
    rows = [(label, text + ("！" if label == "sea" else "。")) for label, text in topics(200, classes=2)]
    page = shown(team, report_on(team, team.corpus(rows), "fast", cross_validation=FoldConfig()))
    (warning,) = texts(page, ".shortcut")
    assert warning.startswith("Punctuation alone predicts the label, scoring 100.0%")


def test_two_models_are_compared_on_the_same_rows(team):
    rows = topics(90, purity=1)
    good = model_of(team, team.corpus(rows), "Good")
    bad = model_of(
        team, team.corpus([(label.replace("town", "hill"), t) for label, t in rows], name="B"), "Bad"
    )
    fresh = [(label, text + text * 3) for label, text in topics(40, purity=1, seed=1)]
    towns = [text for label, text in fresh if label == "town"]
    report = report_on(team, team.corpus(fresh, name="Fresh"), bad.pk, rival=str(good.pk))
    page = shown(team, report)
    assert texts(page, "#comparison .plain-summary")[0].startswith("Good v1 is better")
    assert [row[2] for row in table_rows(page, ".duel")] == ["0", str(len(towns))]
    disputed = opened(team, f"/reports/{report.pk}/rows/", show="disputed")
    assert sorted(texts(disputed, ".cases .reading")) == sorted(towns)


def test_cross_validation_is_repeatable_and_can_hold_out_sources(team):
    corpus = team.corpus(topics(150))
    address = f"/projects/{team.project.pk}/reports/cross-validate/"
    fields = {"model": "fast", "corpus": corpus.pk, "split": "train", "folds": 3, "seed": 7}

    def run(**more):
        team.client().post(address, fields | more)
        return ran(Job.objects.first())

    first, second = run().report, run().report
    assert first.findings == second.findings != run(seed=8).report.findings
    assert "3 stratified folds, seed 7" in shown(team, first).text
    assert "3 different sources" in team.client().post(address, fields | {"by_source": "on"}).text
    for number, row in enumerate(corpus.rows):
        corpus.rows.filter(pk=row.pk).update(source=f"book {number % 6}")
    assert len(set(run(by_source="on").report.rows.values_list("source", "fold"))) == 6


def test_the_page_makes_as_many_queries_for_many_rows_as_for_few_and_lists_are_paged(team):
    def queries(rows):
        report = report_on(
            team, team.corpus(topics(rows), name=str(rows)), "fast", cross_validation=FoldConfig()
        )
        client = team.client()
        with CaptureQueriesContext(connection) as captured:
            client.get(report.get_absolute_url())
        return len(captured), report

    (few, _), (many, report) = queries(60), queries(600)
    assert few == many
    assert len(opened(team, f"/reports/{report.pk}/rows/").select(".cases > li")) == 50


def test_a_report_that_is_cancelled_while_it_stores_leaves_nothing(team, monkeypatch):
    order = reports.ReportParams("default", [team.corpus().pk], "")
    job, store = reports.start_report(team.project, user=team.owner, params=order), report_rows.store

    def store_then_cancel(*arguments):
        store(*arguments)
        assert (Report.objects.count(), ReportRow.objects.count()) == (0, 6)
        Job.objects.update(status="cancelled")

    monkeypatch.setattr(report_rows, "store", store_then_cancel)
    ran(job)
    assert (Job.objects.get().status, Report.with_hidden.count(), ReportRow.objects.count()) == (
        "cancelled",
        0,
        0,
    )


@pytest.mark.parametrize(
    ("fields", "cause"),
    [({"split": "test"}, "no such labelled rows"), ({"rival": "default"}, "Choose another one")],
)
def test_a_test_that_cannot_be_run_is_refused_at_once(team, fields, cause):
    fields = {"model": "default", "corpus": team.corpus().pk} | fields
    assert cause in team.client().post(f"/projects/{team.project.pk}/reports/", fields).text
    assert not Job.objects.exists()
