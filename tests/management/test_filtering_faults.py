import csv
import io
import json
from dataclasses import replace

import pyarrow as pa
import pytest
from django.core.management import CommandError, call_command
from pyarrow import parquet
from python_calamine import CalamineWorkbook

from classifier.formats.shards import json_lines
from classifier.formats.shards.reading import ShardReader
from tests.processes import manage
from tests.samples import CLASSICAL, VERNACULAR, zipped

KEEP = "--keep", "文言"
GBK_LINE = f'{{"text": "{CLASSICAL}"}}\n'.encode("gbk")


def lines(texts, field="text"):
    rows = ({"id": number, field: text} for number, text in enumerate(texts))
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows).encode()


def rows_in(path):
    if path.suffix == ".jsonl":
        return [json.loads(line) for line in path.read_bytes().splitlines()]
    if path.suffix == ".json":
        return json.loads(path.read_bytes())
    if path.suffix == ".parquet":
        return parquet.read_table(path).to_pylist()
    if path.suffix == ".csv":
        return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    header, *rows = (
        CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False).to_python()
    )
    return [dict(zip(header, row, strict=True)) for row in rows]


@pytest.fixture
def classify(tmp_path, monkeypatch):
    """Return a function that writes the files, runs the command, and returns its error and its messages."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, files=None):
        for name, content in (files or {}).items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_bytes(content)
        said = io.StringIO()
        try:
            call_command("classify", *arguments, stderr=said)
        except CommandError as error:
            return str(error), said.getvalue()
        return "", said.getvalue()

    return run


@pytest.mark.parametrize(
    ("suffix", "jobs"),
    [("jsonl", "1"), ("jsonl", "2"), ("csv", "2"), ("xlsx", "1"), ("json", "1"), ("parquet", "1")],
)
def test_no_suffix_or_number_of_jobs_changes_the_rows_reasons_counts_or_status(
    classify, tmp_path, settings, monkeypatch, suffix, jobs
):
    settings.LIMITS = replace(settings.LIMITS, text_characters=100)
    monkeypatch.setattr(json_lines, "BLOCK_BYTES", 500)
    content = lines([CLASSICAL, VERNACULAR] * 8 + [CLASSICAL * 20, ""]) + b"{cut\n" + GBK_LINE
    flags = "a.jsonl", *KEEP, "--out", f"o.{suffix}", "--rejected", f"r.{suffix}", "--jobs", jobs

    error, _ = classify(*flags, files={"a.jsonl": content})
    assert "4 of 20 rows cannot be read or have no text (bad_line 2, no_text 1, too_long 1)" in error
    assert "line 17" in error
    assert [path.name for path in tmp_path.iterdir()] == ["a.jsonl"]

    error, said = classify(*flags, "--max-unreadable", "0.2", "--by", "site", "--summary", "s.json")
    assert not error
    assert "No row has the field “site”" in said
    kept = rows_in(tmp_path / f"o.{suffix}")
    assert [(int(row["id"]), row["text"]) for row in kept] == [(n, CLASSICAL) for n in range(0, 16, 2)]
    reasons = [row["wenbai_reason"] for row in rows_in(tmp_path / f"r.{suffix}")]
    assert reasons == ["other_class"] * 8 + ["too_long", "no_text", "bad_line", "bad_line"]
    summary = json.loads((tmp_path / "s.json").read_bytes())
    assert summary["reasons"] == {"other_class": 8, "too_long": 1, "no_text": 1, "bad_line": 2}


def test_without_a_filter_one_lost_line_fails_the_run_but_a_row_without_a_verdict_does_not(
    classify, tmp_path, settings
):
    settings.LIMITS = replace(settings.LIMITS, text_characters=100)
    content = lines([CLASSICAL] * 300 + ["", CLASSICAL * 20])
    error, said = classify("a.jsonl", "--out", "o.jsonl", files={"a.jsonl": content})
    assert (error, len(rows_in(tmp_path / "o.jsonl"))) == ("", 302)
    assert "get no verdict: 1. Lines: 302" in said
    error, _ = classify("a.jsonl", "--out", "o.jsonl", files={"a.jsonl": content + GBK_LINE})
    assert "1 of 303 rows" in error


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv", "a.parquet"])
@pytest.mark.parametrize(("without_text", "fails"), [(2, False), (3, True)])
def test_a_filter_may_lose_one_row_in_a_hundred(classify, tmp_path, name, without_text, fails):
    texts = [CLASSICAL] * (200 - without_text) + [""] * without_text
    table = "id,text\n" + "".join(f"{number},{text}\n\n" for number, text in enumerate(texts))
    parquet.write_table(pa.table({"text": texts}), tmp_path / "a.parquet")
    files = {"a.jsonl": lines(texts), "a.csv": table.encode()}
    error, said = classify(name, *KEEP, "--out", "o.csv", files=files)
    assert ("3 of 200 rows" in error) if fails else ("are left out: 2." in said and not error)


def test_a_shard_that_loses_rows_keeps_no_result_and_fails_again(classify, tmp_path):
    good = lines([CLASSICAL] * 240)
    flags = "in", *KEEP, "--out", "out", "--rejected", "no"
    assert not classify(*flags, files={"in/a.jsonl": good, "in/b.jsonl": good})[0]
    (tmp_path / "in/a.jsonl").write_bytes(good + lines([CLASSICAL] * 9, field="content"))
    for _ in range(2):
        error, said = classify(*flags)
        assert "have no result: 1" in error
        assert "in/a.jsonl: 9 of 249 rows" in said
        assert sorted(path.name for path in tmp_path.glob("[no]*/**/*.jsonl*")) == ["b.jsonl"] * 2 + [
            "b.jsonl.done"
        ]


@pytest.mark.parametrize(
    "damaged", [b"PK\x03\x04cut", b'id,text\n1,"open\n' + b"2,x\n" * 9, b"id,text\n1,\n2,x"]
)
def test_a_table_that_fails_keeps_no_result_and_ends_no_run(classify, tmp_path, damaged):
    table = f"id,text\n1,{CLASSICAL}\n".encode()
    flags = "in", *KEEP, "--out", "out", "--summary", "s.json"
    assert not classify(*flags, files={"in/a.csv": table, "in/b.csv": table})[0]
    error, _ = classify(*flags, files={"in/a.csv": damaged})
    assert "have no result: 1" in error
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["b.csv"]
    assert json.loads((tmp_path / "s.json").read_bytes())["failed_files"] == ["in/a.csv"]


def test_a_picture_beside_shards_is_skipped_but_alone_it_is_refused(classify):
    picture = b"\x89PNG\r\n\x1a\n\0\0"
    assert "p.png" in classify("in", "--out", "out", files={"in/p.png": picture})[0]
    error, said = classify("in", "--out", "out", files={"in/a.jsonl": lines([CLASSICAL])})
    assert not error
    assert "in/p.png was skipped" in said


def test_no_error_in_one_shard_ends_the_run(classify, tmp_path, monkeypatch):
    blocks = ShardReader.blocks
    monkeypatch.setattr(ShardReader, "blocks", lambda shard: [][0] if "a." in shard.name else blocks(shard))
    files = {"in/a.jsonl": lines([CLASSICAL]), "in/b.jsonl": lines([CLASSICAL])}
    error, said = classify("in", "--out", "out", files=files)
    assert "have no result: 1" in error
    assert "in/a.jsonl could not be filtered. IndexError" in said
    assert [path.name for path in tmp_path.glob("out/*.jsonl")] == ["b.jsonl"]


@pytest.mark.parametrize(("given", "kin"), [("in", "state.json"), ("in.zip", "dataset_dict.json")])
def test_files_that_describe_the_data_are_named_and_not_judged(classify, tmp_path, given, kin):
    about = json.dumps({"description": CLASSICAL}).encode()
    files = {"in/a.jsonl": lines([CLASSICAL]), "in/dataset_info.json": about, f"in/{kin}": about}
    error, said = classify(given, "--out", "out", files=files | {"in.zip": zipped(files)})
    assert not error
    assert "Rows: 1 " in said
    assert "dataset_info.json was skipped" in said
    assert [path.name for path in tmp_path.glob("out/**/*.json*") if path.suffix != ".done"] == ["a.jsonl"]


def test_a_table_from_a_shard_has_a_late_field_before_the_added_ones(classify, tmp_path):
    content = lines([CLASSICAL] * 300) + b'{"text": "x", "meta": {"late": 1}}'
    classify("a.jsonl", "--out", "o.csv", files={"a.jsonl": content})
    assert list(rows_in(tmp_path / "o.csv")[0])[:4] == ["id", "text", "meta.late", "wenbai_label"]


def test_json_lines_in_a_code_fence_lose_nothing(classify, tmp_path):
    content = b"```json\n" + lines([CLASSICAL] * 3) + b"```\n"
    assert not classify("a.jsonl", "--out", "o.jsonl", files={"a.jsonl": content})[0]
    assert len(rows_in(tmp_path / "o.jsonl")) == 3


def test_a_lone_file_that_fails_names_the_earlier_results_that_it_leaves(classify, tmp_path):
    flags = "a.jsonl", "--out", "out.csv", "--summary", "summary.json"
    error, said = classify(*flags, files={"a.jsonl": lines([CLASSICAL] * 9) + GBK_LINE})
    assert error
    assert "was not written" not in said
    classify(*flags, files={"a.jsonl": lines([CLASSICAL])})
    error, said = classify(*flags, files={"a.jsonl": lines([CLASSICAL] * 9) + GBK_LINE})
    assert error
    assert "out.csv was not written" in said
    assert "summary.json was not written" in said
    assert len(rows_in(tmp_path / "out.csv")) == 1


def test_a_folders_only_file_loses_its_earlier_result_when_it_fails(classify, tmp_path):
    classify("in", "--out", "out", files={"in/a.csv": f"text\n{CLASSICAL}".encode()})
    assert (tmp_path / "out/a.csv").exists()
    error, _ = classify("in", "--out", "out", files={"in/a.csv": b"%PDF-1.7"})
    assert error
    assert not (tmp_path / "out/a.csv").exists()


def test_parquets_nan_is_null_in_a_json_array_with_a_notice(classify, tmp_path):
    parquet.write_table(pa.table({"text": [CLASSICAL], "score": [float("inf")]}), tmp_path / "a.parquet")
    _, said = classify("a.parquet", "--out", "out.json")
    assert rows_in(tmp_path / "out.json")[0]["score"] is None
    assert "those in “score” are null in out.json" in said


def test_a_class_can_be_named_under_an_ascii_locale():
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = manage("classify", *KEEP, stdin=lines([VERNACULAR, CLASSICAL]), **ascii_only)
    assert [json.loads(line)["id"] for line in done.stdout.splitlines()] == [1]
