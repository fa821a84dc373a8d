import pytest

from classifier.formats.files import text_file
from tests.formats.helpers import counts, outlined, read_file, zipped


def epub(*pages, aside=(), nav="", ncx=""):
    items = "".join(f'<item id="{n}" href="text/{n}.xhtml"/>' for n in range(len(pages)))
    items += '<item id="nav" href="nav.xhtml" properties="nav"/><item id="ncx" href="toc.ncx"/>'
    order = "".join(
        f'<itemref idref="{n}" linear="{"no" if n in aside else "yes"}"/>' for n in range(len(pages))
    )
    return zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="index.opf"/></container>',
            "index.opf": f"<package><manifest>{items}</manifest><spine>{order}</spine></package>",
            "nav.xhtml": f'<html xmlns:epub="e"><nav epub:type="toc"><ol>{nav}</ol></nav></html>',
            "toc.ncx": f"<ncx><navMap>{ncx}</navMap></ncx>",
            **{
                f"text/{n}.xhtml": f"<html><head><title/><script/></head><body>{page}</body></html>"
                for n, page in enumerate(pages)
            },
        }
    )


def item(title, link, inside=""):
    return f'<li><a href="text/{link}">{title}</a><ol>{inside}</ol></li>'


def point(title, link, inside=""):
    return (
        f'<navPoint><navLabel><text>{title}</text></navLabel><content src="text/{link}"/>{inside}</navPoint>'
    )


@pytest.mark.parametrize(("kind", "entry"), [("nav", item), ("ncx", point)])
def test_the_contents_give_the_headings_whether_or_not_the_pages_print_them(kind, entry):
    contents = (
        entry("封面", "0.xhtml")
        + entry("上编", "1.xhtml", entry("入山", "1.xhtml") + entry("问道", "1.xhtml#b"))
        + entry("下编", "2.xhtml", entry("第三章 归来", "3.xhtml"))
    )
    pages = (
        '<img src="cover.png"/>',
        '<p>入　山</p><p>山高。<a id="b"/></p><p>水长。</p><h1>小引</h1><p>路远。</p>',
        '<img src="part.png"/>',
        "<p>第三章</p><p>归来</p><p>日暮。</p>",
    )
    assert outlined("a.epub", epub(*pages, **{kind: contents})) == [
        *("#上编", "##入　山", "山高。", "##问道", "水长。", "###小引", "路远。"),
        *("#下编", "##第三章 归来", "日暮。"),
    ]


def test_without_contents_the_pages_headings_serve():
    assert outlined("a.epub", epub("<h1>上编</h1><h2>一<br/>入山</h2><p>山高。</p>")) == [
        "#上编",
        "##一 入山",
        "山高。",
    ]


@pytest.mark.parametrize(
    ("mark", "note"),
    [
        ('<a epub:type="noteref" href="1.xhtml#n">*</a>', '<p id="n">注文</p>'),
        ('<a href="1.xhtml#n"><sup>[1]</sup></a>', '<p><a id="n" href="0.xhtml#m">[1]</a>注文</p>'),
        ("", '<section epub:type="endnotes"><ol><li><p>注文</p></li></ol></section>'),
        (
            '<a class="duokan-footnote" href="#n"><img alt="注" src="n.png"/></a>',
            '<ol class="duokan-footnote-content"><li class="duokan-footnote-item" id="n">注文</li></ol>',
        ),
        ('<img class="qqreader-footnote" alt="注文"/>', ""),
    ],
    ids=range(5),
)
def test_a_note_and_its_mark_are_left_out_and_counted(mark, note):
    reading = read_file("a.epub", epub(f"<p>山高{mark}水长。</p>", note + "<p>完。</p>"))
    assert [text for _, text in reading.rows] == ["山高水长。", "完。"]
    assert counts(reading) == {"Footnotes": 1}


def test_a_page_outside_the_reading_order_is_left_out_unless_all_are():
    reading = read_file("a.epub", epub("<p>山高。</p>", "<p>答案。</p>", aside=[1]))
    assert (reading.rows, counts(reading)) == ([("", "山高。")], {"Pages": 1})
    assert read_file("a.epub", epub("<p>山高。</p>", aside=[0])).rows == [("", "山高。")]


def test_a_character_set_as_a_picture_keeps_its_place():
    reading = read_file(
        "a.epub", epub('<p><img alt="𪚥"/>山<img src="a.png"/>水。</p><p><img alt="插图"/></p>')
    )
    assert reading.rows == [("", "𪚥山□水。")]
    assert [notice[-2] for notice in reading.notices] == ["2", "1"]


@pytest.mark.parametrize("block_bytes", [5, 2**18])
def test_cdata_is_text(monkeypatch, block_bytes):
    monkeypatch.setattr(text_file, "BLOCK_BYTES", block_bytes)
    assert read_file("a.epub", epub("<p>山<![CDATA[高 <b> & ]]>水。</p>")).rows == [("", "山高 <b> & 水。")]
