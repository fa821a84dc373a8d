import json

import pytest

from tests.processes import manage
from tests.samples import REGISTERS, as_tsv, topics


@pytest.fixture
def table(tmp_path):
    def write(examples, name="rows.tsv"):
        (tmp_path / name).write_text(as_tsv(examples), encoding="utf-8")
        return tmp_path / name

    return write


def test_a_trained_file_can_be_evaluated(table, tmp_path):
    model = tmp_path / "topics.wenbai"
    trained = manage("train", table(topics(400, purity=0.8)), "--out", model)
    assert (trained.returncode, trained.stdout) == (0, "")
    assert "400 rows, 3 classes" in trained.stderr
    rows = [("sea", "海浪船鱼"), ("hill", "山石松云"), ("hill", "街楼车店"), ("town", "unknown words")]
    figures = json.loads(manage("evaluate", table(rows, "test.tsv"), "--model", model, "--json").stdout)
    assert [figures[name] for name in ("rows", "accuracy", "coverage")] == [4, 0.5, 0.75]
    assert [figures["accuracy_decided"], figures["macro_f1"]] == pytest.approx([2 / 3, (1 + 2 / 3 + 0) / 3])


def test_a_failed_training_leaves_the_earlier_file_alone(table, tmp_path):
    (tmp_path / "model").write_text("earlier")
    done = manage("train", table(REGISTERS[:3]), "--out", tmp_path / "model")
    assert done.returncode == 1
    assert "at least two classes" in done.stderr
    assert (tmp_path / "model").read_text() == "earlier"


def test_training_does_not_overwrite_its_own_input(table):
    rows = table(REGISTERS)
    assert "one of the files to read" in manage("train", rows, "--out", rows).stderr
    assert rows.read_text(encoding="utf-8") == as_tsv(REGISTERS)


def test_labels_that_are_not_the_models_must_be_mapped(table):
    rows = table([({"文言": "1", "白话": "0"}[label], text) for label, text in REGISTERS])
    refused = manage("evaluate", rows, "--json")
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "--map 1=文言" in refused.stderr
    assert (
        json.loads(manage("evaluate", rows, "--json", "--map", "1=文言", "--map", "0=白话").stdout)[
            "accuracy"
        ]
        == 1
    )
    assert "Rows left out             3" in manage("evaluate", rows, "--map", "1=文言", "--map", "0=").stdout


def test_a_probability_typed_as_a_fraction_is_not_taken_for_a_percentage(tmp_path):
    done = manage("train", tmp_path, "--out", tmp_path / "model", "--confidence", "0.9")
    assert (done.returncode, "Write 90 for 0.9" in done.stderr) == (1, True)
