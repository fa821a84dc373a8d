from io import BytesIO

import pytest

from classifier.common.errors import InputError
from classifier.common.limits import Limits
from classifier.formats import Source, read_text
from tests.formats.helpers import counts, outlined, read_file, read_files
from tests.samples import docx, zipped


def read(content, **limits):
    return read_text(Source("a.docx", lambda: BytesIO(content)), limits=Limits(**limits))


def test_the_text_is_what_word_shows_with_changes_accepted():
    body = (
        "<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>学而</w:t></w:r>"
        "<w:del><w:r><w:delText>常</w:delText><w:br/></w:r></w:del><w:ins><w:r><w:t>时</w:t></w:r></w:ins>"
        "<w:ruby><w:rt><w:r><w:t>xí</w:t></w:r></w:rt><w:rubyBase><w:r><w:t>习</w:t></w:r></w:rubyBase></w:ruby>"
        "<w:r><w:tab/><w:t>之</w:t><w:br/><w:t>a &lt; b</w:t></w:r></w:p>"
        "<w:tbl><w:tr><w:tc><w:p><w:r><w:t>表格</w:t></w:r></w:p></w:tc></w:tr></w:tbl>"
    )
    assert read(docx(body)) == "学而时习\t之\na < b\n表格"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (docx("<w:p>"), "damaged"),
        (docx("")[:-9], "damaged"),
        (docx("<w:t>长长长长长长长</w:t>"), "limit of 5 characters"),
        (zipped({"a.txt": "之"}), "not a kind of file"),
    ],
    ids=range(4),
)
def test_what_cannot_be_read_is_named(content, cause):
    with pytest.raises(InputError, match=cause):
        read(content, text_characters=5)


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraphs(*bodies):
    return docx("".join(f"<w:p>{body}</w:p>" for body in bodies))


def field(*instruction, result=None):
    mark = '<w:r><w:fldChar w:fldCharType="{}"/></w:r>'.format
    code = "".join(f"<w:r><w:instrText>{part}</w:instrText></w:r>" for part in instruction)
    return mark("begin") + code + (mark("separate") + run(result) if result else "") + mark("end")


def either(choice, fallback):
    return (
        f'<mc:AlternateContent xmlns:mc="mc"><mc:Choice>{choice}</mc:Choice>'
        f"<mc:Fallback>{fallback}</mc:Fallback></mc:AlternateContent>"
    )


@pytest.mark.parametrize(
    ("middle", "shown"),
    [
        (field(r'EQ \* jc2 \* "Font:宋体" \o\ad(\s\up 9(', "yuè", "),说)"), "说"),
        (field(r"EQ \o\ad(\s\up 9(yuè),说)", result="说"), "说"),
        (r'<w:fldSimple w:instr="eq \o\ac(○,注)"/>', "注"),
        (field("HYPERLINK x", result="说"), "说"),
        (either("<w:symEx/>", run("①")), "①"),
        (either(run("说"), run("说")), "说"),
        ('<w:r><w:sym w:font="Wingdings" w:char="F082"/></w:r>', "②"),
        (run("说", '<w:vanish w:val="0"/>'), "说"),
    ],
    ids=range(8),
)
def test_a_character_is_read_once_however_word_stored_it(middle, shown):
    assert read(paragraphs(run("不亦") + middle + run("乎"))) == f"不亦{shown}乎"


def test_a_text_box_follows_its_paragraph_and_what_is_left_out_is_counted():
    box = f"<w:txbxContent><w:p>{run('旁批')}</w:p></w:txbxContent>"
    note = '<w:r><w:footnoteReference w:id="2"/></w:r>'
    body = run("山高") + either(box, box) + run("答案", "<w:vanish/>") + run("水长。") + note
    reading = read_file("a.docx", paragraphs(body, run("完。")))
    assert [text for _, text in reading.rows] == ["山高水长。", "旁批", "完。"]
    assert sorted(notice.split(".")[0] for notice in reading.notices) == [
        "Footnotes, endnotes or comments that were left out: 1",
        "Hidden characters that were left out: 2",
        "Text boxes: 1",
    ]


def test_the_body_is_found_through_the_relationships():
    parts = {
        "[Content_Types].xml": "<Types/>",
        "_rels/.rels": '<Relationships><Relationship Type="x/officeDocument" Target="/word/document2.xml"/>'
        "</Relationships>",
        "word/document2.xml": f'<w:document xmlns:w="w"><w:p>{run("山高水长。")}</w:p></w:document>',
    }
    assert read(zipped(parts)) == "山高水长。"


def test_a_zip_of_compositions_gives_a_row_for_each_with_its_name():
    files = {f"{name}.docx": paragraphs(run(f"{name}记"), run("山高水长。")) for name in ("春游", "秋思")}
    records = read_files({"三班.zip": zipped(files)}).records
    assert [(record.text, record.columns["file"]) for record in records] == [
        ("春游记\n山高水长。", "三班.zip/春游.docx"),
        ("秋思记\n山高水长。", "三班.zip/秋思.docx"),
    ]


