"""The shapes that other programs give to JSON."""

import json

import pytest

from tests.formats.helpers import ROWS, read_file


def read_json(value, **options):
    return read_file("a.json", json.dumps(value, ensure_ascii=False), **options)


def task(text, *labels):
    chosen = [{"result": [{"type": "choices", "value": {"choices": [label]}}]} for label in labels]
    guess = [{"result": [{"value": {"choices": ["a model's guess"]}}]}]
    return {"id": 1, "annotations": chosen, "predictions": guess, "data": {"text": text}}


def cats(label):
    return {name: float(name == label) for name in ("文言", "白话")}


OBJECTS = [{"label": label, "text": text} for label, text in ROWS]
SHAPES = {
    "nested": [{"meta": {"label": label}, "data": {"text": text}} for label, text in ROWS],
    "Label Studio": [task(text, label, label) for label, text in ROWS],
    "doccano": [{"id": 1, "text": text, "label": [label], "Comments": []} for label, text in ROWS],
    "spaCy": [{"text": text, "cats": cats(label)} for label, text in ROWS],
    "spaCy pairs": [[text, {"cats": cats(label)}] for label, text in ROWS],
    "pandas split": {"columns": ["label", "text"], "index": [0, 1, 2, 3], "data": ROWS},
    "under ids": {f"r{n}": row for n, row in enumerate(OBJECTS)},
    "under splits": {"train": OBJECTS[:3], "test": OBJECTS[3:]},
    "wrapped twice": {"code": 0, "data": {"total": 4, "items": OBJECTS}},
}


@pytest.mark.parametrize("shape", SHAPES)
def test_it_imports_with_no_options(shape):
    assert read_json(SHAPES[shape]).rows == ROWS


def test_the_key_that_a_row_stood_under_is_kept():
    assert read_json(SHAPES["under ids"]).records[1].columns == {"id": "r1"}
    assert read_json(SHAPES["under splits"]).records[3].columns == {"split": "test"}


def test_a_dotted_path_names_a_column():
    rows = [{"a": {"first": text, "second": "另一句话"}, "b": {"kind": label}} for label, text in ROWS]
    assert read_json(rows, text_column="a.first", label_column="b.kind").rows == ROWS


def test_a_list_of_paragraphs_is_one_text():
    poems = [{"title": "山行", "paragraphs": ["山高。", "水长。"]}, {"title": "归", "paragraphs": ["日暮。"]}]
    assert read_json(poems).rows == [("", "山高。\n水长。"), ("", "日暮。")]


def test_annotators_who_disagree_make_no_class_and_a_prediction_is_no_label():
    tasks = [task("山高。", "文言", "白话"), task("水长。"), task("走吧。", "白话")]
    reading = read_json(tasks, multi_label=False)
    assert reading.rows == [("", "水长。"), ("白话", "走吧。")]
    assert len(reading.skipped) == 1


def test_a_rejected_row_is_skipped_and_reported():
    answers = ["accept", "reject", "ignore", "accept"]
    reading = read_json([row | {"answer": answer} for row, answer in zip(OBJECTS, answers, strict=True)])
    assert reading.rows == [ROWS[0], ROWS[3]]
    assert [reason for _, reason in reading.skipped] == [
        "The annotator rejected or ignored the row's label."
    ] * 2
