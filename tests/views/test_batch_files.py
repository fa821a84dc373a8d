import csv
import io
import json
import zipfile

import pyarrow as pa
import xlsxwriter
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from pyarrow import parquet
from python_calamine import CalamineWorkbook

from classifier.models import BatchFile, Job, StoredFile, TrainedModel
from classifier.services.trained_models.trained_models import Version
from tests.multi_label_reviews import BOTH, NEITHER, TASTE, UNKNOWN, reviews_model
from tests.pages import confirmed, soup, table_rows, texts
from tests.samples import CLASSICAL, VERNACULAR, zipped
from tests.workers import finished

TABLE = f"原句,译文\n{CLASSICAL},{VERNACULAR}\n{VERNACULAR},{CLASSICAL}\n"


def step(team, address, fields):
    target = team.client().post(address, fields)["Location"]
    finished(Job.objects.first())
    return soup(team.client().get(target))


def uploaded(team, name, content, model="default"):
    page = step(
        team,
        f"/projects/{team.project.pk}/files/",
        {"file": SimpleUploadedFile(name, content), "model": model},
    )
    return page, BatchFile.objects.first().get_absolute_url()


def test_a_table_is_previewed_corrected_classified_filtered_and_deleted(worker, team):
    _, address = uploaded(team, "表.csv", TABLE.encode("gbk"))
    step(team, f"{address}read/", {"header": "True"})
    page = step(team, f"{address}read/", {"header": "True", "text_column": "译文"})
    assert texts(page, "#preview th") == ["原句", "译文 Text column"]
    assert table_rows(page, "#preview")[0] == [CLASSICAL, VERNACULAR]

    def result(**choices):
        figures = texts(step(team, address, choices), "#outcome dd")
        return figures, team.client("viewer").get(f"{address}download/").getvalue().decode(
            "utf-8-sig"
        ).splitlines()

    figures, lines = result()
    assert (figures, [line.split(",")[2] for line in lines]) == (["2", "0"], ["wenbai_label", "白话", "文言"])
    assert result(keep="文言", bare="on") == (["2", "0", "1"], TABLE.splitlines()[::2])
    assert StoredFile.objects.count() == 2
    confirmed(team.client(), f"{address}delete/")
    assert not StoredFile.objects.exists()


def test_the_fields_of_json_are_offered_as_text_columns_under_their_own_names(worker, team):
    row = {"text": CLASSICAL, "meta": {"note": VERNACULAR}}
    page, _ = uploaded(team, "a.jsonl", (json.dumps(row) + "\n").encode() * 2)
    assert texts(page, "#id_text_column option") == ["Automatic", "text", "meta.note"]


def test_the_form_shows_the_choices_that_gave_the_result(worker, team):
    _, address = uploaded(team, "a.csv", f"text\n{CLASSICAL}\n".encode())
    page = step(team, address, {"keep": "文言", "min_probability": "57", "bare": "on"})
    assert texts(page, "#id_keep [selected]") == ["Only 文言"]
    assert page.select_one("#id_min_probability")["value"] == "57"
    assert page.select_one("#id_bare").has_attr("checked")


def test_the_page_names_the_rows_that_a_filter_drops_for_having_no_text(worker, team):
    _, address = uploaded(team, "a.csv", f"id,text\n1,{CLASSICAL}\n2,\n,\n4,{VERNACULAR}\n".encode())
    page = step(team, address, {"keep": "文言"})
    assert texts(page, "#outcome dd") == ["3", "1", "1"]
    assert texts(page, "#outcome .notice li") == [
        "a.csv: rows that have no text, and are left out: 1. Lines: 3"
    ]


def test_a_zip_comes_back_as_a_zip_and_a_bad_file_is_explained(worker, team):
    _, address = uploaded(
        team, "all.zip", zipped({"a/x.csv": f"text\n{CLASSICAL}", "y.jsonl": '{"text": "之"}'})
    )
    step(team, address, {})
    archive = zipfile.ZipFile(io.BytesIO(team.client().get(f"{address}download/").getvalue()))
    assert archive.namelist() == ["a/x.csv", "y.jsonl"]
    page, _ = uploaded(team, "a.pdf", b"%PDF-1.7")
    assert "save it as .docx" in texts(page, "#preview .problem")[0]


def orders(count):
    rows = [[number, VERNACULAR if number % 2 else CLASSICAL, "东门店"] for number in range(count)]
    return [["订单号", "顾客留言", "门店"], *rows]


def sheets_of(team, address):
    book = CalamineWorkbook.from_filelike(io.BytesIO(team.client().get(f"{address}download/").getvalue()))
    return {
        name: len(book.get_sheet_by_name(name, load_merged_cells=False).to_python()) - 1
        for name in book.sheet_names
    }


