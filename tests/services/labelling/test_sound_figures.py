"""A figure is either sound or not shown."""

import io
import json

import pytest

from classifier.common.errors import InputError
from classifier.engine.evaluation.folds import FoldConfig
from classifier.engine.labelling.random_sample import random_sample
from classifier.models import Row, Split
from classifier.presenters.reports.downloads import WRITERS
from classifier.services.corpora import rows, splitting
from classifier.services.labelling import learning, model_labels, round_texts
from classifier.services.labelling.queue import QueueDeck
from classifier.services.reports import reports
from tests.labelling import TRUTH, comments, figures, label, labelling_of, run_jobs, take
from tests.pages import soup, texts
from tests.reports import model_of, report_on
from tests.samples import topics
from tests.workers import ran

FOREIGN = "abcdefghijklmnopqrstuvwxyz"


@pytest.fixture
def half_picked(team):
    """60 easy random rows, and 60 picked ones that no model can get right."""
    corpus = team.corpus(topics(60, classes=2, purity=1), duplicates="keep")
    hard = [(("sea", "hill")[n % 2], Row(text="田麦牛" + "井" * n, was_picked=True)) for n in range(60)]
    rows.add_rows(corpus, [*hard, ("", Row(text="海浪船鱼"))], user=team.owner)
    return corpus


@pytest.mark.parametrize("preset", ["fast", "sentiment", "auto", "few-labels"])
def test_picked_rows_teach_a_model_and_never_measure_it(team, half_picked, preset):
    stored = model_of(team, half_picked, preset=preset)
    entry = team.api().get(f"models/{stored.pk}").json()
    assert (entry["rows"], entry["picked_left_out"]) == (120, 60)
    assert entry["held_out_accuracy"] > 0.95
    page = soup(team.client().get(stored.get_absolute_url()))
    assert "left out of the measurement: 60" in texts(page, "#picked")[0]
    assert "Measured on 60 training rows" in page.text


@pytest.mark.parametrize("folding", [None, FoldConfig()])
def test_a_report_leaves_picked_rows_out_and_says_how_many(team, half_picked, folding):
    report = report_on(team, half_picked, model_of(team, half_picked).pk, cross_validation=folding)
    found = team.api().get(f"reports/{report.pk}").json()["figures"]
    assert (found["rows"], found["picked_left_out"], found["accuracy"]) == (60, 60, 1)
    assert not report.rows.filter(text__startswith="田").exists()
    assert "measurement: 60" in texts(soup(team.client().get(report.get_absolute_url())), "#picked")[0]
    WRITERS["json"](report, download := io.BytesIO())
    assert json.loads(download.getvalue())["picked_left_out"] == 60


def test_picked_rows_teach_the_other_folds(team):
    """Each random row has a word that only a picked row explains."""
    names = {letter * 4: ("sea", "hill")[place % 2] for place, letter in enumerate(FOREIGN)}
    corpus = team.corpus([(name, word) for word, name in names.items()])
    picked = [(name, Row(text=f"{word} {word}", was_picked=True)) for word, name in names.items()]
    rows.add_rows(corpus, picked, user=team.owner)
    found = reports.findings(report_on(team, corpus, "fast", cross_validation=FoldConfig(20)))
    assert (found.evaluation.rows, found.evaluation.accuracy > 0.8) == (26, True)


def test_picked_rows_never_become_the_test_set(team, half_picked):
    assert splitting.set_aside(half_picked, user=team.owner, config=FoldConfig(2)) == pytest.approx(30, abs=2)
    assert not half_picked.rows.filter(split=Split.TEST, was_picked=True).exists()
    rows.delete(half_picked, half_picked.rows.exclude(was_picked=True), user=team.owner)
    with pytest.raises(InputError, match="cannot measure a model"):
        splitting.set_aside(half_picked, user=team.owner, config=FoldConfig())


@pytest.mark.parametrize(("size", "is_shown"), [(29, False), (30, True)])
def test_no_list_gives_an_accuracy_from_under_thirty_rows(team, size, is_shown):
    corpus = team.corpus(topics(size, purity=1), duplicates="keep")
    stored = model_of(team, corpus)
    report_on(team, corpus, stored.pk)
    at = f"projects/{team.project.pk}"
    assert (team.api().get(f"{at}/models").json()["items"][0]["held_out_accuracy"] == 1) == is_shown
    assert (team.api().get(f"{at}/reports").json()["items"][0]["accuracy"] == 1) == is_shown
    for address in (f"/{at}/models/", f"/{at}/reports/", stored.get_absolute_url()):
        listed = texts(soup(team.client().get(address)), ".entries, .figures")
        assert any("%" in each for each in listed) == is_shown


