import gzip
import re

import pytest

from classifier.common.errors import InputError
from classifier.common.limits import Limits
from classifier.formats import pasted_source, read_text, read_words
from tests.formats.helpers import ROWS, lines, read_file, read_files, source

TABLE = lines("{label}\t{text}")


@pytest.mark.parametrize("copies", [1, 2001])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16", "utf-16-le"])
def test_the_encoding_is_found_in_short_and_long_files(encoding, copies):
    assert read_file("a.txt", (TABLE * copies).encode(encoding)).rows == ROWS * copies


def test_chinese_that_first_comes_after_a_long_stretch_of_ascii_is_decoded():
    content = ("en\tA line of plain English.\n" * 9000 + TABLE * 3).encode("gbk")
    assert read_file("a.tsv", content).rows[-4:] == ROWS


def test_a_bad_byte_in_utf8_names_its_line():
    with pytest.raises(InputError, match=r"a\.tsv, line 8001: this is not valid utf-8"):
        read_file("a.tsv", (TABLE * 2000).replace("\n", "\r\n").encode() + b"a\t\xff\n")


def test_a_named_encoding_is_used_and_an_unknown_one_refused():
    assert read_file("a.txt", "𠮷".encode("gb18030"), encoding="GBK").rows == [("", "𠮷")]
    assert read_file("a.txt", "日本語".encode("shift_jis"), encoding="shift_jis").rows == [("", "日本語")]
    for name in ["klingon", "base64", "idna"]:
        with pytest.raises(InputError, match="not a usable encoding"):
            read_file("a.txt", "a", encoding=name)


def test_pasted_text_is_never_decoded_as_anything_else():
    assert read_text(pasted_source("联通 café", "pasted"), encoding="big5") == "联通 café"


def test_a_document_keeps_its_line_ends_and_has_a_limit():
    assert read_text(source("a.gz", gzip.compress("\ufeff 一\r\n二\n".encode()))) == " 一\r\n二\n"
    with pytest.raises(InputError, match="limit of 3 characters"):
        read_text(source("a.txt", "一二三四"), limits=Limits(text_characters=3))


def test_a_word_list_is_trimmed_and_keeps_its_order_and_its_punctuation():
    content = '\ufeff的\r\n\r\n 了\u3000\r\n"\r\n,\r\n#\r\n的\r\nof course'
    assert read_words(source("a.txt", content)) == ["的", "了", '"', ",", "#", "of course"]


def test_a_file_in_another_legacy_encoding_than_the_rest_is_reported():
    big5 = "我們約好禮拜六在車站見面，結果他又遲到了。"
    reading = read_files({"a.txt": ROWS[1][1].encode("gbk"), "b.txt": big5.encode("big5")})
    assert reading.rows == [("a", ROWS[1][1]), ("b", big5)]
    assert re.search("read as (cp950|big5hkscs), and an earlier one as gb18030", reading.notices[0])


@pytest.mark.parametrize("words", ["－－", "“\n”", "［②⑤］", "、\n。"])
def test_valid_utf8_is_utf8_however_odd_it_looks(words):
    assert read_words(source("a.txt", f"{words}\n")) == words.split()


def test_damaged_gbk_is_refused_and_not_read_as_latin():
    with pytest.raises(InputError, match="cannot be told"):
        read_file("a.tsv", TABLE.encode("gbk") + b"\x80\n")
