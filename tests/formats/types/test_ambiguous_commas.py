import pytest

from classifier.common.errors import InputError
from tests.formats.helpers import read_file

LINES = ["山高水长,行者忘远", "今天天气好,我们去公园", "夜雨既止,乃解舟而东"]


def test_under_a_lone_text_header_commas_belong_to_the_text():
    assert read_file("a.csv", "\n".join(["text", *LINES]).encode()).rows == [("", line) for line in LINES]


def test_clauses_are_not_taken_for_labels():
    with pytest.raises(InputError, match="may not hold labels"):
        read_file("a.csv", "\n".join(LINES).encode())
