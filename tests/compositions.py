"""A small class, model-written, and a look at what is handed back to it."""

import io
import json
import zipfile

import docx
from django.core.files.uploadedfile import SimpleUploadedFile
from lxml import etree

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
FIRST, SECOND, THIRD = (
    "余觉得此言甚善，遂书之。",
    "吾之爸爸乃老师也。余觉得甚荣。",
    "是日天朗气清，余与友人登山。",
)


def word_file(*runs):
    """Each run is a text, or a text and the names of its formats."""
    document, out = docx.Document(), io.BytesIO()
    paragraph = document.add_paragraph()
    for text, *formats in ((each,) if isinstance(each, str) else each for each in runs):
        run = paragraph.add_run(text)
        for name in formats:
            setattr(run, name, True)
    document.save(out)
    return out.getvalue()


def class_files():
    return {
        "甲.docx": word_file("余觉", ("得此言", "bold"), "甚善，遂书之。"),
        "乙.txt": SECOND.encode("gb18030"),
        "丙.txt": THIRD.encode(),
        "丁.docx": word_file(FIRST)[:900],
    }


def uploads(files=None):
    return [SimpleUploadedFile(name, content) for name, content in (files or class_files()).items()]


def members(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def comments(content):
    """Each comment's stretch of the text, and what it says."""
    covered, open_ids = {}, set()
    for element in etree.fromstring(members(content)["word/document.xml"]).iter():
        if element.tag in (f"{W}commentRangeStart", f"{W}commentRangeEnd"):
            open_ids ^= {int(element.get(f"{W}id"))}
        for each in open_ids if element.tag == f"{W}t" else ():
            covered[each] = covered.get(each, "") + element.text
    return [(covered.get(each.comment_id), each.text) for each in docx.Document(io.BytesIO(content)).comments]


def edits(key, *changes):
    """What the page's script sends. Each change is a start, an end and its fields."""
    sent = [{"composition": int(key), "start": start, "end": end, **fields} for start, end, fields in changes]
    return {"edits": json.dumps(sent)}
