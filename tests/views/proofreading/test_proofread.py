import io
import json

import pytest
from python_calamine import CalamineWorkbook

from classifier.common.checkpoints import checked_by
from classifier.views.proofreading.proofread import EXAMPLES
from classifier.workflows.marking.marked_compositions import findings_in
from tests.compositions import FIRST, SECOND, THIRD, comments, edits, members, uploads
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


def opened(client, page, name):
    key = page.find("button", string=name)["value"]
    return soup(again(client, page, open=key)), key


def key_of(page):
    return page.select_one("#composition")["data-key"]


def test_a_mark_shows_its_kind_explanation_and_suggestions(client):
    page = start(client, text="余觉得<b>此言甚善。")
    assert texts(page, "#words .slip") == ["觉得"]
    assert texts(page, "#mark-1-3 .kind") == ["白话 word"]
    assert "“觉得” is a 白话 word" in str(page.select_one("#mark-1-3 template"))  # for the editor
    assert "以为" in [
        button["data-choose"] for button in page.find_all("button", attrs={"data-choose": True})
    ]
    assert not page.select("#words b")


def test_the_list_explains_only_the_marks_whose_kind_and_correction_do_not(client):
    page = start(client, text="余觉得此言甚善。吾们携手机而往。")
    explained = [item.select_one(".link").text for item in page.select("#mark-list > li:has(> .hint)")]
    assert "觉得" in texts(page, "#mark-list .link")
    assert explained == ["吾们", "手机"]


@pytest.mark.parametrize(("text", "pupils"), [(EXAMPLES[1][1], 3), (FIRST, 4)], ids=["example", "own text"])
def test_a_pasted_text_joins_the_class_but_an_example_does_not(client, text, pupils):
    page = soup(again(client, start(client, text=text), text="", uploads=uploads()))
    assert len(table_rows(page, "#class")) == pupils


@pytest.mark.parametrize("text", [THIRD, "我们今天去超市买了很多苹果，然后就回家了。"])
def test_the_page_gives_classify_s_verdict_and_no_share(client, text):
    page = start(client, text=text)
    assert texts(page, "#whole-verdict strong") == texts(soup(client.get("/", {"text": text})), ".stamp")
    assert "%" not in page.select_one(".figures").text


def test_the_class_table_sorts_and_next_pupil_keeps_its_order(client):
    page = start(client, uploads=uploads())
    assert [row[:2] for row in table_rows(page, "#class")][::2] == [["甲", "10.0"], ["丙", "0.0"]]
    assert "丁.docx is damaged" in page.select_one("details.notice").text
    assert table_rows(page, "#slips")[0][::3] == ["觉得", "2"]
    page = soup(again(client, page, sort="slips"))
    assert [row[0] for row in table_rows(page, "#class")] == ["丙", "甲", "乙"]
    page, key = opened(client, page, "丙")
    slips = [(place, place + 1, {"kind": "word"}) for place in range(6)]  # They make it the worst.
    page, _ = opened(client, soup(again(client, page, **edits(key, *slips))), "Next pupil")
    assert texts(page, "#composition h2") == ["甲 2 / 3"]


def test_the_teacher_s_marks_reach_the_table_and_everything_that_is_handed_back(client):
    page, key = opened(client, start(client, uploads=uploads()), "丙")
    changes = edits(
        key,
        (0, 4, {"kind": "pattern", "suggestion": "=1+1", "remark": "<i>甲</i>"}),
        (2, 6, {"kind": "particle", "suggestion": ""}),
        (7, 8, {"remark": "好"}),
        (0, 0, {"remark": "=2+2"}),
    )
    page = soup(again(client, page, open=-1, **changes))
    assert table_rows(page, "#class")[2] == ["丙 noted", "16.7", "0.0", "8.3", "8.3", "0.0", "12", "=2+2"]
    assert "甲.docx is needed" in again(client, page, "/proofread/download/zip/").text
    files = members(again(client, page, "/proofread/download/zip/", originals=uploads()).getvalue())
    assert list(files) == ["甲.docx", "乙.docx", "丙.docx", "class.xlsx"]
    assert [(words, said.split("\n")[:2]) for words, said in comments(files["丙.docx"])] == [
        ("是日天朗", ["白话 pattern", "Write: =1+1"]),
        ("是日天朗", ["<i>甲</i>"]),
        ("天朗气清", ["Misused particle", "Delete it."]),
        ("余", ["好"]),
        ("。", ["=2+2"]),
    ]
    book = CalamineWorkbook.from_filelike(io.BytesIO(files["class.xlsx"]))
    assert book.get_sheet_by_index(0, load_merged_cells=False).to_python()[3] == [
        "丙",
        16.7,
        0,
        8.3,
        8.3,
        0,
        2,
        12,
        "=2+2",
    ]
    marks = [row[:7] for row in book.get_sheet_by_name("Marks", load_merged_cells=False).to_python()]
    assert ["丙", "是日天朗", "", "=1+1", "<i>甲</i>", "白话 pattern", "Teacher"] in marks
    assert "丁.docx" in book.get_sheet_by_name("Worth checking", load_merged_cells=False).to_python()[0][0]
    printed = soup(again(client, page, "/proofread/download/print/")).select("article")[2]
    assert texts(printed, ".composition") == ["是日天朗1气清2，余3与友人登山。"]
    assert (texts(printed, "b"), texts(printed, "em")) == (
        ["Write: =1+1", "Delete it."],
        ["<i>甲</i>", "", "好"],
    )


