import io
import json

import pytest
from python_calamine import CalamineWorkbook

from tests.compositions import FIRST, SECOND, comments, members, uploads
from tests.pages import soup, submitted, table_rows, texts
from tests.samples import docx

pytestmark = pytest.mark.django_db


def start(client, **fields):
    return soup(client.post("/proofread/", {"strictness": "normal", **fields}))


def again(client, page, address="/proofread/", **fields):
    for button in page.select("#proofread button[name]"):
        button.decompose()
    for remark in page.select("textarea:not([name])"):
        remark.decompose()
    return submitted(client, page, "#proofread", address, **fields)


def test_a_mark_offers_words_with_their_counts_or_says_that_it_has_none(client):
    page = start(client, text="余觉得<b>此言甚善，欲购电脑。")
    assert texts(page, "#words .slip") == ["觉得", "电脑"]
    assert "以为" in texts(page, "#mark-1-3 [data-apply]")
    assert "no good 文言 word" in page.select(".advice")[1].text
    assert not page.select("#words b")


def test_the_class_table_sorts_and_lists_the_commonest_slips(client):
    page = start(client, uploads=uploads())
    assert table_rows(page, "#class") == [
        ["甲", "10", "1", "80.0%"],
        ["乙", "13", "3", "53.8%"],
        ["丙", "12", "0", "100.0%"],
    ]
    assert "丁.docx is damaged" in page.select_one(".notice").text
    assert [(row[0], row[2]) for row in table_rows(page, "#slips")] == [
        ("觉得", "2"),
        ("爸爸", "1"),
        ("老师", "1"),
    ]
    assert [row[0] for row in table_rows(soup(again(client, page, sort="-marks")), "#class")] == [
        "乙",
        "甲",
        "丙",
    ]


def test_notes_reach_the_table_and_everything_that_is_handed_back(client):
    page = soup(again(client, start(client, uploads=uploads()), open=1))
    page = soup(again(client, page, dismiss="5-7", **{"remark 2-4 x": "用“父”", "remark 0-0 x": "=1+1"}))
    page = soup(again(client, page, open=-1))
    assert table_rows(page, "#class")[1] == ["乙 noted", "13", "2", "69.2%"]
    assert "甲.docx is needed" in again(client, page, "/proofread/download/zip/").text
    files = members(again(client, page, "/proofread/download/zip/", uploads=uploads()).getvalue())
    assert list(files) == ["甲.docx", "乙.docx", "丙.docx", "class.xlsx"]
    assert [text for text, _ in comments(files["乙.docx"])] == ["爸爸", "爸爸", "觉得", "。"]
    assert "以为" in dict(comments(files["甲.docx"]))["觉得"]
    book = CalamineWorkbook.from_filelike(io.BytesIO(files["class.xlsx"]))
    assert book.get_sheet_by_index(0).to_python()[2] == ["乙", 13, 2, 69.2, "=1+1"]
    assert "丁.docx" in book.get_sheet_by_name("Worth checking").to_python()[0][0]
    printed = soup(again(client, page, "/proofread/download/print/")).select("article")
    assert (len(printed), texts(printed[1], ".slip"), texts(printed[1], "em")[0]) == (
        3,
        ["爸爸", "觉得"],
        "用“父”",
    )


def test_a_word_file_that_cannot_be_written_back_gets_a_plain_copy_that_says_so(client):
    files = uploads({"甲.docx": docx(f"<w:p><w:r><w:t>{FIRST}</w:t></w:r></w:p>")})
    copy = client.post("/proofread/download/docx/", {"strictness": "normal", "uploads": files}).getvalue()
    assert [text for text, _ in comments(copy)] == ["觉得", "余"]
    assert "Its copy has no formatting" in comments(copy)[1][1]


def test_notes_follow_their_words_through_an_edit_and_outlast_a_wrong_file(client):
    page = soup(again(client, start(client, text=SECOND), dismiss="5-7", **{"remark 2-4 x": "用“父”"}))
    page = soup(again(client, page, uploads=uploads({"a.png": b"\x89PNG\r\n\x1a\n" + bytes(99)})))
    assert "a.png is not a kind of file" in page.select_one("#result .problem").text
    page = soup(again(client, page, text=SECOND.replace("爸爸", "父")))
    assert texts(page, ".slip.dismissed") == ["老师"]
    assert texts(page, "#remark-whole") == ["爸爸：用“父”"]


@pytest.mark.parametrize(
    "carried",
    [
        "[",
        {"compositions": [{"name": "x", "text": "之" * 10_001}]},
        {"notices": [{"id": "%(a)999999999s", "values": {"a": ""}}]},
        {"notices": [{}]},
    ],
)
def test_what_a_page_carries_is_checked(client, carried):
    assert (
        "could not be read"
        in start(client, text=FIRST, carried=json.dumps(carried)).select_one("#result").text
    )


def test_a_word_s_renderings_come_with_its_characters(client):
    page = soup(client.get("/proofread/renderings/", {"word": "须臾"}))
    assert texts(page, ".headword")[:2] == ["须臾", "须"]
    assert texts(page, ".bar-name")[0] == "一会儿"
