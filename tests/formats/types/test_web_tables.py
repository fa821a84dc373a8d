import pytest

from classifier.common.errors import InputError
from tests.formats.helpers import ROWS, lines, read_file

TABLE = f"<table><tr><th>类别<th>句子{lines('<tr><td>{label}<td><span>{text}</span>')}</table>"


@pytest.mark.parametrize("name", ["a.xls", "a.csv", "a.html"])
@pytest.mark.parametrize("opening", ["", "<!-- saved -->\n<div>", "<html><style>td {}</style><h1>成绩</h1>"])
def test_a_web_page_gives_its_table(name, opening):
    assert read_file(name, opening + TABLE).rows == ROWS


def test_a_cell_merged_down_a_column_counts_in_each_row():
    page = "<table><tr><td>label<td>text<tr><td rowspan=2>文言<td>山高。<tr><td>水长。<tr><td>白话<td>走吧。"
    assert read_file("a.xls", page).rows == [("文言", "山高。"), ("文言", "水长。"), ("白话", "走吧。")]


def test_a_page_with_no_table_says_what_it_is():
    with pytest.raises(InputError, match="is a web page, not a table"):
        read_file("a.xls", "<html><body><p>请先登录</p></body></html>")
