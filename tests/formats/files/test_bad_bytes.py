import pytest

from classifier.common.errors import InputError
from tests.formats.helpers import ROWS, lines, read_file, zipped

BOOK = lines("{text}", ROWS * 200).encode("gbk").splitlines(keepends=True)


def with_line_613(line):
    return b"".join([*BOOK[:612], line, *BOOK[613:]])


DAMAGED = with_line_613("山高".encode("gbk") + b"\xff" + "水长\n".encode("gbk"))


def test_an_unknown_encoding_is_not_blamed_on_utf8():
    with pytest.raises(InputError, match=r"encoding of book\.txt cannot be told.*gb18030.*big5"):
        read_file("book.txt", DAMAGED)


def test_a_named_encoding_gives_the_true_line():
    with pytest.raises(InputError, match="line 613: this is not valid gb"):
        read_file("book.txt", DAMAGED, encoding="gbk")


def test_bad_bytes_can_be_marked_and_are_counted():
    reading = read_file("book.txt", DAMAGED, encoding="gbk", mark_bad_bytes=True)
    assert (len(reading.rows), reading.rows[612][1]) == (800, "山高\ufffd水长")
    assert ": 1, the first on line 613" in reading.notices[0]


def test_the_euro_sign_of_windows_is_read():
    book = with_line_613("售价".encode("gbk") + b"\x805\n")
    assert read_file("book.txt", book, encoding="gbk").rows[612][1] == "售价€5"


@pytest.mark.parametrize("encoding", [None, "gbk"])
def test_a_zip_may_mix_gbk_and_utf8(encoding):
    table = lines("{label}\t{text}")
    archive = zipped({"a.tsv": table.encode("gbk"), "b.tsv": table.encode()})
    assert read_file("a.zip", archive, encoding=encoding).rows == ROWS * 2


@pytest.mark.parametrize("encoding", [None, "big5", "big5hkscs"])
def test_hong_kong_big5_is_read(encoding):
    texts = [
        "佢哋今日喺屋企食飯，聽日先返學校。",
        "我啱啱買咗啲嘢，你要唔要試下？",
        "這家書店的書很多，價錢也不貴。",
    ] * 5
    reading = read_file("a.txt", "\n".join(texts).encode("big5hkscs"), encoding=encoding)
    assert [text for _, text in reading.rows] == texts