def test_every_sheet_with_the_column_is_judged_and_the_others_are_named(worker, team):
    out = io.BytesIO()
    with xlsxwriter.Workbook(out) as book:
        tables = {"一月": orders(40), "二月": orders(60), "三月": orders(30), "合计": [["月", "数"], [1, 40]]}
        for name, rows in (tables | {"底稿": orders(4)}).items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
        sheet.hide()
    page, address = uploaded(team, "订单.xlsx", out.getvalue())
    for shown in (page, step(team, address, {})):
        remarks = " ".join(texts(shown, "main"))
        assert all(word in remarks for word in ("“合计” was not read", "底稿", "formulas"))
    assert texts(shown, "#outcome dd")[0] == "130"
    assert sheets_of(team, address) == {"一月": 40, "二月": 60, "三月": 30, "合计": 1}
    step(team, address, {"keep": "文言"})
    assert sheets_of(team, address) == {"一月": 20, "二月": 30, "三月": 15}
    assert [box["value"] for box in page.select("[name=sheets][checked]")] == ["一月", "二月", "三月"]
    page = step(team, f"{address}read/", {"sheets": ["二月", "底稿"]})
    assert "“一月” was not read, because it was not chosen" in " ".join(texts(page, "main"))
    step(team, address, {"keep": "文言"})
    assert sheets_of(team, address) == {"二月": 30, "底稿": 2}


def test_a_title_is_scored_only_when_the_page_says_so_and_an_old_result_says_that_it_is_old(worker, team):
    page, address = uploaded(team, "a.csv", f"标题,内容\n{VERNACULAR * 3},学而时习之\n".encode())

    def label():
        assert step(team, address, {}).select("#outcome")
        return team.client().get(f"{address}download/").getvalue().decode().splitlines()[1].split(",")[2]

    assert (texts(page, "#preview th"), label()) == (["标题", "内容 Text column"], "文言")
    page = step(team, f"{address}read/", {"title_column": "标题"})
    assert (len(page.select("#outdated")), len(page.select("#outcome"))) == (1, 0)
    assert (texts(page, "#preview th")[0], label()) == ("标题 Title column", "白话")


def test_the_first_guess_is_the_column_of_sentences_and_a_lone_header_is_no_text(worker, team):
    table = f"评价,说了什么\n1,{VERNACULAR}\n5,{CLASSICAL}\n5,{VERNACULAR}\n"
    assert texts(uploaded(team, "a.csv", table.encode())[0], "#preview th")[1] == "说了什么 Text column"
    _, address = uploaded(team, "b.csv", f"顾客留言\n{VERNACULAR}\n{CLASSICAL}\n".encode())
    assert texts(step(team, address, {}), "#outcome dd")[0] == "2"


def test_parquets_nan_becomes_null_and_the_page_says_so(worker, team):
    content = io.BytesIO()
    columns = {
        "parts": [[{"text": CLASSICAL, "weight": float("inf")}], [{"text": VERNACULAR, "weight": 1.0}]],
        "score": [float("nan"), 0.5],
    }
    parquet.write_table(pa.table(columns), content)
    _, address = uploaded(team, "a.parquet", content.getvalue())
    assert "those in “score” are null" in " ".join(texts(step(team, address, {}), "#outcome"))
    rows = map(json.loads, team.client().get(f"{address}download/").getvalue().splitlines())
    assert [(row["parts"][0]["weight"], row["score"]) for row in rows] == [(None, None), (1.0, 0.5)]


def test_a_multi_label_model_counts_rows_by_label_and_offers_no_sample_check(worker, team):
    stored = TrainedModel(
        project=team.project,
        author=team.owner,
        name="Aspects",
        preset="multi-label",
        corpus_names=[],
        list_names=[],
    )
    Version(stored, reviews_model()).save()
    content = "\n".join(["text", TASTE, BOTH, NEITHER, UNKNOWN]).encode()
    page, address = uploaded(team, "a.csv", content, model=stored.pk)
    assert texts(page, "[name=keep] option") == ["All rows", "Rows that have 口味", "Rows that have 配送"]

    def column(name):
        lines = team.client().get(f"{address}download/").getvalue().decode("utf-8-sig").splitlines()
        return [row[name] for row in csv.DictReader(lines)]

    page = step(team, address, {})
    assert texts(page, "#outcome dt, #outcome dd") == ["Rows", "4", "Undecided", "1", "With no label", "1"]
    assert texts(page, "#outcome .bar-name, #outcome .bars .number") == ["口味", "2", "配送", "1"]
    assert column("wenbai_has_配送") == ["0", "1", "0", ""]
    step(team, address, {"keep": "口味"})
    assert column("text") == [TASTE, BOTH]

    file = BatchFile.objects.get()
    assert texts(page, "#outcome a") == ["Download"]
    assert not file.sampled_rows.exists()
    refused = team.client().get(reverse("check_sample", args=[file.pk]), follow=True)
    assert "cannot be checked by sample" in refused.content.decode()
    assert "cannot be checked by sample" in team.api().get(f"files/{file.pk}/estimates").content.decode()
