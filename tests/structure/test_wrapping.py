import textwrap

import pytest

from classifier.engine.documents.pieces import classify_document
from classifier.engine.text import sentences
from classifier.structure.wrapping import find_wrap
from classifier.workflows import built_in
from tests.formats.helpers import read_file
from tests.needs import shared_data
from tests.samples import PEACH_BLOSSOM, REGISTERS

PARAGRAPHS = [PEACH_BLOSSOM, "".join(text for _, text in REGISTERS)]


def wrapped(paragraphs, width, line_end="\n"):
    return line_end.join(text[at : at + width] for text in paragraphs for at in range(0, len(text), width))


def test_wrapped_lines_import_as_paragraphs_unless_the_user_says_not():
    reading = read_file("a.txt", wrapped(PARAGRAPHS, 22))
    assert [text for _, text in reading.rows] == PARAGRAPHS
    assert "broken at a fixed width" in reading.notices[0]
    assert len(read_file("a.txt", wrapped(PARAGRAPHS, 22), plain="lines").rows) == 9


def test_english_lines_join_with_a_space():
    text = " ".join(
        f"The boat left on day {n} and came back late. Nobody had waited for it." for n in range(9)
    )
    assert read_file("a.txt", textwrap.fill(text, 60)).rows == [("", text)]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_wrapped_document_gets_the_same_verdicts_at_its_own_offsets(line_end):
    text, model = wrapped(PARAGRAPHS, 22, line_end), built_in.load("default")
    found, clean = (
        classify_document(model, each, unit="sentence", neighbours=True).verdicts()
        for each in (text, "\n".join(PARAGRAPHS))
    )
    assert [(v.text.replace(line_end, ""), v.probabilities) for v in found] == [
        (v.text, v.probabilities) for v in clean
    ]
    assert [text[v.start : v.end] for v in found] == [v.text for v in found]


@pytest.mark.parametrize(
    "line",
    ["春风又过小桥东，细雨无声入梦中。", "春风又过小桥东细雨无声入梦中", "春风又过小桥东 细雨无声入梦中"],
)
def test_verse_is_not_wrapped(line):
    assert find_wrap([line] * 20) is None


@pytest.mark.parametrize(
    "name", ["tasks/waimai/train.tsv", "tasks/sms/train.tsv", "wenyan/dev/independent.tsv"]
)
def test_one_text_a_line_is_not_wrapped(name):
    texts = [line.split("\t")[1] for line in shared_data(name).read_text("utf-8").split("\n")[1:-1]]
    assert not any(find_wrap(texts[at : at + 20]) for at in range(0, len(texts), 20))


def test_vertical_and_small_stops_end_a_sentence():
    text = "山高︒﹁水长乎︖﹂走吧﹗好﹒完"
    assert [text[start:end] for start, end in sentences.sentences(text)] == [
        *("山高︒", "﹁水长乎︖﹂", "走吧﹗", "好﹒", "完")
    ]


@pytest.mark.parametrize("width", range(14, 25))
def test_a_short_text_is_joined_when_lines_happen_to_end_at_commas(width):
    text = "客自远方来，问山中事。余曰山高而水长，行者忘其远，居者忘其年，未尝有所苦也。"
    text += "客笑，遂留宿焉，明日乃去。"
    assert read_file("a.txt", wrapped([text], width)).rows == [("", text)]
