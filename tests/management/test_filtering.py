import gzip
import io
import json
import os
import subprocess
from datetime import datetime
from decimal import Decimal

import psutil
import pyarrow as pa
import pytest
from django.core.management import CommandError, call_command
from pyarrow import parquet

from classifier.formats.files.compression import opener_of
from classifier.formats.shards import json_lines
from classifier.workflows import built_in
from tests.processes import MANAGE, eventually
from tests.samples import CLASSICAL, GARBLED, VERNACULAR

KEEP = "--keep", "文言"
MIXED = f"  今天我们来学习一篇课文，请大家先读一遍。\r\n{CLASSICAL}\n下面是这篇文章的翻译，希望对你有帮助。"


def lines(texts):
    rows = ({"id": n, "text": text, "meta": {"site": "ab"[n % 2]}} for n, text in enumerate(texts))
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows).encode()


def rows_in(path):
    data = path.read_bytes()
    data = opener(io.BytesIO(data)).read() if (opener := opener_of(data)) else data
    return [json.loads(line) for line in data.splitlines()]


@pytest.fixture
def classify(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, **files):
        for name, content in files.items():
            (path := tmp_path / name).parent.mkdir(exist_ok=True)
            path.write_bytes(content)
        call_command("classify", *arguments, stderr=(said := io.StringIO()))
        return said.getvalue()

    return run


def test_kept_lines_are_exact_and_every_other_has_its_reason(classify, tmp_path):
    exact = (
        f'{{"n": 1.10, "big": 123456789012345678901234567890, "x": NaN, "text": "{CLASSICAL}"}}\r'.encode()
    )
    others = lines([VERNACULAR, GARBLED, "之" * 60, "これは日本語の文章です。", None])
    content = b"\xef\xbb\xbf" + exact + b'\n\n{"text": "cut\n[1]\n\xff\n' + others
    flags = "--min-probability", "0", "--rejected", "no.jsonl.zst", "--summary", "s.json", "--by", "meta.site"
    flags += "--max-unreadable", "0.5"
    said = classify("a.jsonl", *KEEP, "--bare", "--out", "b.jsonl", *flags, **{"a.jsonl": content})
    assert (tmp_path / "b.jsonl").read_bytes() == exact + b"\n"
    assert [each["wenbai_reason"] for each in rows_in(tmp_path / "no.jsonl.zst")] == [
        *("other_class", "garbled", "repetitive", "other_language", "no_text", *["bad_line"] * 3)
    ]
    assert "a.jsonl, line 3: this is not a JSON object" in said
    summary = json.loads((tmp_path / "s.json").read_bytes())
    assert (summary["rows"], summary["kept"], summary["reasons"]["bad_line"]) == (9, 1, 3)
    assert summary["by"]["meta.site"]["b"]["reasons"] == {"garbled": 1, "other_language": 1}


def test_a_scrambled_row_is_not_kept_at_any_probability(classify, tmp_path):
    text = "矣之也曰者而焉乎其哉不於以则乃所为与夫且"
    assert "scrambled 1" in classify(
        "a.txt", *KEEP, "--min-probability", "0", "--out", "b.txt", **{"a.txt": text.encode()}
    )


@pytest.mark.parametrize("suffix", ["jsonl", "jsonl.gz", "json.gz", "jsonl.bz2", "jsonl.xz", "jsonl.zst"])
def test_each_compression_is_written_and_read_and_a_second_run_adds_its_own_columns(
    classify, tmp_path, suffix
):
    classify("a.jsonl", "--out", f"b.{suffix}", **{"a.jsonl": lines([CLASSICAL, VERNACULAR])})
    classify(f"b.{suffix}", "--out", "c.jsonl")
    assert bool(opener_of((tmp_path / f"b.{suffix}").read_bytes())) == (suffix != "jsonl")
    assert [(r["wenbai_label"], r["wenbai2_label"]) for r in rows_in(tmp_path / "c.jsonl")] == [
        ("文言",) * 2,
        ("白话",) * 2,
    ]


