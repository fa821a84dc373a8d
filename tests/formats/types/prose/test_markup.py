"""HTML, EPUB, XML and Mandoku give their text and none of their markup."""

import pytest

from classifier.common.errors import InputError
from classifier.formats import read_text
from tests.formats.helpers import read_file, source, zipped

PAGE = """<!DOCTYPE html><html><head><title>站名</title><style>p {color: red}</style></head><body>
<h1>游记</h1><script>var a = "<p>";</script>
<p>山高而
   水长，<b>行者</b>忘其<ruby>远<rt>yuǎn</rt></ruby>。<br>A
   line &amp; more<span style="display: none">广告</span>
<aside epub:type="footnote">注文</aside></body></html>"""
PAGE_LINES = ["游记", "山高而水长，行者忘其远。", "A line & more"]


def texts(reading):
    return [text for _, text in reading.rows]


def epub(pages, spine, more=()):
    items = "".join(f'<item id="{n}" href="{n}.xhtml"/>' for n in pages)
    order = "".join(f'<itemref idref="{n}"/>' for n in spine)
    return zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container><rootfile full-path="book/index.opf"/></container>',
            "book/index.opf": f"<package><manifest>{items}</manifest><spine>{order}</spine></package>",
            **{f"book/{name}.xhtml": page for name, page in pages.items()},
            **dict(more),
        }
    )


@pytest.mark.parametrize(("name", "encoding"), [("a.html", "utf-8"), ("a.HTM", "gbk"), ("a.txt", "utf-16")])
def test_a_web_page_gives_a_line_for_each_block(name, encoding):
    reading = read_file(name, PAGE.encode(encoding), encoding=encoding)
    assert texts(reading) == PAGE_LINES
    assert reading.notices == [
        "Hidden characters that were left out: 2.",
        "Footnotes, endnotes or comments that were left out: 1.",
    ]


def test_lines_that_only_hold_tags_stay_as_they_are():
    assert texts(read_file("a.txt", "<b>好吃</b>\n太咸了<br>\n")) == ["<b>好吃</b>", "太咸了<br>"]


def test_an_epub_is_read_in_the_order_of_its_spine():
    book = epub({"a": "<p>后记。</p>", "b": PAGE, "unlisted": "<p>不读。</p>"}, spine="ba")
    assert read_text(source("book.epub", book)).split("\n") == [*PAGE_LINES, "后记。"]


def test_a_copy_protected_epub_says_so():
    lock = {"META-INF/encryption.xml": '<encryption><CipherReference URI="book/a.xhtml"/></encryption>'}
    with pytest.raises(InputError, match="copy-protected"):
        read_file("book.epub", epub({"a": b"\x8f\x01"}, "a", lock))


def test_tei_gives_the_editors_text():
    reading = read_file(
        "a.xml",
        """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><title>目录项</title></teiHeader><text><body>
        <p>山<app><lem>高</lem><rdg>髙</rdg></app>而<lb/>
        水<choice><sic>常</sic><corr>长</corr></choice>。<note>校记</note></p>
        <lg><l>春风过野桥</l><l>细雨湿归樵</l></lg></body></text></TEI>""",
    )
    assert texts(reading) == ["山高而水长。", "春风过野桥", "细雨湿归樵"]
    assert reading.notices == [
        "Variant readings and editors' marks that were left out: 2.",
        "Footnotes, endnotes or comments that were left out: 1.",
    ]


def test_other_xml_is_read_with_a_notice():
    reading = read_file("a.xml", "<rows><row>山<b>高</b>。</row><row>水长。</row></rows>")
    assert texts(reading) == ["山高。", "水长。"]
    assert "not TEI" in reading.notices[0]


def test_broken_xml_names_its_line():
    with pytest.raises(InputError, match="line 3: the markup is broken"):
        read_file("a.xml", "<TEI>\n<p>山</p>\n<p>甲 & 乙</p></TEI>")


def test_xml_cannot_bring_in_another_file(tmp_path):
    (tmp_path / "private").write_text("secret")
    entity = f'<!DOCTYPE TEI [<!ENTITY x SYSTEM "{(tmp_path / "private").as_uri()}">]>'
    with pytest.raises(InputError, match="markup is broken"):
        read_file("a.xml", f'<?xml version="1.0"?>{entity}<TEI><p>山&x;</p></TEI>')


def test_mandoku_columns_join_across_a_page_mark():
    reading = read_file(
        "KR0001_001.txt",
        "# -*- mode: mandoku-view -*-\n#+TITLE: 山记\n<pb:KR0001_001-1a>¶\n** 卷一\n"
        "山高而水长行者忘其远客有¶\n<pb:KR0001_001-1b>¶\n问余者余笑而不答(音/荅)遂相¶\n与&KR0012;归¶\n又一日¶\n",
    )
    assert texts(reading) == ["卷一", "山高而水长行者忘其远客有问余者余笑而不答(音荅)遂相与□归", "又一日"]
    assert reading.notices == ["Characters that have no Unicode form, and were read as □: 1."]