def test_late_work_joins_the_class_and_a_sheet_read_again_is_not_doubled(client):
    sheet = {"a.csv": f"姓名,班级,作文\n张三,一,{FIRST}\n李四,二,{THIRD}\n".encode()}
    page = soup(
        again(client, start(client, uploads=uploads(sheet)), uploads=uploads(sheet), name_column="班级")
    )
    page = soup(again(client, page, uploads=uploads({"迟.txt": SECOND.encode()})))
    assert [row[0] for row in table_rows(page, "#class")] == ["一", "二", "迟"]
    page = soup(again(client, page, remove=page.find("button", string="二")["value"]))
    assert [row[0] for row in table_rows(page, "#class")] == ["一", "迟"]


@pytest.mark.parametrize("next_text", [{"text": THIRD}, {"text": f"{FIRST}善。", "is_new_text": "true"}])
def test_another_pasted_text_neither_takes_nor_loses_the_last_one_s_remarks(client, next_text):
    page = start(client, text=FIRST)
    page = soup(again(client, page, **next_text, **edits(key_of(page), (0, 0, {"remark": "甚好"}))))
    assert texts(page, "#remark-whole") == [""]
    assert [row[-1] for row in table_rows(soup(again(client, page, open=-1)), "#class")] == ["甚好", ""]


def test_a_word_file_that_cannot_be_written_back_gets_a_plain_copy_that_says_so(client):
    files = uploads({"甲.docx": docx(f"<w:p><w:r><w:t>{FIRST}</w:t></w:r></w:p>")})
    copy = client.post("/proofread/download/docx/", {"strictness": "normal", "uploads": files}).getvalue()
    assert [text for text, _ in comments(copy)] == ["觉得", "余"]
    assert "Its copy has no formatting" in comments(copy)[1][1]


def test_notes_follow_their_words_through_an_edit_and_outlast_a_wrong_file(client):
    page = soup(again(client, start(client, text=SECOND), dismiss="10-12"))
    picture = uploads({"a.png": b"\x89PNG\r\n\x1a\n" + bytes(99)})
    page = soup(again(client, page, uploads=picture, **edits(key_of(page), (2, 4, {"remark": "用“父”"}))))
    assert "a.png is not a kind of file" in page.select_one("#result .problem").text
    assert texts(page, "#words") == [SECOND]
    page = soup(again(client, page, text=SECOND.replace("爸爸", "父")))
    assert texts(page, ".slip.dismissed") == ["觉得"]
    assert texts(page, "#remark-whole") == ["爸爸：用“父”"]


@pytest.mark.parametrize(
    "carried",
    [
        "[",
        {"entries": [{"composition": {"name": "x", "text": "之" * 10_001}}]},
        {"notices": {"a": [{"id": "%(a)999999999s", "values": {"a": ""}}]}},
        {"notices": {"a": [{}]}},
        {
            "entries": [
                {
                    "composition": {"name": "x", "text": "之"},
                    "notes": [{"start": 0, "end": 10**6, "kind": "word"}],
                }
            ]
        },
    ],
)
def test_what_a_page_carries_is_checked(client, carried):
    assert (
        "could not be read"
        in start(client, text=FIRST, carried=json.dumps(carried)).select_one("#result").text
    )


def test_a_large_class_is_proofread_in_parts_that_can_be_stopped():
    def leave():
        raise InterruptedError

    texts_left = iter([THIRD * 700] * 20)
    with checked_by(leave), pytest.raises(InterruptedError):
        list(findings_in(texts_left))
    assert len(list(texts_left)) > 15


def test_a_word_s_renderings_come_with_its_characters(client):
    page = soup(client.get("/proofread/renderings/", {"word": "须臾"}))
    assert texts(page, ".headword")[:2] == ["须臾", "须"]
    assert texts(page, ".bar-name")[0] == "一会儿"
