from io import BytesIO

import pytest

from classifier.errors import InputError
from classifier.formats import Source, read_text
from classifier.limits import Limits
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