def test_parquet_keeps_its_types_and_goes_to_and_from_lines(classify, tmp_path):
    columns = {
        "small": pa.array([1, 2], pa.int8()),
        "text": pa.array([VERNACULAR, CLASSICAL], pa.large_string()),
        "price": [Decimal("1.10"), None],
        "when": pa.array([datetime(2020, 1, 1), None], pa.timestamp("ms", "UTC")),
        "tags": [[{"a": b"\xff"}], []],
    }
    parquet.write_table(pa.table(columns), tmp_path / "a.parquet", row_group_size=1)
    classify("a.parquet", *KEEP, "--out", "b.parquet", "--rejected", "no.parquet")
    given, kept, rejected = (parquet.read_table(tmp_path / f"{name}.parquet") for name in ("a", "b", "no"))
    assert kept.select(list(columns)) == given.slice(1)
    assert rejected.select(list(columns)) == given.slice(0, 1)
    classify("a.parquet", "--out", "c.jsonl")
    classify("c.jsonl", *KEEP, "--bare", "--out", "d.parquet")
    assert parquet.read_table(tmp_path / "d.parquet")["text"].to_pylist() == [CLASSICAL]


@pytest.mark.parametrize("name", ["a.jsonl", "a.json"])
def test_a_document_is_kept_by_its_share_or_cut_down_to_its_passages(classify, tmp_path, name):
    rows = [{"title": "课文", "page": {"text": text}} for text in (MIXED, VERNACULAR)]
    content = json.dumps(rows) if name == "a.json" else "\n".join(map(json.dumps, rows))
    classify(
        name, *KEEP, "--passages", "--out", "b.jsonl", "--rejected", "no.jsonl", **{name: content.encode()}
    )
    (row,) = rows_in(tmp_path / "b.jsonl")
    ((start, end),) = row["wenbai_passages"]
    assert row["page"]["text"] == MIXED[start:end] == CLASSICAL
    assert row["wenbai_share"] == pytest.approx(len(CLASSICAL) / len("".join(MIXED.split())), abs=1e-6)
    assert rows_in(tmp_path / "no.jsonl")[0]["wenbai_reason"] == "no_passage"
    assert "low_share 2" in classify(
        name, *KEEP, "--min-share", str(row["wenbai_share"] + 0.01), "--out", "c.jsonl"
    )
    classify(name, *KEEP, "--min-share", str(row["wenbai_share"]), "--out", "c.jsonl")
    assert rows_in(tmp_path / "c.jsonl")[0]["page"]["text"] == MIXED


def test_a_table_has_its_rejected_rows_and_counts_too(classify, tmp_path):
    table = f"站,正文\n甲,{CLASSICAL}\n,\n乙,{VERNACULAR}\n".encode("gb18030")
    flags = "--out", "b.csv.gz", "--rejected", "no.csv", "--by", "站", "--sample", "s.xlsx", "--passages"
    assert "站 = '乙': kept 0, no_passage 1" in classify("a.csv", *KEEP, *flags, **{"a.csv": table})
    assert f"[[0, {len(CLASSICAL)}]]" in gzip.decompress((tmp_path / "b.csv.gz").read_bytes()).decode()
    assert (
        (tmp_path / "no.csv")
        .read_text("utf-8-sig")
        .splitlines()[1]
        .startswith(f"乙,{VERNACULAR},no_passage,白话")
    )


@pytest.mark.parametrize("given", ["in", "in/0.jsonl.gz", "in/4.txt"])
def test_two_processes_give_the_bytes_that_one_gives(classify, tmp_path, monkeypatch, given):
    texts = [f"{text}{n}" for n in range(12_000) for text in (CLASSICAL, VERNACULAR)]
    files = {f"in/{n}.jsonl.gz": gzip.compress(lines(texts[n:]), 1) for n in range(3)}
    files["in/4.txt"] = "\n".join(texts).encode()
    found = []
    for jobs in ("1", "2"):
        (folder := tmp_path / jobs).mkdir()
        out = f"{jobs}/out" + ("" if given == "in" else ".jsonl.gz")
        flags = "--rejected", f"{jobs}/no.jsonl", "--sample", f"{jobs}/s.jsonl", "--summary", f"{jobs}/s.json"
        said = classify(given, *KEEP, "--out", out, "--jobs", jobs, *flags, **files)
        assert given.endswith(".txt") or "the text is the column “text”" in said
        files = {}
        found.append({p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()})
    assert found[0] == found[1]
    sample = rows_in(tmp_path / "1/s.jsonl")
    assert len(sample) == 100
    assert max(each["line"] for each in sample) > 20_000


