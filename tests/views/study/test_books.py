import csv
import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.books import book, table_upload, upload
from tests.pages import soup, table_rows, texts
from tests.samples import CLASSICAL, VERNACULAR

pytestmark = pytest.mark.django_db


def test_a_visitor_profiles_a_book_opens_a_chapter_and_downloads_the_table(client):
    page = soup(client.post("/books/", {"uploads": upload("=甲书.txt")}))
    assert [row[3] for row in table_rows(page, "#table-chapters")] == ["100.0"] * 6 + ["0.0"] * 4
    assert table_rows(page, "#table-front-matter")[0][0] == "小序"
    assert "no quotation marks" in texts(page, ".notice")[0]
    key = page.select("#chart-along-1 a")[6]["href"].removeprefix("#chapter-")
    assert "第七回" in client.post("/books/chapter/", {"uploads": upload(), "chapter": key}).text
    body = {"carried": page.select_one("[name=carried]")["value"], "download": "works.csv"}
    rows = list(csv.reader(io.StringIO(client.post("/books/download/", body).getvalue().decode())))
    assert rows[1][:2] == ["'=甲书", "10"]
    assert client.post("/books/download/", body | {"carried": body["carried"][1:]}).status_code == 400


def test_a_wrong_heading_can_be_dropped_and_a_table_beside_a_book_is_named(client):
    page = soup(client.post("/books/", {"uploads": upload(), "drop_headings": "第十回 客至"}))
    assert len(table_rows(page, "#table-chapters")) == 9
    uploads = [upload(), SimpleUploadedFile("表.csv", b"a,b")]
    assert "表.csv is a table" in client.post("/books/", {"uploads": uploads}).text


def test_each_chapter_has_its_narration_and_speech(client):
    text = "".join(f"第{number}回 客至\n{CLASSICAL * 9}“{VERNACULAR * 9}”\n" for number in "一二")
    page = soup(client.post("/books/", {"uploads": SimpleUploadedFile("书.txt", text.encode())}))
    rows = table_rows(page, "#table-chapter-voices")
    assert [row[3::2] for row in rows] == [["100.0", "0.0", "–"]] * 2
    assert len(page.select("#chart-voices-1 .wide a")) == 4


def test_a_visitor_groups_a_table_and_opens_a_group_and_a_document(client):
    page = soup(client.post("/books/", {"uploads": table_upload()}))
    assert texts(page, "[name=by] option")[1:] == ["title", "year", "author"]
    page = soup(client.post("/books/", {"uploads": table_upload(), "by": "year", "bin": "10"}))
    number = page.select("#chart-degree a")[1]["href"].removeprefix("#group-")
    carried = {"carried": page.select_one("[name=carried]")["value"]}
    opened = soup(client.post("/books/group/", carried | {"group": number}))
    assert texts(opened, "tbody a") == ["丙篇", "丁篇"]
    file = client.post("/books/download/", carried | {"download": f"group-{number}.csv"}).getvalue().decode()
    assert "胡适" in file
    key = opened.select_one("tbody a")["href"].removeprefix("#chapter-")
    assert "丙篇" in client.post("/books/chapter/", {"uploads": table_upload(), "chapter": key}).text
    assert client.post("/books/group/", carried | {"group": "9"}).status_code == 404


def test_each_register_s_file_keeps_the_headings(client):
    body = {"file": upload(), "unit": "sentence", "column": 1}
    lines = client.post("/document/download/", body).getvalue().decode("utf-8-sig").splitlines()
    assert {line for line in book().splitlines() if line.startswith("第")} <= set(lines)


def test_a_long_text_gets_its_shares_beside_its_verdict(client):
    assert "91.6%" in client.post("/", {"text": CLASSICAL * 8 + VERNACULAR}).text
    assert "is no share" not in client.post("/", {"text": CLASSICAL}).text


def test_a_part_of_a_book_is_charted_by_its_own_numbers(client):
    text = book()[book().index("第六回") :]
    page = soup(client.post("/books/", {"uploads": SimpleUploadedFile("书.txt", text.encode())}))
    assert texts(page, ".chapter-list .faint") == ["6", "7", "8", "9", "10"]
    assert {"6", "10"} <= set(texts(page, "#chart-along-1 text"))
    assert "The first heading that was found is “第六回 客至”" in texts(page, "#reading-notices")[0]


def test_a_missed_heading_is_offered_and_can_be_chosen(client):
    def profile(**corrections):
        file = SimpleUploadedFile("书.txt", book().replace("第七回", "弟七回").encode())
        return soup(client.post("/books/", {"uploads": file, **corrections}))

    page = profile(add_headings=profile().select_one("[data-add-heading]")["data-add-heading"])
    assert len(table_rows(page, "#table-chapters")) == 10
    assert not page.select("#reading-notices")
