"""Reports on multi-label models."""

import io
import json

import pytest
from bs4 import BeautifulSoup
from python_calamine import CalamineWorkbook

from classifier.common.errors import InputError
from classifier.engine.evaluation.folds import FoldConfig
from classifier.models import WordList
from classifier.services.corpora import labels
from tests.label_set_corpora import add, corpus_of
from tests.multi_label_reviews import reviews
from tests.pages import soup, table_rows, texts
from tests.reports import model_of, outcome, report_on

MISSED = (("价格", "配送"), "价格实惠。<b>")
WRONGLY_GIVEN = ((), "味道很好。")
UNKNOWN = (("包装", "口味"), "味道很好，盒子破损。")
RIGHT = [(("价格", "口味"), f"价格实惠，味道很好。{number}") for number in range(27)]
TESTED = [MISSED, WRONGLY_GIVEN, UNKNOWN, ((), "今天下雨。"), *RIGHT]
# There are 56 hits and 3 mistakes. The four labels' F1 are 1, 0, 56/57 and 0.
FIGURES = [f"{112 / 115:.2%}", f"{(1 + 56 / 57) / 4:.2%}", f"{28 / 31:.2%}"]


def opened(team, address, **query):
    return soup(team.client("viewer").get(address, query, follow=True))


@pytest.fixture
def corpus(team):
    corpus = corpus_of(team, reviews(150))
    add(team, corpus, [*TESTED, (None, "送得很快。")], split="test")
    return corpus


@pytest.fixture
def model(team, corpus):
    return model_of(team, corpus, preset="multi-label")


@pytest.fixture
def report(team, corpus, model):
    return report_on(team, corpus, model.pk, "test")


def test_the_page_gives_f1_and_each_labels_mistakes_with_their_evidence(team, corpus, model):
    add(team, corpus, [(("配送",), "今天下雨，味道很好。")], split="test", was_picked=True)
    fields = {"model": model.pk, "corpus": corpus.pk, "split": "test"}
    page = outcome(team, f"/projects/{team.project.pk}/reports/", fields)
    assert texts(page, ".figures dd") == FIGURES
    assert table_rows(page, "#classes") == [
        ["价格", "28", "0", "0", "100.0%", "100.0%", "100.0%"],
        ["包装", "1", "1", "0", "–", "0.0%", "0.0%"],
        ["口味", "28", "0", "1", "96.6%", "100.0%", "98.2%"],
        ["配送", "1", "1", "0", "–", "0.0%", "0.0%"],
    ]
    assert (
        "Of the 2 rows that have none of the labels, it rightly leaves 1" in texts(page, ".plain-summary")[0]
    )
    assert texts(page, "#unknown-labels")[0].endswith("misses all their rows: 包装")
    assert texts(page, "#unlabelled")[0].endswith(": 1.")
    assert "Prior" not in texts(page, ".facts dt")
    assert "measurement: 1." in texts(page, "#picked")[0]
    assert not page.select(
        "#confusion, #chart-coverage, [action*=threshold], [action*=curve], [href*=review]"
    )

    listed = [opened(team, link["href"]) for link in page.select("#classes a")]
    assert [texts(rows, ".cases .reading") for rows in listed] == [
        [UNKNOWN[1]],
        [WRONGLY_GIVEN[1]],
        [MISSED[1]],
    ]
    assert set("味道很好") <= set("".join(texts(listed[1], ".cases mark")))
    row = opened(team, listed[1].select_one(".cases a[href*='/rows/']")["href"])
    assert (texts(row, ".painting"), row.select_one("form [name=label][type=hidden]")["value"]) == (
        [WRONGLY_GIVEN[1]],
        "口味",
    )
    assert "Micro-F1 97.39%" in opened(team, f"/projects/{team.project.pk}/reports/").text


def test_the_lists_of_rows_go_by_one_label_or_by_any(team, report):
    def count(**query):
        found = opened(team, f"/reports/{report.pk}/rows/", **query)
        return int(texts(found, "#rows [role=status]")[0].split()[2])

    lists = ("", "wrong", "missed", "wrongly_given", "right", "no_label")
    assert [count(show=show) for show in lists] == [31, 3, 2, 1, 28, 2]
    assert [count(show=show, label=2) for show in lists] == [29, 1, 0, 1, 28, 1]