def test_finished_shards_are_skipped_until_something_changes_and_a_broken_one_has_no_result(
    classify, tmp_path
):
    whole = gzip.compress(lines([f"{CLASSICAL}{n}" for n in range(999)]))
    files = {"in/a.jsonl.gz": whole, "in/b.jsonl.gz": whole[:-99], "in/c.jsonl": b"", "in/_SUCCESS": b""}
    with pytest.raises(CommandError, match="have no result: 1"):
        classify("in", *KEEP, "--out", "out", **files)
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == [".wenbai", "a.jsonl.gz", "c.jsonl"]
    said = classify("in", *KEEP, "--out", "out", **{"in/b.jsonl.gz": whole})
    assert "Written: 1,998" in said
    assert "skipped: 2." in said
    (tmp_path / "out/a.jsonl.gz").unlink()
    assert "skipped: 2." in classify("in", *KEEP, "--out", "out")
    assert "skipped" not in classify("in", *KEEP, "--out", "out", "--bare")
    assert "skipped" not in classify("in", *KEEP, "--out", "out", "--bare", "--model", "registers")


@pytest.mark.parametrize("name", ["b.jsonl.gz", "b.parquet"])
@pytest.mark.parametrize("content", [b"Not found", b"<html>\n<body><h1>502 Bad Gateway</h1></body>\n</html>"])
def test_a_failed_download_among_shards_is_named_and_ends_nothing(classify, tmp_path, name, content):
    array = json.dumps([{"text": CLASSICAL}], indent=1).encode()
    files = {"in/a.jsonl": lines([CLASSICAL]), f"in/{name}": content, "in/c.json.gz": gzip.compress(array)}
    with pytest.raises(CommandError, match="have no result: 1"):
        classify("in", *KEEP, "--out", "out", "--summary", "summary.json", **files)
    summary = json.loads((tmp_path / "summary.json").read_bytes())
    assert summary["kept"] == 2
    assert f"in/{name}" in str(summary)
    assert not list(tmp_path.glob("out/b*"))


def test_a_killed_run_leaves_whole_shards_and_no_process(tmp_path):
    (tmp_path / "in").mkdir()
    for number in range(12):
        (tmp_path / f"in/{number}.jsonl").write_bytes(lines([CLASSICAL] * 20_000))
    command = [*MANAGE, "classify", "in", *KEEP, "--out", "out", "--jobs", "2"]
    with psutil.Popen(command, cwd=tmp_path) as process:
        eventually(lambda: list(tmp_path.glob("out/.wenbai/*.done")), 60)
        children = process.children()
        process.kill()
    eventually(lambda: not any(each.is_running() and each.status() != "zombie" for each in children))
    assert {len(rows_in(path)) for path in tmp_path.glob("out/*.jsonl")} == {20_000}
    assert b"skipped" in subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stderr
    assert len(list(tmp_path.glob("out/*.jsonl"))) == 12


def test_a_pipe_streams_past_the_limits_of_uploads():
    limits = {"NBSITE_MAX_UPLOAD_BYTES": "1000", "NBSITE_MAX_UNPACKED_BYTES": "1000"}
    given = lines([CLASSICAL] * 500)
    command = [*MANAGE, "classify", *KEEP, "--bare", "--progress"]
    done = subprocess.run(
        command, input=gzip.compress(given), capture_output=True, env=os.environ | limits, check=True
    )
    assert done.stdout == given
    assert b"B/s" in done.stderr


def test_an_endless_line_is_one_bad_line(monkeypatch):
    monkeypatch.setattr(json_lines, "BLOCK_BYTES", 50)
    monkeypatch.setattr(json_lines, "MAX_LINE_BYTES", 2_000)
    found = [b.parsed([("id",)]) for b in json_lines.line_blocks(io.BytesIO(lines(["a", "b" * 9_999, "c"])))]
    assert [(list(each.numbers), [n for n, _ in each.bad_lines]) for each in found] == [([1], [2]), ([3], [])]


@pytest.mark.parametrize("name", ["a.jsonl", "a.parquet", "a.csv"])
def test_a_built_in_model_scores_a_title_only_if_it_is_named(classify, tmp_path, name):
    row = {"title": VERNACULAR * 3, "text": "学而时习之，不亦说乎"}
    (tmp_path / "a.jsonl").write_text(json.dumps(row))
    (tmp_path / "a.csv").write_text(f"title,text\n{row['title']},{row['text']}\n", "utf-8")
    parquet.write_table(pa.Table.from_pylist([row]), tmp_path / "a.parquet")

    def labels(*flags):
        classify(name, "--out", "b.jsonl", *flags)
        return [each["wenbai_label"] for each in rows_in(tmp_path / "b.jsonl")]

    assert labels() == labels(*KEEP) == labels("--model", "registers") == ["文言"]
    assert labels("--title-column", "title") == ["白话"]
    assert labels("--model", str(built_in.PATHS["default"])) == ["白话"]  # A file may have learned titles.
