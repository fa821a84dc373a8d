import json
from io import StringIO

import numpy as np
import pytest
from django.core.management import CommandError, call_command
from sklearn.metrics import f1_score
from sklearn.preprocessing import MultiLabelBinarizer

from classifier.engine.multi_label import model_file
from classifier.engine.multi_label.recipe import recipe
from classifier.engine.multi_label.training import train
from classifier.engine.text.fingerprints import fingerprints
from tests.multi_label_reviews import reviews

TAUGHT = reviews(150)


@pytest.fixture(scope="module")
def model():
    prints = np.unique(fingerprints([text for _, text in TAUGHT]))
    return train(TAUGHT, recipe({})).with_fingerprints(prints)


@pytest.fixture
def evaluate(model, tmp_path):
    (tmp_path / "model").write_bytes(model_file.dumps(model))

    def run(content, *flags, name="rows.jsonl"):
        (tmp_path / name).write_text(content, encoding="utf-8")
        out = StringIO()
        call_command("evaluate", tmp_path / name, "--model", tmp_path / "model", *flags, stdout=out)
        return json.loads(out.getvalue()) if "--json" in flags else out.getvalue()

    return run


def as_lines(examples):
    return "".join(json.dumps({"text": text, "labels": labels}) + "\n" for labels, text in examples)


def test_the_figures_are_scikit_learns_without_the_unlabelled_rows(evaluate, model):
    rows = [*reviews(60, seed=1), (("包装", "配送"), "味道很好。"), (("口味",), "OK")]
    figures = evaluate(as_lines([*rows, (None, "价格实惠。")]), "--json")
    binarizer = MultiLabelBinarizer()
    truth = binarizer.fit_transform([labels for labels, _ in rows])
    given = binarizer.transform([verdict.labels for verdict in model.classify([text for _, text in rows])])
    for average in ("micro", "macro"):
        assert figures[f"{average}_f1"] == pytest.approx(f1_score(truth, given, average=average))
    assert [row["f1"] for row in figures["classes"]] == pytest.approx(f1_score(truth, given, average=None))
    assert (figures["rows"], figures["unlabelled_left_out"], figures["seen"]) == (62, 1, 0)
    assert figures["unknown_labels"] == ["包装"]
    assert evaluate(as_lines(rows), "--json", "--map", "包装=")["unknown_labels"] == []


def test_the_text_warns_of_rows_that_the_model_learned_from(evaluate):
    lines = evaluate(as_lines(TAUGHT)).splitlines()
    assert lines[0].startswith("The model learned from 150 of these 150 rows")
    assert lines[1].startswith("On rows held out of its training, its micro-F1 was")
    assert lines[4].split()[:2] == ["Micro-F1", "100.00%"]


def test_a_file_with_one_label_a_row_is_a_test_too(evaluate):
    table = "label\ttext\n口味\t味道很好。\n价格\t价格实惠，味道很好。\n"
    for flags in ([], ["--single-label"]):
        assert evaluate(table, "--json", *flags, name="rows.tsv")["micro_f1"] == 0.8


def test_rows_with_no_label_of_the_models_are_refused(evaluate):
    with pytest.raises(CommandError, match="knows none of the rows' labels, which are: 1, 2"):
        evaluate(as_lines([(["1", "2"], "味道很好。")]))


@pytest.mark.parametrize(
    ("flags", "message"),
    [([], "gives each text one label, so"), (["--multi-label"], "needs a multi-label model")],
)
def test_a_single_label_model_refuses_rows_with_several_labels(evaluate, flags, message):
    with pytest.raises(CommandError, match=message):
        evaluate(as_lines(TAUGHT), "--model", "default", *flags)
