import io
import shutil
import subprocess

import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from classifier.common.limits import DEFAULT_LIMITS
from classifier.formats import ReadOptions, Source, read_text
from classifier.formats.base import InputFile
from classifier.formats.plan import Plan
from classifier.formats.types.prose.docx_comments import (
    CannotCommentError,
    Comment,
    commented,
    plain_docx,
    realigned,
)
from tests.compositions import comments, members, word_file
from tests.needs import missing
from tests.samples import zipped


def source(content):
    return Source("a.docx", lambda: io.BytesIO(content))


def with_comments(content, *spans):
    file = InputFile(source(content), Plan(ReadOptions(), is_document=True), DEFAULT_LIMITS)
    return commented(file, [Comment(*span, "Teacher", f"<b>{span[0]}</b>") for span in spans])


def formats_of(content):
    runs = docx.Document(io.BytesIO(content)).paragraphs[0].runs
    return [(each, run.bold, run.italic) for run in runs for each in run.text]


RUNS = st.lists(
    st.tuples(st.text("余觉得𠮷 \t<", min_size=1, max_size=5), st.sampled_from(["bold", "italic"])),
    min_size=1,
    max_size=4,
)


@settings(max_examples=25)
@given(RUNS, st.data())
def test_comments_cover_their_words_and_leave_text_and_formatting_alone(runs, data):
    content, text = word_file(*runs), "".join(each for each, _ in runs)
    edges = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
    spans = data.draw(st.lists(edges, min_size=1, max_size=3))
    result = with_comments(content, *spans)
    assert comments(result) == [(text[a:b].replace("\t", "") or None, f"<b>{a}</b>") for a, b in spans]
    assert formats_of(result) == formats_of(content)
    assert read_text(source(result)) == text


def test_offsets_hold_past_deleted_and_hidden_text_pinyin_links_and_tables():
    body = (
        "<w:p><w:del><w:r><w:delText>旧</w:delText></w:r></w:del><w:r><w:rPr><w:vanish/></w:rPr><w:t>隐</w:t></w:r>"
        "<w:r><w:ruby><w:rt><w:r><w:t>yú</w:t></w:r></w:rt><w:rubyBase><w:r><w:t>余</w:t></w:r></w:rubyBase></w:ruby></w:r>"
        "<w:hyperlink><w:r><w:t>亦觉得善</w:t></w:r></w:hyperlink></w:p>"
        "<w:tbl><w:tr><w:tc><w:p><w:r><w:t>吾爸爸也</w:t></w:r></w:p></w:tc></w:tr></w:tbl>"
    )
    parts = members(plain_docx(""))
    parts["word/document.xml"] = parts["word/document.xml"].replace(b"<w:p/>", body.encode())
    assert read_text(source(zipped(parts))) == "余亦觉得善\n吾爸爸也"
    result = with_comments(zipped(parts), (0, 1), (2, 4), (7, 9))
    assert [text for text, _ in comments(result)] == ["yú余", "觉得", "爸爸"]
    assert [text for text, _ in comments(with_comments(result, (6, 7)))] == ["yú余", "觉得", "爸爸", "吾"]


def test_libreoffice_shows_the_comments_on_their_words(tmp_path):
    if not shutil.which("soffice"):
        missing("needs LibreOffice Writer on PATH")
    (tmp_path / "a.docx").write_bytes(with_comments(word_file("余觉", ("得此言", "bold"), "甚善"), (1, 3)))
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(
        ["soffice", profile, "--headless", "--convert-to", "fodt", "a.docx"], cwd=tmp_path, check=True
    )
    tree = etree.parse(tmp_path / "a.fodt")
    (annotation,), (end,) = tree.iter("{*}annotation"), tree.iter("{*}annotation-end")
    assert annotation.findtext("{*}creator") == "Teacher"
    assert "".join(annotation.find("{*}p").itertext()) == "<b>1</b>"
    assert [("".join(each.xpath("following::text()")).strip()) for each in (annotation, end)] == [
        "觉得此言甚善",
        "此言甚善",
    ]


def with_link(content, kind, target):
    parts = members(content)
    link = f'<Relationship Id="odd" Type="x/{kind}" Target="{target}"/></Relationships>'
    name = "word/_rels/document.xml.rels"
    parts[name] = parts[name].replace(b"</Relationships>", link.encode())
    return parts


@pytest.mark.parametrize("target", ["../NULL", "NULL", "#_top", "media/gone.png"])
def test_a_link_to_nothing_does_not_cost_the_formatting(target):
    content = word_file("余觉", ("得此言", "bold"))
    result = with_comments(zipped(with_link(content, "image", target)), (1, 3))
    assert [text for text, _ in comments(result)] == ["觉得"]
    assert formats_of(result) == formats_of(content)


def test_offsets_hold_past_an_embedded_page_which_itself_takes_no_comment():
    parts = with_link(plain_docx("余觉得"), "aFChunk", "page.xml")
    parts["word/page.xml"] = "<p>山高</p>"
    parts["word/document.xml"] = parts["word/document.xml"].replace(
        b"<w:p>", b'<w:altChunk r:id="odd"/><w:p>'
    )
    assert [text for text, _ in comments(with_comments(zipped(parts), (4, 6)))] == ["觉得"]
    with pytest.raises(CannotCommentError):
        with_comments(zipped(parts), (0, 2))


def test_offsets_hold_past_an_automatic_number_and_a_deleted_paragraph_mark():
    body = (
        '<w:p><w:pPr><w:outlineLvl w:val="0"/><w:numPr><w:numId w:val="5"/></w:numPr></w:pPr>'
        "<w:r><w:t>记</w:t></w:r></w:p>"
        "<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr><w:r><w:t>余觉</w:t></w:r></w:p><w:p><w:r><w:t>得善</w:t></w:r></w:p>"
    )
    parts = members(plain_docx(""))
    parts["word/document.xml"] = parts["word/document.xml"].replace(b"<w:p/>", body.encode())
    text = read_text(source(zipped(parts)))
    assert text == "1. 记\n余觉得善"
    assert [words for words, _ in comments(with_comments(zipped(parts), (0, 4), (6, 8)))] == ["记", "觉得"]


def test_comments_follow_their_words_into_another_reading():
    moved = realigned([Comment(2, 4, "a", "b")], "记\n觉得善", "第一章 记\n觉得善")
    assert moved == [Comment(6, 8, "a", "b")]
    with pytest.raises(CannotCommentError):
        realigned([Comment(0, 2, "a", "b")], "单击输入善", "善")
