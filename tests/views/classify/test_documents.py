import csv
import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.pages import soup, texts
from tests.samples import CLASSICAL, VERNACULAR, docx

pytestmark = pytest.mark.django_db
BOOK = f"# <b>题</b>\r\n\r\n{CLASSICAL}\r\n={VERNACULAR}{CLASSICAL}"
SETTINGS = {"unit": "sentence", "neighbours": "on"}


def test_each_sentence_has_its_colour_and_each_paragraph_its_shares(client):
    page = soup(client.post("/document/", SETTINGS | {"text": f"{CLASSICAL}\n{VERNACULAR}{CLASSICAL}<i>"}))
    assert texts(page, "#pieces .tone-0:is(mark)") == [CLASSICAL] * 2
    assert texts(page, "#pieces .blank") == ["<i>"]
    assert texts(page, "#pieces small") == ["文言 100%", "文言 58% 白话 42%"]
    assert texts(page, "#shares dd") == ["73.2%", "26.8%"]
    assert all(page.select(link["href"]) for link in page.select(".document-map a"))


@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "utf-16"])
def test_downloads_part_the_classes_and_point_into_the_original(client, encoding):
    page = soup(
        client.post("/document/", SETTINGS | {"file": SimpleUploadedFile("书.md", BOOK.encode(encoding))})
    )
    fields = {each["name"]: each["value"] for each in page.select("[data-downloads] input")}

    def download(**more):
        return client.post("/document/download/", fields | more).getvalue().decode("utf-8-sig")

    rows = list(csv.DictReader(io.StringIO(download())))
    assert [BOOK[int(row["start"]) : int(row["end"])] for row in rows[1:]] == [
        CLASSICAL,
        f"={VERNACULAR}",
        CLASSICAL,
    ]
    assert (rows[2]["text"], rows[2]["paragraph"]) == (f"'={VERNACULAR}", "3")
    assert VERNACULAR in download(column=1)
    assert download(column=0).endswith(f"{CLASSICAL}\n{CLASSICAL}\n")


def test_a_word_file_is_read(client):
    file = SimpleUploadedFile("a.docx", docx(f"<w:p><w:r><w:t>{CLASSICAL}</w:t></w:r></w:p>"))
    assert texts(soup(client.post("/document/", SETTINGS | {"file": file})), "#pieces mark") == [CLASSICAL]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"text": " "}, "Paste a text"),
        ({"text": "42"}, "no evidence"),
        ({"text": "OK"}, "not Chinese"),
        ({"file": SimpleUploadedFile("a.txt", b" ")}, "no evidence"),
        ({"file": SimpleUploadedFile("a.pdf", b"%PDF-1.7")}, "save it as .docx"),
    ],
)
def test_what_cannot_be_judged_is_explained(client, fields, cause):
    assert cause in texts(soup(client.post("/document/", SETTINGS | fields)), "#result .notice")[0]


def long_document(client, text, address="/document/", **fields):
    upload = SimpleUploadedFile("book.txt", text.encode())
    return client.post(address, {"file": upload, "unit": "sentence", **fields})


@pytest.mark.parametrize(
    "unit", ["之\n", CLASSICAL, '"', "\n"], ids=["short lines", "prose", "one piece", "blank"]
)
def test_the_first_view_of_a_long_document_is_under_a_megabyte(client, unit):
    response = long_document(client, "学而时习之。" + unit * (200_000 // len(unit)))
    assert soup(response).select("#pieces mark")
    assert len(response.content) < 1_000_000


def test_the_parts_of_a_long_document_add_up_to_it_and_a_download_has_it_all(client):
    lines, shown, piece = [f"{CLASSICAL}{number}" for number in range(2_000)], [], 0
    while piece is not None:
        page = soup(long_document(client, "\n".join(lines), piece=piece))
        shown += texts(page, "#pieces mark")
        piece = button["value"] if (button := page.find("button", string="Next")) else None
    assert ("".join(shown), texts(page, ".pager .hint")[0]) == ("".join(lines), "Part 2 of 2")
    assert (
        texts(soup(long_document(client, "\n".join(lines), piece=10**9)), ".pager .hint")[0] == "Part 2 of 2"
    )
    download = long_document(client, "\n".join(lines), "/document/download/", column=0)
    assert download.getvalue().decode("utf-8-sig").splitlines() == lines
