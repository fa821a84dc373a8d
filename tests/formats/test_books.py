import io

import docx
import pytest

from classifier.common.errors import InputError
from classifier.common.limits import DEFAULT_LIMITS
from classifier.formats import ReadOptions, path_sources
from classifier.formats.book_files import read_books
from classifier.structure.headings.numerals import number_of
from tests.formats.helpers import read_file, source, zipped
from tests.needs import shared_data

BODY = "客自远方来，余设酒以待之。"


def chapters(content, name="书.txt", notices=None, **options):
    say = (lambda each: notices.append(str(each))) if notices is not None else print
    (book,) = read_books([source(name, content)], ReadOptions(**options), DEFAULT_LIMITS, say)
    assert "".join(book.text[each.start : each.end] for each in book.chapters).strip() == book.text.strip()
    return [(each.number, each.heading) for each in book.chapters]


def with_bodies(headings):
    return "".join(f"{heading}\n{BODY}\n" for heading in headings)


@pytest.mark.parametrize(
    ("numeral", "number"),
    [
        ("十", 10),
        ("廿三", 23),
        ("一百一", 101),
        ("一百零一", 101),
        ("一〇一", 101),
        ("一百一十", 110),
        ("１２", 12),
    ],
)
def test_numerals(numeral, number):
    assert number_of(numeral) == number


@pytest.mark.parametrize(
    "headings",
    [
        ["第一回 客至", "第二回　夜饮", "第三回：送别"],
        ["第一回客至", "第二回夜饮", "第三回送别"],
        ["第1章", "第 2 章 夜饮", "第３章"],
        ["卷一", "卷之二", "卷第三"],
        ["学而第一", "为政第二", "八佾第三"],
        ["第一篇 客至", "第二篇 夜饮", "第三篇 送别"],
        ["【第一回】客至", "【第二回】夜饮", "【第三回】送别"],
        ["Chapter I", "CHAPTER 2. Night", "Chapter 3"],
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_headings_are_found_and_their_table_of_contents_is_listed_apart(headings, line_end):
    text = "\n".join(["目录", *headings, with_bodies(headings)]).replace("\n", line_end)
    assert chapters(text) == [(0, "目录"), *enumerate(headings, 1)]


@pytest.mark.parametrize(
    "mention",
    [
        "第三回中已有交代。",
        "第三回说到黛玉进府",
        "此事见第三回",
        "第三回，他又来了",
        "（第一回完）",
        "第九回 误入",
    ],
)
def test_a_mention_is_no_chapter(mention):
    text = with_bodies(["第一回 客至", mention, "第二回 夜饮", "第三回 送别"])
    assert [number for number, _ in chapters(text)] == [1, 2, 3]


def word_document():
    document, out = docx.Document(), io.BytesIO()
    for heading in ("客至", "夜饮"):
        document.add_heading(heading, 1)
        document.add_heading("其一", 2)
        document.add_paragraph(BODY)
    document.save(out)
    return out.getvalue()


def epub():
    items = "".join(f'<item id="c{n}" href="{n}.xhtml" media-type="application/xhtml+xml"/>' for n in (1, 2))
    spine = '<spine><itemref idref="c1"/><itemref idref="c2"/></spine>'
    container = '<container><rootfiles><rootfile full-path="a.opf"/></rootfiles></container>'
    pages = {
        f"{n}.xhtml": f"<html><body><h2>{heading}</h2><p>{BODY}</p></body></html>"
        for n, heading in enumerate(("客至", "夜饮"), 1)
    }
    package = f"<package><manifest>{items}</manifest>{spine}</package>"
    return zipped(
        {"mimetype": "application/epub+zip", "META-INF/container.xml": container, "a.opf": package, **pages}
    )


@pytest.mark.parametrize(
    ("name", "make"),
    [("书.md", lambda: with_bodies(["## 客至", "## 夜饮"])), ("书.docx", word_document), ("书.epub", epub)],
)
def test_a_file_s_own_headings_need_no_number(name, make):
    assert chapters(make(), name) == [(1, "客至"), (2, "夜饮")]


def test_mandoku_s_stars_mark_headings():
    text = "# -*- mode: mandoku -*-\n" + with_bodies(["** 客至", "** 夜饮"])
    assert chapters(text) == [(1, "客至"), (2, "夜饮")]


def test_a_gap_is_named_and_can_be_corrected():
    text, notices = with_bodies(["第一回 客至", "弟二回 夜饮", "第三回 送别", "第四回 注释"]), []
    assert len(chapters(text, notices=notices)) == 3
    assert "these numbers: 2." in notices[0]
    corrected = chapters(text, add_headings="弟二回", drop_headings="第四回 注释")
    assert corrected == [(1, "第一回 客至"), (2, "弟二回 夜饮"), (3, "第三回 送别")]


def test_a_book_is_imported_as_a_row_for_each_chapter():
    text = with_bodies(["序", "第一回 客至", "第二回 夜饮", "后记"])
    records = read_file("书.txt", text, plain="chapters").records
    assert {(each.source, each.label, each.text) for each in records} == {("书", "", BODY)}
    assert [(each.title, each.columns["chapter"]) for each in records] == [
        ("序", "0"),
        ("第一回 客至", "1"),
        ("第二回 夜饮", "2"),
        ("后记", "0"),
    ]
    assert "read it as a book" in read_file("书.txt", text).notices[0]


def test_a_table_is_no_book():
    with pytest.raises(InputError, match="is a table"):
        chapters(f"label,text\n文言,{BODY}\n", "表.csv")


def test_the_three_novels():
    books = read_books(path_sources([shared_data("books")]), ReadOptions(), DEFAULT_LIMITS, print)
    assert sorted(max(each.number for each in book.chapters) for book in books) == [56, 120, 120]
