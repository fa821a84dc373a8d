import json

import pytest

from classifier.common.errors import InputError
from tests.formats.helpers import ROWS, read_file

OBJECTS = [{"label": label, "text": text} for label, text in ROWS]
LINES = "\n".join(json.dumps(row, ensure_ascii=False) for row in OBJECTS)
LABELS, TEXTS = zip(*ROWS, strict=True)
FORMS = {
    "lines": LINES,
    "lines with commas": LINES.replace("\n", ",\r\n"),
    "code fence": f"```json\n{LINES}\n```\n",
    "array": json.dumps(OBJECTS, indent=2),
    "wrapped": json.dumps({"version": 1, "data": OBJECTS}),
    "pairs": json.dumps(ROWS),
    "columns": json.dumps({"text": TEXTS, "label": LABELS}),
    "pandas": json.dumps({"label": dict(enumerate(LABELS)), "text": dict(enumerate(TEXTS))}),
    "labels in lists": json.dumps([{"Text": text, "Label": [label]} for label, text in ROWS]),
    "mixed case": LINES.replace('"label"', '"Label"', 1),
}


@pytest.mark.parametrize("name", ["a.json", "a.txt"])
@pytest.mark.parametrize("form", FORMS)
def test_json_in_its_usual_shapes_gives_the_same_rows(form, name):
    assert read_file(name, FORMS[form]).rows == ROWS


def test_lists_of_texts_take_their_key_as_the_label():
    assert read_file("a.json", '{"甲": ["一", "二"], "乙": ["三"]}').rows == [
        ("甲", "一"),
        ("甲", "二"),
        ("乙", "三"),
    ]
    assert read_file("a.json", '["一", "二"]').rows == [("", "一"), ("", "二")]


def test_labels_of_other_types_read_as_people_write_them():
    content = "".join(
        f'{{"text": "x", "label": {label}}}\n' for label in ["1.0", "true", "null", "NaN", '"007"']
    )
    assert [label for label, _ in read_file("a.jsonl", content).rows] == ["1", "true", "", "", "007"]


@pytest.mark.parametrize("indent", [None, 1])
def test_an_array_of_many_blocks_is_read_whole_with_a_field_that_comes_last(indent):
    rows = [{"text": f"第{number}句" * 9} for number in range(5000)] + [{"text": "末", "label": "甲"}]
    reading = read_file("a.json", json.dumps(rows, indent=indent))
    assert reading.rows == [(row.get("label", ""), row["text"]) for row in rows]
    assert reading.records[-1].line == (15002 if indent else 1)


def test_rows_that_cannot_be_stored_are_reported_with_their_lines():
    content = (
        '{"text":"a","label":"x"}\n{"text":"b","label":["x","y"]}\n{"text":"\\ud83d"}\n{"label":"x"}\n7\n'
    )
    reading = read_file("a.jsonl", content, multi_label=False)
    assert (reading.rows, [line for line, _ in reading.skipped]) == ([("x", "a")], [2, 3, 4, 5])


@pytest.mark.parametrize(
    ("content", "line"),
    [('{"text":"a"}\n{"text":"b"\n{"text":"c"}\n', 2), ('[{"text":"a"},\n{"text":"b"}', 2), ("[" * 9999, 1)],
    ids=["missing brace", "cut short", "too deep"],
)
def test_broken_json_names_its_line(content, line):
    with pytest.raises(InputError, match=f"line {line}: this is not valid JSON"):
        read_file("a.json", content)
