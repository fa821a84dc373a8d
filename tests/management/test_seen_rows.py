"""A test on rows that the model learned from says so, wherever the model's file goes."""

import json
from io import StringIO

import pytest
from django.core.management import call_command

from classifier.engine.scoring import model_file
from classifier.management.commands import train
from classifier.services.corpora import corpora
from classifier.services.trained_models import trained_models
from classifier.services.training import training
from tests.pages import soup, texts
from tests.samples import REGISTERS, as_tsv, topics
from tests.workers import ran

LEARNED = topics(100, purity=0.6)
NEW = topics(40, seed=9)


def output_of(*arguments):
    out = StringIO()
    call_command(*map(str, arguments), stdout=out, stderr=StringIO())
    return out.getvalue()


@pytest.fixture
def table(tmp_path):
    def write(rows):
        (tmp_path / "rows.tsv").write_text(as_tsv(rows), encoding="utf-8")
        return tmp_path / "rows.tsv"

    return write


@pytest.fixture
def trained(table, tmp_path):
    def write(rows, *flags):
        output_of("train", table(rows), "--out", tmp_path / "model", *flags)
        return tmp_path / "model"

    return write


def figures(rows, model):
    return json.loads(output_of("evaluate", rows, "--model", model, "--json"))


def test_evaluate_begins_with_the_rows_that_the_model_learned_from(trained, table):
    model = trained(LEARNED)
    accuracy = model_file.loads(model.read_bytes()).held_out.accuracy
    rows = table([(label, f"{text}。") for label, text in LEARNED[:25]] + NEW)
    assert output_of("evaluate", rows, "--model", model).splitlines()[:2] == [
        "The model learned from 25 of these 65 rows, so the figures below are no test of it.",
        f"On rows held out of its training, its accuracy was {accuracy:.2%}.",
    ]
    assert [figures(rows, model)[name] for name in ("rows", "seen", "held_out_accuracy")] == [
        65,
        25,
        accuracy,
    ]
    assert figures(table(NEW), model)["seen"] == 0
    assert output_of("evaluate", table(NEW), "--model", model).startswith("Rows")


def test_one_learned_row_among_many_is_named_but_spoils_no_test(trained, table):
    model = trained(LEARNED)
    assert output_of("evaluate", table(LEARNED[:1] + NEW), "--model", model).splitlines()[:2] == [
        "The model learned from 1 of these 41 rows, which may raise the figures below a little.",
        "",
    ]


def test_a_held_out_accuracy_of_too_few_rows_is_not_given(trained, table):
    model = trained(LEARNED[:20])
    said = output_of("evaluate", table(LEARNED), "--model", model)
    assert "learned from 20 of these 100" in said
    assert "held out" not in said


def test_unlabelled_rows_are_not_counted_as_learned(trained, table):
    model = trained(LEARNED + [("", text) for _, text in NEW], "--preset", "few-labels")
    assert figures(table(LEARNED + NEW), model)["seen"] == 100


def test_seen_is_null_for_a_model_without_fingerprints(trained, table, monkeypatch):
    assert json.loads(output_of("evaluate", table(REGISTERS), "--json"))["seen"] is None
    monkeypatch.setattr(train, "MAX_FINGERPRINTS", 99)
    rows = LEARNED + [("sea", "海" * 1000)] * 300  # more than is noted at once
    model = trained(rows)
    assert model_file.loads(model.read_bytes()).counts.documents.sum() == 400
    assert figures(table(LEARNED), model)["seen"] is None


def test_a_projects_model_knows_its_rows_in_its_file_and_on_the_page(team, table, tmp_path):
    corpus = corpora.create_corpus(team.project, user=team.owner, name="Texts")
    team.api().post(
        f"corpora/{corpus.pk}/rows", {"rows": [{"label": label, "text": text} for label, text in LEARNED]}
    )
    params = training.TrainingParams("Topics", "fast", [corpus.pk], [])
    ran(training.start_training(team.project, user=team.owner, params=params))
    stored = team.project.trained_models.get()
    (tmp_path / "model").write_bytes(stored.file.read())
    stored.file.close()
    assert figures(table(LEARNED + NEW), tmp_path / "model")["seen"] == 100
    page = soup(team.client().post("/report/", {"rows": as_tsv(LEARNED + NEW), "model": stored.pk}))
    assert "learned from 100 of these 140 rows" in texts(page, "#seen")[0]
    assert f"{stored.held_out_accuracy:.2%}" in texts(page, "#seen")[0]
    page = soup(team.client().post("/report/", {"rows": as_tsv(LEARNED[:1] + NEW), "model": stored.pk}))
    assert texts(page, "#seen") == [
        "The model learned from 1 of these 41 rows, which may raise the figures below a little."
    ]


def test_an_uploaded_model_brings_its_fingerprints_to_the_projects_reports(team, trained):
    data = trained(LEARNED).read_bytes()
    stored = trained_models.upload_model(team.project, user=team.owner, name="Topics", data=data)
    assert len(trained_models.seen_texts(stored)) == 100