def test_the_downloads_and_the_api_have_the_same_figures(team, report):
    def download(path):
        return team.client("viewer").get(f"/reports/{report.pk}/{path}").getvalue()

    page = BeautifulSoup(download("download/html/"), "html.parser")
    assert texts(page, ".figures dd") == FIGURES
    assert not page.select("script, link, form, [src], [href]")
    assert b"<svg" in download("charts/labels.svg")
    found = json.loads(download("download/json/"))
    assert (found["micro_f1"], len(found["tested_rows"])) == (pytest.approx(112 / 115), 31)
    book = CalamineWorkbook.from_filelike(io.BytesIO(download("download/xlsx/")))
    mistakes = book.get_sheet_by_name("Mistakes", load_merged_cells=False).to_python()[1:]
    assert sorted(line[:2] for line in mistakes) == [
        ["包装", "Missed"],
        ["口味", "Wrongly given"],
        ["配送", "Missed"],
    ]

    api = team.api("viewer")
    (entry,) = api.get(f"projects/{team.project.pk}/reports").json()["items"]
    whole = api.get(f"reports/{report.pk}").json()
    for reply in (entry, whole):
        assert (reply["is_multi_label"], reply["accuracy"], reply["micro_f1"]) == (
            True,
            None,
            found["micro_f1"],
        )
    assert whole["figures"]["classes"] == found["classes"]
    (item,) = api.get(f"reports/{report.pk}/rows?wrong_for=配送").json()["items"]
    assert (item["row"]["labels"], item["row"]["given"]) == (["价格", "配送"], ["价格"])
    assert api.get(f"reports/{report.pk}/rows?wrong_for=sun").status_code == 400


def test_rows_that_the_model_learned_from_are_scored_apart(team, corpus, model):
    page = opened(team, report_on(team, corpus, model.pk).get_absolute_url())
    assert (
        f"training set: 150. That can flatter a model. Without them, its micro-F1 is {FIGURES[0]}"
        in (texts(page, "#leaks")[0])
    )


def test_training_again_after_a_rename_ends_on_a_paired_comparison(team, corpus, model):
    labels.rename(corpus, user=team.owner, old="口味", new="味道")
    boxes = [(("包装",), f"盒子破损。{number}") for number in range(50)]
    add(team, corpus, boxes[:30])
    add(team, corpus, boxes[30:], split="test")
    page = outcome(team, f"/models/{model.pk}/retrain/")
    assert texts(page, "#comparison .plain-summary")[0].startswith("Topics v2 is better")
    assert texts(page, "#comparison .notice") == [
        "Topics v1 does not know these labels, so it misses all their rows: 包装"
    ]
    report = team.project.reports.get()
    row = report.rows.get(text=WRONGLY_GIVEN[1])
    shown = opened(team, f"/reports/{report.pk}/rows/{row.pk}/")
    assert texts(shown, "form.card h2") == ["味道 Topics v2", "口味 Topics v1"]


def test_a_recipe_is_cross_validated_and_picked_rows_only_teach(team):
    corpus = corpus_of(team, reviews(60))
    add(team, corpus, reviews(10, seed=1), was_picked=True)
    fields = {"model": "multi-label", "corpus": corpus.pk, "split": "train", "folds": 3, "seed": 0}
    page = outcome(team, f"/projects/{team.project.pk}/reports/cross-validate/", fields)
    (summary,) = texts(page, ".plain-summary")
    assert summary.startswith("Of 60 rows, it gives")
    assert f"Of the {sum(not labels for labels, _ in reviews(60))} rows that have none" in summary
    report = team.project.reports.get()
    assert report.accuracy > 0.9
    assert set(report.rows.values_list("fold", flat=True)) == {1, 2, 3}
    assert "Judged in fold" in opened(team, f"/reports/{report.pk}/rows/{report.rows.first().pk}/").text


@pytest.mark.parametrize("is_multi_label", [True, False], ids=["multi-label", "single-label"])
def test_the_effect_of_seed_words_is_previewed(team, is_multi_label):
    # Each row has a character of its own, so only the seed words can tell its label.
    rows = [(("sun", "rain")[number % 2], chr(0x5000 + number)) for number in range(40)]
    examples = [(label, f"{word}。") for label, word in rows]
    if is_multi_label:
        corpus = corpus_of(team, [((label,), text) for label, text in examples])
    else:
        corpus = team.corpus(examples)
    seeds = team.project.word_lists.create(name="Seeds", kind=WordList.Kind.SEED_WORDS, words=rows)
    labels.rename(corpus, user=team.owner, old="sun", new="shine")
    fields = {"model": "multi-label" if is_multi_label else "fast", "corpus": corpus.pk}
    page = outcome(team, f"/lists/{seeds.pk}/preview/", fields)
    with_seeds, without = table_rows(page, ".duel")
    assert with_seeds[1] == "100.00%"
    assert float(without[1].rstrip("%")) < 70


