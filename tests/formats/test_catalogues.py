"""Tables of documents, whose columns say where each comes from."""

import pytest

from classifier.common.limits import DEFAULT_LIMITS
from classifier.formats import ReadOptions, Record, pasted_source, read
from tests.formats.helpers import read_file, xlsx
from tests.samples import CLASSICAL

YEARS = "1917", "1918"
NAMES = "甲", "乙"


def first_record(columns, **options):
    """Each column takes its two values by turns."""
    rows = [[f"{CLASSICAL}{n}", *(values[n % 2] for values in columns.values())] for n in range(12)]
    text = "\n".join(map(",".join, [["text", *columns], *rows]))
    events = read([pasted_source(text, "a.csv")], ReadOptions(**options), DEFAULT_LIMITS)
    return next(event for event in events if isinstance(event, Record))


@pytest.mark.parametrize(
    "columns",
    [
        {"year": YEARS, "author": NAMES},
        {"Year": YEARS, "journal": NAMES},
        {"朝代": NAMES},
        {"发表年份": ("民国六年", "民国七年"), "刊物": NAMES},
        {"写于": YEARS},
        {"year": YEARS, "party": NAMES, "region": NAMES},
    ],
)
def test_a_catalogue_has_no_label_and_keeps_its_columns(columns):
    record = first_record(columns)
    assert not record.label
    assert record.columns == {name: values[0] for name, values in columns.items()}


def test_a_label_beside_the_year_is_still_guessed():
    assert first_record({"year": YEARS, "mood": NAMES}).label == "甲"


def test_the_year_is_the_label_if_it_is_named():
    assert first_record({"year": YEARS, "journal": NAMES}, label_column="year").label == "1917"


def headerless_sheet(cells, **options):
    return read_file(
        "a.xlsx", xlsx(一=[[cell, f"{CLASSICAL}{n}"] for n, cell in enumerate(cells)]), **options
    )


@pytest.mark.parametrize(
    "names", [["张三", "李小四", "欧阳五"], [f"Pupil {letter}" for letter in "ABCDEFGHIJKL"]]
)
def test_the_names_in_a_headerless_sheet_are_kept_and_are_no_labels(names):
    reading = headerless_sheet(names)
    assert [(record.label, record.columns) for record in reading.records] == [
        ("", {"1": name}) for name in names
    ]
    assert "No column looks like labels" in reading.notices[0]
    assert [label for label, _text in headerless_sheet(names, label_column="1").rows] == names


@pytest.mark.parametrize("labels", [["文言", "白话"], ["体育", "金融", "高考"], ["张三", "李四"] * 3])
def test_a_few_classes_or_authors_who_repeat_are_labels(labels):
    assert [label for label, _text in headerless_sheet(labels).rows] == labels
