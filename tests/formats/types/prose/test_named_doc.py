"""A file named .doc may be a web archive, Word's XML, RTF, or a real one that cannot be read."""

from email.message import EmailMessage

import pytest

from classifier.common.errors import InputError
from tests.formats.helpers import counts, outlined, read_file, zipped


def texts(content):
    return [text for _, text in read_file("a.doc", content).rows]


@pytest.mark.parametrize("transfer", ["base64", "quoted-printable", "8bit"])
@pytest.mark.parametrize("charset", ["utf-8", "gbk", "big5"])
def test_a_web_archive_gives_its_page(charset, transfer):
    mail = EmailMessage()
    mail.set_content("<p>山高水長。</p><p>客問。</p>", subtype="html", charset=charset, cte=transfer)
    mail.add_related(b"\x89PNG", "image", "png")
    assert texts(b"\xef\xbb\xbf" + bytes(mail)) == ["山高水長。", "客問。"]


@pytest.mark.parametrize("line_end", ["\r", "\r\n", "  \n"])
def test_a_web_archive_may_end_its_lines_in_any_way(line_end):
    head = ["MIME-Version: 1.0", "Content-Type: text/html", "Content-Transfer-Encoding: quoted-printable"]
    assert texts(line_end.join([*head, "", "<p>=E5=B1=", "=B1</p>"])) == ["山"]


def test_word_2003_xml_counts_its_automatic_numbers():
    level = '<lvl ilvl="0"><nfc val="37"/><lvlText val="第%1章"/></lvl>'
    lists = f'<lists><listDef listDefId="0">{level}</listDef><list ilfo="2"><ilst val="0"/></list></lists>'
    paragraph = '<p><pPr><listPr><ilfo val="2"/></listPr></pPr><r><t>山</t></r></p>'
    assert texts(f"<wordDocument>{lists}{paragraph * 2}</wordDocument>") == ["第一章 山", "第二章 山"]


def test_word_2003_xml_gives_only_its_body():
    content = """<?xml version="1.0" encoding="GBK"?><w:wordDocument xmlns:w="w" xmlns:a="a" xmlns:x="x">
    <w:Author>某</w:Author><w:styles><w:style w:styleId="1"><w:name w:val="heading 1"/></w:style></w:styles>
    <w:body><w:p><w:pPr><w:pStyle w:val="1"/><w:listPr><x:t x:val="第一章"/></w:listPr></w:pPr>
    <w:r><w:t>入山</w:t></w:r></w:p><w:p><w:r><w:t>山高而</w:t></w:r>
    <a:annotation w:type="Word.Deletion"><w:r><w:t>且</w:t></w:r></a:annotation>
    <w:r><w:footnote><w:p><w:r><w:t>注文</w:t></w:r></w:p></w:footnote><w:t>水长，行者忘其远。</w:t></w:r></w:p>
    <w:sectPr><w:hdr><w:p><w:r><w:t>页眉</w:t></w:r></w:p></w:hdr></w:sectPr></w:body></w:wordDocument>"""
    assert outlined("a.doc", content.encode("gbk")) == ["#第一章 入山", "山高而水长，行者忘其远。"]


def test_a_docx_saved_as_one_xml_file_gives_its_main_part():
    part = '<pkg:part pkg:contentType="{}+xml"><p><r><t>{}</t></r></p></pkg:part>'.format
    assert texts(
        f'<pkg:package xmlns:pkg="p">{part("header", "页眉")}{part("main", "山高。")}</pkg:package>'
    ) == ["山高。"]


def rtf(body, code_page=936):
    fonts = r"{\fonttbl{\f0\fnil Any;}{\f1\fcharset136 MingLiU;}{\f2\fcharset0 Arial;}}"
    return rf"{{\rtf1\ansi\ansicpg{code_page}{fonts}{body}}}".encode()


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (r"\'c9\'bd\'b8\'df\par\'cb\'ae", ["山高", "水"]),
        (r"\f1\'a4s\'b3\\\f2 caf\'e9s", ["山許cafés"]),
        (r"\f2\'c9\'bd\'b8\'df", ["山高"]),
        (r"\f2\dbch\af1\'a4\'73", ["山"]),
        (r"\uc2\u23665\'c9\'bd\uc1\u-10174?\u-8265?\uc0\u27700 a", ["山𠮷水a"]),
        (r"a{\deleted b\par}{\v c}d{\footnote e}{\pict\bin2 }}}f", ["adf"]),
        (r"{\field{\*\fldinst EQ \\o\\ad(\\s\\up 9(shan),\'c9\'bd)}{\fldrslt}}", ["山"]),
        (r'{\field{\*\fldinst{HYPERLINK "x"}}{\fldrslt{a}}}\cell b\cell\row', ["a", "b"]),
        (r"a{\shp{\*\shpinst{\sp{\sn x}}{\shptxt c\par}}{\shprslt c}}b\par", ["ab", "c"]),
    ],
)
def test_rtf_gives_what_word_shows(body, expected):
    assert texts(rtf(body)) == expected


def test_rtf_counts_what_it_leaves_out_and_states_its_headings():
    styles = r"{\stylesheet{\s1\outlinelevel0 h;}{\s2\b Heading 2;}}"
    body = styles + r"\pard\s1 A\par\s2 B\par\pard b{\v cd}{\*\footnote e}\u-10174?\par"
    assert outlined("a.rtf", rtf(body)) == ["#A", "##B", "b□"]
    assert counts(read_file("a.rtf", rtf(body))) == {"Hidden": 2, "Footnotes": 1, "Characters": 1}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.doc", b"\xd0\xcf\x11\xe0", r"Word 97–2003.*save it as \.docx"),
        ("a.docx", b"\xd0\xcf\x11\xe0", "Word 97–2003"),
        ("a.docx", b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
        ("a.wps", b"\xd0\xcf\x11\xe0", "WPS format"),
        ("a.doc", b"%PDF-1.7", "PDF"),
        ("a.odt", zipped({"mimetype": "application/vnd.oasis.opendocument.text"}), "ODT"),
        ("a.rtf", rtf("a")[:-1], "damaged"),
        ("a.doc", "<wordDocument>\n<p></wordDocument>", "line 2"),
    ],
    ids=range(8),
)
def test_what_cannot_be_read_is_named(name, content, cause):
    with pytest.raises(InputError, match=cause):
        read_file(name, content)
