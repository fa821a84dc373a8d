import csv
import io
import json
from datetime import date

import pytest
import xlsxwriter
from django.core.management import CommandError, call_command
from python_calamine import CalamineWorkbook

from classifier.formats.types.workbook_writer import sheet_names, write_workbook
from tests.processes import manage
from tests.samples import CLASSICAL, VERNACULAR, zipped

ADDED = ["wenbai_label", "wenbai_probability", "wenbai_decided", "wenbai_evidence"]


@pytest.fixture
def classify(tmp_path):
    def run(name, content, *flags, out=None):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        out = tmp_path / (out or f"out-{name}")
        call_command("classify", str(tmp_path / name), "--out", str(out), *flags, stderr=io.StringIO())
        return out

    return run


def cells(path, separator=","):
    return list(
        csv.reader(io.StringIO(path.read_bytes().decode("utf-8-sig"), newline=""), delimiter=separator)
    )


@pytest.mark.parametrize(("separator", "encoding"), [(",", "utf-8"), (";", "gbk"), ("\t", "utf-16")])
def test_every_row_and_cell_comes_back_in_order(classify, separator, encoding):
    rows = [
        ["我的表"],
        ["id", "正文", "备注"],
        ["007", CLASSICAL, 'a "b"\nc'],
        [],
        ["8", ""],
        ["9", f" {VERNACULAR}", "-1"],
    ]
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    name = "a.tsv" if separator == "\t" else "a.csv"
    title, header, *found = cells(classify(name, text.getvalue().encode(encoding)), separator)
    assert (title, header) == (rows[0], rows[1] + ADDED)
    assert [row[:4] for row in found] == [[*rows[2], "文言"], [""] * 4, ["8", "", "", ""], [*rows[5], "白话"]]
    assert float(found[0][4]) > 0.99
    assert all(phrase in VERNACULAR for phrase in found[3][6].split(" / "))


def test_a_workbook_keeps_its_types_and_its_other_sheets(classify):
    book = io.BytesIO()
    write_workbook(
        {"Notes": [["=x"]], "Data": [["day", "text", "n"], [date(2020, 1, 2), CLASSICAL, 1.5]]}, book
    )
    found = CalamineWorkbook.from_path(classify("a.xlsx", book.getvalue()))
    assert found.get_sheet_by_name("Notes", load_merged_cells=False).to_python() == [["=x"]]
    assert found.get_sheet_by_name("Data", load_merged_cells=False).to_python()[1][:4] == [
        date(2020, 1, 2),
        CLASSICAL,
        1.5,
        "文言",
    ]


def test_json_rows_keep_their_values_and_a_second_run_keeps_the_first(classify):
    rows = [{"text": CLASSICAL, "meta": {"tags": [1, None]}}, {"text": VERNACULAR, "half": "\ud83d"}]
    once = classify("a.json", json.dumps(rows)).read_bytes()
    found = [json.loads(line) for line in classify("b.json", once, out="c.jsonl").read_bytes().splitlines()]
    assert [{k: v for k, v in row.items() if "wenbai" not in k} for row in found] == rows
    assert [(row["wenbai_label"], row["wenbai2_label"]) for row in found] == [("文言",) * 2, ("白话",) * 2]


def test_a_cleaner_keeps_one_class_above_a_probability(classify):
    lines = f"{CLASSICAL}\n{VERNACULAR}\n\n又东三十里。\n={CLASSICAL}\n"
    kept = classify("a.txt", lines, "--keep", "文言", "--min-probability", "0.999", "--bare").read_text(
        "utf-8"
    )
    assert kept == f"{CLASSICAL}\n={CLASSICAL}\n"
    table = cells(classify("a.txt", lines, out="all.csv"))
    assert [row[0] for row in table] == ["text", CLASSICAL, VERNACULAR, "", "又东三十里。", f"'={CLASSICAL}"]


