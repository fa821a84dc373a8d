import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier.common.errors import InputError
from classifier.engine.study.column_values import date_of
from classifier.engine.study.grouping import grouping

SPELLINGS = {
    "1917": [
        "1917",
        "1917.0",
        " 1917 年",
        "１９１７",
        "一九一七年",
        "民国六年",
        "民國6年",
        "约1917",
        "2/1/1917",
    ],
    "1917-01": ["1917-01", "1917年1月", "民国六年一月", "1917.1", "1917-01-00"],
    "1917-01-02": ["1917-01-02", "1917/1/2", "1917.1.2", "1917年1月2日", "19170102", "1917-01-02 00:00:00"],
    "1898": ["光绪二十四年", "清光緒廿四年八月"],
    "1912": ["民国元年"],
    "前221": ["前221", "公元前221年", "-221", "221 BC"],
    "None": ["", "不详", "0", "9999", "1917-1919", "1917-13", "清末", "十十年", "1920年代"],
}


@pytest.mark.parametrize("date", SPELLINGS)
def test_a_date_is_read_however_it_is_written(date):
    assert {text: str(date_of(text)) for text in SPELLINGS[date]} == dict.fromkeys(SPELLINGS[date], date)


@pytest.mark.parametrize(
    ("column", "values", "width", "scale", "names"),
    [
        ("a", ["", "1920", "不详", "1917.0", "1917年"], "", "time", ["1917", "1920", "不详", ""]),
        ("a", ["1920", "1919/12/31", "1910"], "10", "time", ["1910–1919", "1920–1929"]),
        ("a", ["前221", "8年", "前1"], "100", "time", ["前300–前201", "前100–前1", "1–99"]),
        ("a", ["1917-07-01", "1918", "1917-12"], "6m", "time", ["1917-07–1917-12", "1918"]),
        ("成书年", ["618", "220"], "", "time", ["220", "618"]),
        ("年龄", ["10", "9.0", "9"], "", "number", ["9", "10"]),
        ("a", ["0.3", "0.29"], "0.1", "number", ["[0.2, 0.3)", "[0.3, 0.4)"]),
        ("a", ["唐", "", "宋 ", "宋", "1"], "", "name", ["唐", "宋", "1", ""]),
    ],
)
def test_groups_are_in_order(column, values, width, scale, names):
    found = grouping(column, values, width)
    assert (found.scale, [group.name for group in found.groups]) == (scale, names)


@pytest.mark.parametrize(("value", "width"), [("唐", "10"), ("1917", "0"), ("1917", "2.5"), ("3", "6m")])
def test_bins_that_make_no_sense_are_refused(value, width):
    with pytest.raises(InputError, match="bin"):
        grouping("a", [value], width)


@given(st.lists(st.text("0129十廿元年月前民国-/. ", max_size=8)))
def test_no_value_is_lost(values):
    found = grouping("year", values)
    assert {found.of_value[value] for value in values} == set(found.groups)