@pytest.mark.parametrize("preset", ["fast", "multi-label"])
def test_a_models_seed_words_follow_a_rename_into_its_cross_validation(team, preset):
    examples = [(labels, text) for labels, text in reviews(400) if len(labels) == 1]
    if preset == "multi-label":
        corpus = corpus_of(team, examples)
    else:
        corpus = team.corpus([(label, text) for (label,), text in examples])
    words = [["价格", "实惠"], ["口味", "好吃"]]
    seeds = team.project.word_lists.create(name="Seeds", kind=WordList.Kind.SEED_WORDS, words=words)
    model = model_of(team, corpus, preset=preset, list_ids=[seeds.pk])
    labels.rename(corpus, user=team.owner, old="口味", new="味道")
    report = report_on(team, corpus, model.pk, cross_validation=FoldConfig(folds=3))
    assert (report.findings["labels"], report.accuracy > 0.9) == (["价格", "味道", "配送"], True)
    if not report.is_multi_label:
        assert outcome(team, f"/reports/{report.pk}/learning-curve/").select("#more-data")


def test_kinds_that_do_not_go_together_are_refused_at_once(team, corpus, model, report):
    single = team.corpus([("口味", "味道很好。"), ("价格", "价格实惠。")], name="Single")
    assert report_on(team, single, model.pk).accuracy == 1
    refused = {
        "cannot be tested on a multi-label corpus": (corpus, "default", {}),
        "cannot be compared with a multi-label one": (single, model.pk, {"rival": "default"}),
        "knows none of the rows' labels": (team.corpus(), model.pk, {}),
        "no presets to compare": (corpus, "fast", {"rival": "auto", "cross_validation": FoldConfig()}),
    }
    for message, (tested, subject, choices) in refused.items():
        with pytest.raises(InputError, match=message):
            report_on(team, tested, subject, **choices)
    assert team.client().post(f"/reports/{report.pk}/threshold/", {"confidence": 0.5}).status_code == 400
    asked = team.client().post(f"/reports/{report.pk}/learning-curve/", follow=True)
    assert "Only the report of a single-label model" in soup(asked).text


def test_the_test_report_page_takes_a_multi_label_model(team, model):
    lines = [json.dumps({"labels": names, "text": text}) for names, text in [*TESTED, (None, "送得很快。")]]

    def result(key):
        upload = io.BytesIO("\n".join(lines).encode())
        upload.name = "rows.jsonl"
        return soup(team.client().post("/report/", {"model": key, "uploads": upload}))

    page = result(model.pk)
    assert texts(page, ".figures dd") == FIGURES
    assert texts(page, "#unlabelled")[0].endswith(": 1.")
    assert texts(page, "#wrong summary") == ["包装 1", "口味 1", "配送 1"]
    assert texts(page, "#wrong .reading") == [UNKNOWN[1], WRONGLY_GIVEN[1], MISSED[1]]
    assert "This model gives each text one label" in result("default").text


def test_pasted_rows_follow_the_given_separator_and_meaning_of_a_blank(team, model):
    rows = "label\ttext\n价格+口味\t价格实惠，味道很好。\n\t味道很好。\n"
    fields = {"model": model.pk, "rows": rows, "label_separator": "+", "empty_labels": "none"}
    page = soup(team.client().post("/report/", fields))
    assert [row[:4] for row in table_rows(page, "#classes")] == [
        ["价格", "1", "0", "0"],
        ["口味", "1", "0", "1"],
    ]


def test_the_test_report_page_offers_what_suits_the_model(team, model):
    assert opened(team, "/report/").select("[data-example]")
    assert not opened(team, "/report/", model=model.pk).select("[data-example]")
    rows = "labels\ttext\n价格,口味\t价格实惠，味道很好。\n\t今天下雨。\n"
    page = soup(team.client().post("/report/", {"model": model.pk, "rows": rows}))
    assert page.select_one(page.select_one("details.notice a")["href"])["name"] == "empty_labels"
