import csv
import io
import json

import pyarrow as pa
import pytest
from django.core.management import call_command
from pyarrow import parquet
from python_calamine import CalamineWorkbook

import classifier
from classifier.engine.training.presets import FAST
from classifier.engine.training.trainers import train
from classifier.workflows.annotating.annotations import AnnotationParams, column_prefix
from tests.degree_texts import AT_THE_STATION, ON_TEACHERS
from tests.samples import CLASSICAL, topics

LONG = ON_TEACHERS + AT_THE_STATION
SHARE = len(ON_TEACHERS) / len(LONG)
NUMBERS = ["wenbai_degree", "wenbai_share_文言", "wenbai_share_白话"]


@pytest.fixture
def classify(tmp_path):
    def run(texts, given, out, *flags):
        path = tmp_path / given
        if path.suffix == ".parquet":
            parquet.write_table(pa.table({"text": texts}), path)
        elif path.suffix == ".jsonl":
            path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
        else:
            path.write_text("\n".join(["text", *texts]), "utf-8")
        call_command("classify", str(path), "--out", str(tmp_path / out), *flags, stderr=io.StringIO())
        return tmp_path / out

    return run


def header_of(path):
    return next(csv.reader(path.read_text("utf-8-sig").splitlines()))


def expected():
    return pytest.approx([classifier.degree(LONG).value, SHARE, 1 - SHARE], abs=1e-5)


def test_a_workbook_gets_numbers_after_the_shares_in_words(classify):
    out = classify([CLASSICAL, LONG], "a.csv", "b.xlsx", "--shares")
    header, short, long = (
        CalamineWorkbook.from_path(out).get_sheet_by_index(0, load_merged_cells=False).to_python()
    )
    assert header[-4:] == ["wenbai_shares", *NUMBERS]
    assert short[-4:] == [""] * 4
    assert long[-3:] == expected()


def test_json_lines_get_numbers_or_null(classify):
    out = classify([CLASSICAL, LONG], "a.jsonl", "b.jsonl", "--shares")
    short, long = map(json.loads, out.read_bytes().splitlines())
    assert [short[name] for name in NUMBERS] == [None] * 3
    assert [long[name] for name in NUMBERS] == expected()


@pytest.mark.parametrize("text", [CLASSICAL, LONG])
def test_parquet_columns_are_numeric_even_when_empty(classify, text):
    table = parquet.read_table(classify([text], "a.parquet", "b.parquet", "--shares"))
    assert [table.schema.field(name).type for name in NUMBERS] == [pa.float64()] * 3
    assert table.schema.field("wenbai_shares").type == pa.string()


def test_they_come_after_every_other_column(classify):
    out = classify([LONG], "a.csv", "b.csv", "--shares", "--keep", "文言", "--min-share", "0.1")
    assert header_of(out)[-5:] == ["wenbai_shares", "wenbai_share", *NUMBERS]


@pytest.mark.parametrize(("text", "flags"), [(LONG, []), (CLASSICAL, ["--shares"])])
def test_they_need_both_the_flag_and_a_long_text(classify, text, flags):
    assert header_of(classify([text], "a.csv", "b.csv", *flags))[-1] == "wenbai_evidence"


def test_a_model_of_topics_gets_shares_but_no_degree():
    model = train(topics(60), FAST)
    params = AnnotationParams(shares=True).checked(model)
    assert params.kept_columns[-1] == "shares"
    assert params.class_columns == [f"share_{label}" for label in model.labels]


def test_a_share_column_from_an_earlier_run_is_not_overwritten():
    assert column_prefix(["text", "wenbai_share_文言"]) == "wenbai2_"