def test_a_folder_is_mirrored_and_documents_are_listed(classify, tmp_path):
    files = {
        "x/t.csv": f"text\n{CLASSICAL}",
        "1.txt": CLASSICAL,
        "2.txt": f"{VERNACULAR}\n好的",
        "p.png": b"\x89PNG",
    }
    out = classify("in.zip", zipped(files), out="results")
    assert cells(out / "x" / "t.csv")[1][:2] == [CLASSICAL, "文言"]
    assert [(row[0], row[2]) for row in cells(out / "documents.csv")[1:]] == [
        ("in.zip/1.txt", "文言"),
        ("in.zip/2.txt", "白话"),
    ]
    assert manage("classify", out / "x", "--out", tmp_path / "again").returncode == 0
    assert cells(tmp_path / "again" / "t.csv")[0][5] == "wenbai2_label"


@pytest.mark.parametrize(
    ("name", "content", "flags", "out", "cause"),
    [
        ("a.csv", "text\n之", ["--text-column", "body"], "o.csv", "no column “body”"),
        ("a.csv", "text,n\n之,1\n之,乎,2", [], "o.csv", "line 3: The row has more cells"),
        ("a.csv", "text\n之", ["--keep", "spam"], "o.csv", "no class “spam”"),
        ("a.csv", "text\n之", ["--bare"], "o.csv", "class to keep"),
        ("a.csv", "text\n之", [], "a.csv", "one of the files to read"),
        ("a.csv", "text\n之", [], "o.pdf", "must end in"),
        ("a.zip", zipped({"../up.csv": "text\n之"}), [], "o", "outside itself"),
    ],
    ids=range(7),
)
def test_a_fault_is_named_and_nothing_is_written(classify, tmp_path, name, content, flags, out, cause):
    with pytest.raises(CommandError, match=cause):
        classify(name, content, *flags, out=out)
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_a_document_gives_a_verdict_a_span(tmp_path):
    text = f"{CLASSICAL}\r\n𠮷{VERNACULAR}"
    (tmp_path / "book.txt").write_bytes(text.encode("gb18030"))
    spans = [
        json.loads(line)
        for line in manage("classify", "--document", tmp_path / "book.txt").stdout.splitlines()
    ]
    assert [(text[each["start"] : each["end"]], each["label"]) for each in spans] == [
        (CLASSICAL, "文言"),
        (f"𠮷{VERNACULAR}", "白话"),
    ]
    assert (
        len(manage("classify", "--document", "--clauses", stdin=CLASSICAL.encode()).stdout.splitlines()) == 4
    )


def test_fasttext_labels_are_not_scored_and_a_filter_keeps_them(classify):
    labelled = f"__label__白话 {CLASSICAL}\n__label__a __label__b {VERNACULAR}\n"
    plain = cells(classify("plain.txt", f"{CLASSICAL}\n{VERNACULAR}\n", out="plain.csv"))
    rows = cells(classify("ft.txt", labelled, out="x.csv"))
    assert [row[0] for row in rows] == ["label", "白话", "a b"]
    assert [row[1:] for row in rows] == plain
    kept = classify("ft.txt", labelled, "--keep", "白话", "--bare")
    assert kept.read_text("utf-8") == f"__label__a __label__b {VERNACULAR}\n"


def test_a_long_id_and_a_long_sheet_name_survive_in_a_workbook(classify):
    name = "顾客留言" * 10
    out = classify(f"{name}.jsonl", json.dumps({"id": 1234567890123456789, "text": CLASSICAL}), out="a.xlsx")
    assert (
        CalamineWorkbook.from_path(out).get_sheet_by_index(0, load_merged_cells=False).to_python()[1][0]
        == "1234567890123456789"
    )


def test_sheet_names_that_excel_refuses_are_shortened_and_kept_apart():
    wanted = ["表" * 40, "表" * 41, "a/b", "'History'"]
    names = sheet_names(wanted)
    assert len({names[name].lower() for name in wanted}) == 4
    book = xlsxwriter.Workbook(io.BytesIO())
    assert [book.add_worksheet(names[name]).name for name in wanted] == list(names.values())
