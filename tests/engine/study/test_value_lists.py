import pytest

from classifier.common.errors import InputError
from classifier.engine.study.value_lists import ValueList

YEARS = ["1899", "1900", "1905.0", "1917-12-31", "民国六年", "1918", "1920", "", "不详"]


@pytest.mark.parametrize(
    "typed",
    [
        *(
            f"1900{dash}1917"
            for dash in ["-", "–", "—", "——", "－", "～", "~", " - ", "至", "..", "−", " to "]
        ),
        "１９００－１９１７",
        "1900年至1917年",
        "1900–17",
        "1900-01-01-1917-12-31",
        "1900，1905、1917",
    ],
)
def test_a_range_of_years_however_it_is_typed(typed):
    assert list(filter(ValueList(typed).has, YEARS)) == YEARS[1:5]


@pytest.mark.parametrize(
    ("typed", "values", "members"),
    [
        ("1918–", YEARS, ["1918", "1920"]),
        ("–1899; 不詳", YEARS, ["1899", "不详"]),
        ("", YEARS, [""]),
        ("2-10", ["1", "2", "9.5", "10", "10.5", "100"], ["2", "9.5", "10"]),
        ("500–2,500", ["5", "500", "2,000", "2501"], ["500", "2,000"]),
        ("鲁迅、胡适", ["魯迅", "胡适", "胡"], ["魯迅", "胡适"]),
        ('"3-2", "Lu, Xun"', ["3-2", "3", "Lu", "Lu, Xun"], ["3-2", "Lu, Xun"]),
        ("Liang Ch'i-ch'ao", ["Liang Ch'i-ch'ao", "ch'ao"], ["Liang Ch'i-ch'ao"]),
    ],
)
def test_lists_open_ranges_numbers_and_names(typed, values, members):
    assert list(filter(ValueList(typed).has, values)) == members


def test_a_backward_range_is_refused():
    with pytest.raises(InputError, match="ends before"):
        ValueList("1917–1900")
