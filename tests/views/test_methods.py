import json

import pytest

from classifier.engine.training.presets import PRESETS
from classifier.models import Job
from tests.pages import soup, table_rows, texts
from tests.processes import manage
from tests.samples import CLASSICAL, REGISTERS, as_tsv, rambling, topics
from tests.services.training.test_training import job_page, start_training
from tests.views.classify.test_classify import assert_columns_add_up, classify
from tests.workers import finished


def test_every_preset_and_method_trains_from_the_page_and_explains_itself(worker, team):
    corpus, client = team.corpus(topics(120, purity=0.9)), team.client()
    orders = [{"preset": preset} for preset in PRESETS]
    orders += [{"event_model": name} for name in ("binary", "bernoulli", "presence", "nb-logistic")]
    orders += [
        {
            "event_model": "language-model",
            "by_word": "yes",
            "order": 2,
            "prior_shares": "sea=1，hill=1, town=2",
        }
    ]
    for order in orders:
        job = finished(start_training(team, corpus, **order))
        assert bool(job_page(team, job).select("#leaderboard")) == (order.get("preset") == "auto"), order
        page = soup(
            client.post("/", {"model": job.model.pk, "title": "海浪", "text": "海浪，船，鱼，盐，潮。"})
        )
        assert texts(page, ".stamp") == ["sea"], order
        assert ("Perplexity" in page.get_text()) == ("language" in str(order))
        assert_columns_add_up(page)
        assert table_rows(soup(client.get("/keywords/", {"model": job.model.pk})), "section"), order


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"preset": "auto", "smoothing": 2}, "chooses the method"),
        ({"event_model": "complement", "smoothing": 0}, "needs smoothing"),
        ({"jieba": "full", "word_order": 2}, "do not overlap"),
        ({"character_orders": "none", "alphabetic_words": "no"}, "at least one kind"),
        ({"preset": "spam", "event_model": "language-model"}, "every token in order"),
        ({"preset": "language", "jieba": "precise"}, "either characters or words"),
        ({"order": 2}, "need the language model"),
        ({"patterns": "(?=x)"}, "not a usable expression"),
        ({"prior_shares": "sea"}, "Such as"),
    ],
)
def test_an_impossible_combination_is_explained_in_the_form(team, settings, cause):
    fields = {"name": "x", "preset": "fast", "corpora": team.corpus().pk, **settings}
    page = soup(team.client().post(f"/projects/{team.project.pk}/models/new/", fields))
    assert cause in texts(page, "main > .stack .problem")[0]
    assert page.select_one("#advanced").has_attr("open")
    assert not Job.objects.exists()


def test_the_page_shows_each_pieces_words_against_its_threshold(db):
    page = classify(rambling(500) + CLASSICAL * 2, k=15, threshold=60, target="文言")
    assert texts(page, ".stamp") == ["文言"]
    assert [len(piece.select("li")) for piece in page.select("#rule .case")] == [15, 2]
    assert [line.split()[1:3] for line in texts(page, "#rule strong")] == [["≤", "60.00"], [">", "8.00"]]


def test_the_page_shows_each_sentences_vote(db):
    page = classify("".join(text for _, text in REGISTERS[:5]), rule="vote", votes=1, target="白话")
    assert texts(page, ".stamp") == ["白话"]
    assert texts(page, "#rule .class-name") == ["文言"] * 3 + ["白话"] * 2
    assert "2 of 5" in texts(page, ".verdict")[0]


def test_the_train_command_takes_the_same_settings(tmp_path):
    (tmp_path / "rows.tsv").write_text(
        as_tsv([("spam", "win £5 now"), ("ham", "home now")] * 3), encoding="utf-8"
    )
    (tmp_path / "stop.txt").write_text("win\n")
    arguments = [
        "train",
        tmp_path / "rows.tsv",
        "--out",
        tmp_path / "model",
        "--stopwords",
        tmp_path / "stop.txt",
    ]
    manage(*arguments, "--event-model", "bernoulli", "--patterns", "money", "--rule", "vote")
    done = manage("classify", "--model", tmp_path / "model", stdin="€70\nwin".encode())
    assert [json.loads(line)["label"] for line in done.stdout.splitlines()] == ["spam", None]
    assert "--smoothing: Ensure" in manage(*arguments, "--smoothing", "-1").stderr
