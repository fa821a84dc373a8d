import pytest

from classifier.common.limits import DEFAULT_LIMITS
from classifier.formats import pasted_source
from classifier.formats.data_table import read_data_table


def table_of(text):
    return read_data_table(pasted_source(text, "a.csv"), encoding=None, limits=DEFAULT_LIMITS)


@pytest.mark.parametrize(
    "text",
    [
        "income,name\n10,Ann\n25,Bo\n7,Cy\n42,Total\n",
        "name,income,remark\nAnn,10,\nBo,25,\nCy,7,\nTotal,42,checked\n",
        "班级,姓名,分数\n一班,张三,10\n一班,李四,25\n一班,王五,7\n一班,小计,42\n",
    ],
)
def test_a_total_is_left_out_whichever_column_names_it(text):
    table = table_of(text)
    assert (table.lines, table.side_lines.totals) == ([2, 3, 4], [5])


def test_a_row_named_total_that_does_not_add_up_stays_and_is_pointed_out():
    table = table_of("income,name\n10,Ann\n25,Bo\n7,Cy\n30,Total\n")
    assert (table.lines, table.side_lines.unproven_totals) == ([2, 3, 4, 5], [5])


def test_a_class_named_average_is_a_case_even_if_it_equals_the_mean():
    table = table_of("score,grade\n10,poor\n30,good\n20,average\n")
    assert (table.lines, table.side_lines.unproven_totals) == ([2, 3, 4], [])
