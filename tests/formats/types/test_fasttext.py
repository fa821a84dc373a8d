import pytest

from tests.formats.helpers import ROWS, lines, read_file


@pytest.mark.parametrize(
    "template",
    [
        "__label__{label} {text}",
        "__label__{label}\t{text}",
        "__label__{label} , {text}",
        "{text}\t__label__{label}",
    ],
)
def test_the_label_may_stand_first_or_last(template):
    assert read_file("a.txt", lines(template)).rows == ROWS


def test_lines_without_text_or_with_two_labels_are_reported():
    content = "__label__a one\n__label__a \n__label__a __label__b two\n\nthree\n"
    reading = read_file("a.txt", content, multi_label=False)
    assert reading.rows == [("a", "one"), ("", "three")]
    assert reading.skipped == [(2, "The row has no text."), (3, "The row has more than one label.")]
