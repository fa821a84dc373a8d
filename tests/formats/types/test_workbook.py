from io import BytesIO
from pathlib import Path

import pytest
import xlsxwriter

from classifier.common.errors import InputError
from classifier.common.limits import Limits
from tests.formats.helpers import ROWS, lines, read_file, xlsx, zipped

TABLE = [("类别", "内容"), *ROWS]


def test_a_table_under_a_title_keeps_its_row_and_column_numbers():
    content = xlsx(
        one=[[], ["", "语体样本"], [], ["", "句子", "标签"], ["", "学而时习之", 1], ["", "你好", "007"]]
    )
    assert [(r.label, r.text, r.line) for r in read_file("a.xlsx", content).records] == [
        ("1", "学而时习之", 5),
        ("007", "你好", 6),
    ]
    assert read_file("a.xlsx", content, text_column="2", label_column="3").rows[0] == ("1", "学而时习之")


def test_a_workbook_is_known_by_its_contents_not_its_name():
    assert read_file("a.xls", Path(__file__).with_name("excel-97.xls").read_bytes()).rows == ROWS
    assert read_file("a.csv", xlsx(one=ROWS)).rows == ROWS
    assert read_file("a.xls", lines("{label}\t{text}")).rows == ROWS
    assert read_file("a.zip", zipped({"a.xlsx": xlsx(one=TABLE)})).rows == ROWS


def test_every_sheet_with_a_header_is_read_and_the_others_are_named():
    reading = read_file("a.xlsx", xlsx(notes=[["Collected in class."]] * 9, one=TABLE, blank=[], two=TABLE))
    assert reading.rows == ROWS * 2
    assert [layout.file for layout in reading.layouts] == ["a.xlsx [one]", "a.xlsx [two]"]
    assert [notice.split("”")[0] for notice in reading.notices] == ["The sheet “notes"]


def test_a_label_merged_over_several_rows_labels_each():
    out = BytesIO()
    with xlsxwriter.Workbook(out) as book:
        sheet = book.add_worksheet()
        sheet.write_column("B1", ["text", "一", "二", "三"])
        sheet.write("A1", "label")
        sheet.merge_range("A2:A3", "甲")
    assert read_file("a.xlsx", out.getvalue()).rows == [("甲", "一"), ("甲", "二"), ("", "三")]


def test_a_stray_cell_in_the_far_corner_is_refused_before_it_takes_all_memory():
    out = BytesIO()
    with xlsxwriter.Workbook(out) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "text")
        sheet.write("XFD1048576", "x")
    with pytest.raises(InputError, match="spans too many cells"):
        read_file("a.xlsx", out.getvalue())


def test_a_workbook_that_cannot_be_read_says_why():
    with pytest.raises(InputError, match="unpacks to more than"):
        read_file("a.xlsx", xlsx(one=TABLE), limits=Limits(unpacked_bytes=1000))
    with pytest.raises(InputError, match="damaged or incomplete"):
        read_file("a.xlsx", xlsx(one=TABLE)[:2000])
    with pytest.raises(InputError, match="damaged or incomplete"):
        read_file("a.xls", Path(__file__).with_name("excel-97.xls").read_bytes()[:1500])
    with pytest.raises(InputError, match="not a kind of file"):
        read_file("a.pptx", zipped({"[Content_Types].xml": "", "ppt/presentation.xml": ""}))
