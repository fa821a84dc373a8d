import csv
import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.books import book, upload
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


def test_a_wrong_heading_can_be_dropped_and_a_wrong_file_is_named(client):
    page = soup(client.post("/books/", {"uploads": upload(), "drop_headings": "第十回 客至"}))
    assert len(table_rows(page, "#table-chapters")) == 9
    assert (
        "表.csv is a table" in client.post("/books/", {"uploads": SimpleUploadedFile("表.csv", b"a,b")}).text
    )


def test_each_register_s_file_keeps_the_headings(client):
    body = {"file": upload(), "unit": "sentence", "column": 1}
    lines = client.post("/document/download/", body).getvalue().decode("utf-8-sig").splitlines()
    assert {line for line in book().splitlines() if line.startswith("第")} <= set(lines)


def test_a_long_text_gets_its_shares_beside_its_verdict(client):
    assert "91.6%" in client.post("/", {"text": CLASSICAL * 8 + VERNACULAR}).text
    assert "is no share" not in client.post("/", {"text": CLASSICAL}).text