def test_figures_stay_with_their_rows_when_more_are_added(team):
    labelling, owner = labelling_of(team), team.owner
    label(labelling, owner, 45)
    before = figures(labelling, owner)
    later = {f"{text}。": name for text, name in comments(100, seed=1).items()}
    rows.add_rows(labelling.corpus, [("", Row(text=text)) for text in later], user=owner)
    stored = ran(learning.save_model(labelling, user=owner)).model
    after = figures(labelling, owner)
    assert (after.sample, after.rows, after.later_rows) == (before.sample, 400, 100)
    assert after.estimates[0].shares[0].share == pytest.approx(before.estimates[0].shares[0].share, abs=0.03)
    assert stored.held_out_accuracy == pytest.approx(after.curve[-1].accuracy, abs=0.03)
    notice = texts(soup(team.client().get(labelling.get_absolute_url())), ".notice")[0]
    assert (
        f"first 400 rows, and not the 100 that were added since. Label about {after.labels_needed}" in notice
    )

    label(labelling, owner, 4 * after.labels_needed, (TRUTH | later).get)
    covered = figures(labelling, owner)
    assert (covered.rows, covered.later_rows, covered.labels_needed) == (500, 0, 0)


def test_the_labels_needed_are_the_unlabelled_rows_at_the_start_of_the_order():
    order, labelled, skipped = [1, 11, 2, 3, 12, 4, 5, 13], {1, 2, 4}, {3}
    found = random_sample(order, labelled, labelled | skipped, last_described=5)
    assert found == ({1, 2, 4}, [1, 2, 3, 4, 5], 1)
    found = random_sample(order, labelled | {11}, labelled | skipped | {11}, last_described=5)
    assert found == ({1, 11, 2}, order, 0)


def test_accept_says_how_many_rows_each_threshold_would_label(team):
    unclear = [f"米饭，很好吃，太难吃{'，汤' * n}" for n in range(20)]
    labelling, owner = labelling_of(team, [*TRUTH, *unclear]), team.owner
    label(labelling, owner, 80, lambda text: TRUTH.get(text, "差评"))
    ran(learning.save_model(labelling, user=owner))
    labelling.refresh_from_db()
    promised = {each.probability: each.rows for each in learning.figures_of(labelling).acceptable}
    choices = texts(soup(team.client().get(labelling.get_absolute_url())), "#saved .choice")
    assert choices[0].endswith(f"would label {promised[0.8]} rows")
    ran(model_labels.accept(labelling, user=owner, probability=0.99))
    assert labelling.corpus.rows.filter(split=Split.MODEL).count() == promised[0.99]
    left = figures(labelling, owner).acceptable
    assert [each.rows for each in left] == [count - promised[0.99] for count in promised.values()]


def test_a_round_reads_only_the_start_of_long_rows_and_a_saved_model_all(team, monkeypatch):
    monkeypatch.setattr(round_texts, "ROUND_CHARACTERS", 9_000)
    long = {f"{text}{'，米饭' * 100}，鹦鹉": name for text, name in list(TRUTH.items())[:60]}
    labelling, owner = labelling_of(team, long), team.owner
    label(labelling, owner, 10, long.get)
    assert figures(labelling, owner).cut_at == 150
    assert "first 150 characters" in team.client().get(f"/corpora/{labelling.corpus_id}/labelling/").text
    run_jobs()
    stored = ran(learning.save_model(labelling, user=owner)).model
    verdict = team.api().post("classify", {"texts": ["鹦鹉"], "model": stored.pk}).json()["results"][0]
    assert verdict.get("reason") != "no_evidence"
    assert figures(labelling, owner).cut_at is None


def test_whoever_holds_a_row_for_a_second_opinion_cannot_see_the_first(team):
    labelling = labelling_of(team, overlap=100)
    (turn,) = label(labelling, team.owner, 1, lambda text: "好评")
    at, client, api = f"corpora/{labelling.corpus_id}", team.client(), team.api()
    assert take(QueueDeck(labelling), team.users["editor"]).row == turn.row

    shown = api.get(f"{at}/rows/{turn.row.pk}").json()
    assert (shown["label"], shown["labeller"], shown["is_label_hidden"]) == ("", None, True)
    assert api.get(f"{at}/rows?q={turn.row.text}").json()["items"] == [shown]
    assert api.get(f"{at}/rows?label=好评").json()["items"] == []
    change = {"version": shown["version"], "title": "题"}
    assert api.send("patch", f"{at}/rows/{turn.row.pk}", change).status_code == 409
    assert "好评" not in texts(soup(client.get(f"/{at}/?q={turn.row.text}")), "table.rows")[0]
    assert not soup(client.get(f"/{at}/?label==好评")).select("table.rows")
    assert "好评" not in client.get(f"/{at}/rows/{turn.row.pk}/").text
    assert team.api("viewer").get(f"{at}/rows/{turn.row.pk}").json()["label"] == "好评"

    assert "好评" in client.get(f"/{at}/export/csv/").getvalue().decode()
    assert take(QueueDeck(labelling), team.users["editor"]).row != turn.row