def test_a_deleted_paragraph_mark_joins_its_paragraphs_but_not_two_cells():
    deleted = "<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>"
    assert read(paragraphs(deleted + run("非"), run("常"), run("好"))) == "非常\n好"
    assert read(docx(f"<w:tc><w:p>{deleted}{run('甲')}</w:p></w:tc><w:p>{run('乙')}</w:p>")) == "甲\n乙"


def test_a_placeholder_is_not_the_pupils_text():
    control = "<w:sdt><w:sdtPr>{}</w:sdtPr><w:sdtContent>{}</w:sdtContent></w:sdt>".format
    content = paragraphs(control("<w:showingPlcHdr/>", run("单击输入")) + control("", run("山高。")))
    reading = read_file("a.docx", content)
    assert (reading.rows, counts(reading)) == ([("", "山高。")], {"Prompts": 1})


def test_a_picture_the_size_of_a_character_keeps_its_place():
    picture = '<w:r><w:extent cx="{0}" cy="{0}"/><w:docPr descr="{1}"/><w:pic/></w:r>'.format
    body = (
        run("山") + picture(150_000, "𪚥") + picture(150_000, "图片 1") + picture(3_000_000, "") + run("水")
    )
    assert read(paragraphs(body)) == "山𪚥□水"


def with_parts(body, **parts):
    """Return a docx with a part for each kind of relationship, whose id is the kind too."""
    links = "".join(f'<Relationship Id="{kind}" Type="x/{kind}" Target="{kind}.bin"/>' for kind in parts)
    return zipped(
        {
            "word/document.xml": f'<w:document xmlns:w="w">{body}</w:document>',
            "word/_rels/document.xml.rels": f"<Relationships>{links}</Relationships>",
            **{f"word/{kind}.bin": content for kind, content in parts.items()},
        }
    )


EMBEDDED = '<w:altChunk w:id="aFChunk"/>'


@pytest.mark.parametrize(
    "content",
    [
        "<p>山高</p>",
        "MIME-Version: 1.0\nContent-Type: text/html\n\n<p>山高</p>",
        r"{\rtf1\u23665?\u-25896?}",
        "山高",
        paragraphs(run("山高")),
    ],
    ids=["html", "mht", "rtf", "text", "docx"],
)
def test_an_embedded_document_is_read_in_its_place(content):
    body = f"<w:p>{run('前')}</w:p>{EMBEDDED}<w:p>{run('后')}</w:p>"
    assert read(with_parts(body, aFChunk=content)) == "前\n山高\n后"


def test_a_missing_embedded_document_is_counted():
    assert counts(read_file("a.docx", with_parts(f"<w:p>{run('前')}</w:p>{EMBEDDED}"))) == {"Embedded": 1}


def test_an_embedded_document_counts_against_the_limit_each_time():
    with pytest.raises(InputError, match="unpacks to more"):
        read(with_parts(EMBEDDED * 20, aFChunk="<p>山</p>" + " " * 1_000), unpacked_bytes=10_000)


def test_automatic_numbers_count_on_and_start_again_under_each_part():
    level = '<lvl ilvl="{}"><start val="{}"/><numFmt val="{}"/><lvlText val="{}"/></lvl>'.format
    numbering = (
        f'<numbering><abstractNum abstractNumId="0">{level(0, 1, "decimal", "卷%1")}'
        f"{level(1, 10, 'chineseCountingThousand', '第%2章')}</abstractNum>"
        f'<abstractNum abstractNumId="1">{level(0, 1, "decimal", "%1.")}</abstractNum>'
        '<num numId="1"><abstractNumId val="0"/></num>'
        '<num numId="2"><abstractNumId val="1"/></num></numbering>'
    )
    styles = (
        '<styles><style styleId="a"><name val="heading 1"/><outlineLvl val="0"/><numId val="1"/></style>'
        '<style styleId="b"><name val="部"/><basedOn val="a"/></style></styles>'
    )
    part, chapter = '<w:pStyle w:val="b"/>', '<w:ilvl w:val="1"/><w:numId w:val="1"/>'
    kinds = [part, chapter, chapter, part, chapter, '<w:numId w:val="2"/>']
    body = "".join(f"<w:p><w:pPr>{kind}</w:pPr>{run('山')}</w:p>" for kind in kinds)
    content = with_parts(body, numbering=numbering, styles=styles)
    assert outlined("a.docx", content) == [
        "#卷1 山",
        "第十章 山",
        "第十一章 山",
        "#卷2 山",
        "第十章 山",
        "1. 山",
    ]
    assert read(content).endswith("第十章 山\n山")  # Outside a book, a list's number is no part of its text.
