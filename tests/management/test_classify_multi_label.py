import csv
import io
import json

import pyarrow as pa
import pytest
from django.core.management import CommandError, call_command
from pyarrow import parquet

from classifier.common.limits import DEFAULT_LIMITS
from classifier.engine.multi_label import model_file
from classifier.formats import ReadOptions, Record, SeveralLabelsError, path_sources
from classifier.formats.records import read
from classifier.formats.shards import json_lines
from classifier.workflows.annotating import multi_label
from tests.management.test_filtering_faults import lines, rows_in
from tests.multi_label_reviews import BOTH, DELIVERY, NEITHER, TASTE, UNKNOWN, reviews_model
from tests.processes import manage

TEXTS = [TASTE, DELIVERY, BOTH, NEITHER, UNKNOWN]
ADDED = ["labels", "decided", "evidence", "has_口味", "has_配送", "probability_口味", "probability_配送"]


@pytest.fixture
def classify(tmp_path, monkeypatch):
    """Return a function that runs the command beside the same texts in three formats, and gives its words."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "m.wenbai").write_bytes(model_file.dumps(reviews_model()))
    (tmp_path / "a.jsonl").write_bytes(lines(TEXTS))
    (tmp_path / "a.csv").write_text(
        "id,text\n" + "".join(f"{n},{text}\n" for n, text in enumerate(TEXTS)), "utf-8"
    )
    parquet.write_table(pa.table({"id": range(len(TEXTS)), "text": TEXTS}), tmp_path / "a.parquet")

    def run(*arguments):
        said = io.StringIO()
        call_command("classify", "--model", "m.wenbai", *arguments, stderr=said)
        return said.getvalue()

    return run


def test_each_line_gets_its_labels_and_every_labels_probability(classify):
    done = manage("classify", "--model", "m.wenbai", stdin="\n".join(TEXTS).encode())
    verdicts = [json.loads(line) for line in done.stdout.splitlines()]
    assert [sorted(verdict["labels"]) for verdict in verdicts] == [
        ["口味"],
        ["配送"],
        ["口味", "配送"],
        [],
        [],
    ]
    assert [verdict["decided"] for verdict in verdicts] == [True, True, True, True, False]
    assert (verdicts[0]["label"], verdicts[3]["label"]) == ("口味", None)
    assert sum(verdicts[2]["probabilities"].values()) > 1.5


@pytest.mark.parametrize("given", ["jsonl", "csv", "parquet"])
@pytest.mark.parametrize("suffix", ["jsonl", "json", "parquet", "csv", "xlsx"])
def test_every_format_gets_the_list_and_two_columns_for_each_label(classify, tmp_path, given, suffix):
    said = classify(f"a.{given}", "--out", f"out.{suffix}")
    assert "Rows: 5 (口味 2, 配送 2, undecided 1, no label 1)." in said
    taste, _, both, neither, unknown = rows = rows_in(tmp_path / f"out.{suffix}")
    assert list(taste) == ["id", "text", *(f"wenbai_{name}" for name in ADDED)]
    assert [float(row["wenbai_has_配送"]) for row in rows[:4]] == [0, 1, 1, 0]
    expected = reviews_model().classify([BOTH])[0]
    assert float(both["wenbai_probability_配送"]) == pytest.approx(expected.probabilities["配送"], abs=1e-6)
    cells = [row["wenbai_labels"] for row in (both, neither, unknown)]
    if suffix in ("csv", "xlsx"):
        assert cells == [json.dumps(expected.labels, ensure_ascii=False), "[]", ""]
    else:
        assert cells == [expected.labels, [], None]
    assert unknown["wenbai_has_口味"] in (None, "")
    evidence = dict(part.split(": ") for part in both["wenbai_evidence"].split("; "))
    assert list(evidence) == expected.labels
    assert evidence["口味"].split(" / ")[0] in TASTE
    assert evidence["配送"].split(" / ")[0] in DELIVERY


@pytest.mark.parametrize("given", ["jsonl", "csv", "parquet"])
def test_a_filter_keeps_the_rows_that_have_the_label_and_reports_the_others(classify, tmp_path, given):
    reports = "--rejected", "no.jsonl", "--summary", "summary.json", "--by", "id", "--sample", "sample.jsonl"
    classify(f"a.{given}", "--out", "out.jsonl", "--keep", "配送", *reports)
    assert [row["text"] for row in rows_in(tmp_path / "out.jsonl")] == [DELIVERY, BOTH]
    rejected = rows_in(tmp_path / "no.jsonl")
    assert [(row["wenbai_reason"], row["wenbai_labels"]) for row in rejected] == [
        ("other_class", ["口味"]),
        ("other_class", []),
        ("no_evidence", None),
    ]
    assert rejected[0]["wenbai_probability"] < 0.5
    summary = rows_in(tmp_path / "summary.json")
    assert (summary["kept"], summary["decided"], summary["no_label"]) == (2, {"口味": 2, "配送": 2}, 1)
    assert summary["by"]["id"]["2"]["kept"] == 1
    sample = {row["text"]: sorted(row["labels"]) for row in rows_in(tmp_path / "sample.jsonl")}
    assert sample == {DELIVERY: ["配送"], BOTH: ["口味", "配送"]}


def test_several_labels_keep_a_row_that_has_any_and_a_threshold_is_about_those_labels(classify, tmp_path):
    def kept(*flags):
        classify("a.jsonl", "--out", "out.jsonl", "--rejected", "no.jsonl", "--bare", *flags)
        return [row["text"] for row in rows_in(tmp_path / "out.jsonl")]

    assert kept("--keep", "口味", "--keep", "配送") == [TASTE, DELIVERY, BOTH]
    assert kept("--keep", "口味", "--min-probability", "0") == [TASTE, DELIVERY, BOTH, NEITHER]
    chances = {text: reviews_model().classify([text])[0].probabilities["口味"] for text in (TASTE, BOTH)}
    between = sum(chances.values()) / 2
    assert kept("--keep", "口味", "--min-probability", str(between)) == [max(chances, key=chances.get)]
    assert "low_confidence" in [row["wenbai_reason"] for row in rows_in(tmp_path / "no.jsonl")]


def test_two_processes_give_what_one_does(classify, tmp_path, monkeypatch):
    monkeypatch.setattr(json_lines, "BLOCK_BYTES", 50)
    said = [classify("a.jsonl", "--out", f"{jobs}.jsonl", "--jobs", jobs) for jobs in "12"]
    assert said[0] == said[1]
    assert (tmp_path / "1.jsonl").read_bytes() == (tmp_path / "2.jsonl").read_bytes()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--shares"], "no shares and no passages"),
        (["--keep", "口味", "--passages"], "no shares and no passages"),
        (["--keep", "口味", "--min-share", "0.5"], "no shares and no passages"),
        (["--document"], "needs a single-label model"),
        (["--keep", "口味", "--keep", "价格"], "no class “价格”"),
        (["--bare"], "class to keep"),
        (["--model", "default", "--keep", "文言", "--keep", "白话"], "only one class"),
    ],
    ids=range(7),
)
def test_options_that_do_not_suit_the_model_are_refused(classify, flags, cause):
    with pytest.raises(CommandError, match=cause):
        classify("a.jsonl", *flags)


def test_added_names_avoid_the_users_own_and_a_label_is_never_a_formula(classify, tmp_path):
    (tmp_path / "m.wenbai").write_bytes(model_file.dumps(reviews_model("=1+1", "labels")))
    (tmp_path / "b.csv").write_text(f"text,wenbai_has_labels\n{TASTE},mine\n", "utf-8")
    classify("b.csv", "--out", "out.csv")
    header, row = csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert len(set(header)) == len(header) == 9
    assert (header[2], row[1], row[2]) == ("wenbai2_labels", "mine", '["=1+1"]')
    assert row[4].startswith("'=1+1: ")


def records_in(path, **options):
    events = read(path_sources([path]), ReadOptions(**options), DEFAULT_LIMITS)
    return [event for event in events if isinstance(event, Record)]


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "jsonl", "parquet"])
def test_a_result_is_imported_with_its_lists_whatever_the_labels_are_called(classify, tmp_path, suffix):
    (tmp_path / "m.wenbai").write_bytes(model_file.dumps(reviews_model("内容", "a,分类")))
    (tmp_path / "b.csv").write_text("\n".join(["顾客说", *TEXTS]), "utf-8")
    classify("b.csv", "--header", "--out", f"out.{suffix}")
    with pytest.raises(SeveralLabelsError):
        records_in(tmp_path / f"out.{suffix}")
    records = records_in(tmp_path / f"out.{suffix}", multi_label=True)
    assert [record.text for record in records] == TEXTS
    assert [record.labels for record in records] == [("内容",), ("a,分类",), ("a,分类", "内容"), (), None]


def test_the_users_own_labels_outrank_the_models_when_a_result_is_imported(classify, tmp_path):
    (tmp_path / "b.csv").write_text(f"label,text\n好,{BOTH}\n差,{TASTE}\n好,{NEITHER}\n", "utf-8")
    classify("b.csv", "--out", "out.csv")
    assert [record.label for record in records_in(tmp_path / "out.csv")] == ["好", "差", "好"]
    (tmp_path / "b.csv").write_text(f"text,甜,辣\n{BOTH},1,0\n{TASTE},1,1\n{NEITHER},0,1\n", "utf-8")
    classify("b.csv", "--out", "out.csv")
    records = records_in(tmp_path / "out.csv", multi_label=True)
    assert [record.labels for record in records] == [("甜",), ("甜", "辣"), ("辣",)]


def test_a_model_of_very_many_labels_says_that_they_get_no_columns(classify, tmp_path, monkeypatch):
    monkeypatch.setattr(multi_label, "MAX_LABELS_WITH_COLUMNS", 1)
    assert "more than 1 labels" in classify("a.csv", "--out", "out.csv")
    assert list(rows_in(tmp_path / "out.csv")[0])[2:] == [f"wenbai_{name}" for name in ADDED[:3]]


def test_datatrove_keeps_the_documents_that_have_the_label(classify):
    from datatrove.data import Document

    from classifier.datatrove import WenbaiFilter

    documents = [Document(text, str(number)) for number, text in enumerate(TEXTS)]
    results = WenbaiFilter("配送", model="m.wenbai").filter_batch(documents)
    assert results == [(False, "other_class"), True, True, (False, "other_class"), (False, "no_evidence")]
    assert [document.metadata["wenbai_labels"] for document in documents[:2]] == ['["口味"]', '["配送"]']
