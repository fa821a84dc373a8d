import pytest

from classifier.common.errors import InputError
from tests.formats.helpers import ROWS, read_file, xlsx

TEXTS = [text for _, text in ROWS]
NOTES = [["请各班在周五以前交齐，不要改动格式。"]] * 9


def sheet(header, family, *, has_names=True):
    rows = [[f"{family}{number}", text] if has_names else [text] for number, text in enumerate(TEXTS)]
    return [header, *rows] if header else rows


@pytest.mark.parametrize(
    ("headers", "has_names"),
    [
        ([None] * 3, False),
        ([None] * 3, True),
        ([["周记"]] * 3, False),
        ([["姓名", "周记"]] * 3, True),
        ([["姓名", "周记"], ["姓名", "习作"], ["姓名", "答案"]], True),
        ([["姓名", "句子"], ["姓名", "习作"], None], True),
    ],
)
def test_sheets_that_are_laid_out_alike_are_all_read_and_notes_are_not(headers, has_names):
    sheets = {
        f"{number}班": sheet(header, "赵钱孙"[number], has_names=has_names)
        for number, header in enumerate(headers)
    }
    totals = [["班级", "篇数"], ["甲", 4], ["乙", 4]]
    reading = read_file("a.xlsx", xlsx(填写说明=NOTES, **sheets, Sheet9=totals), label_from="none")
    assert [record.text for record in reading.records] == TEXTS * 3
    assert "“填写说明” was not read, because its name" in reading.notices[0]
    assert "“Sheet9” was not read, because its rows are unlike" in reading.notices[-1]


def test_a_summary_that_repeats_the_rows_is_read_only_if_chosen():
    table = [("label", "text"), *ROWS]
    book = xlsx(一班=table, 汇总=table + ROWS)
    assert read_file("a.xlsx", book).rows == ROWS
    reading = read_file("a.xlsx", book, sheets=["汇总"])
    assert reading.rows == ROWS * 2
    assert reading.notices == ["The sheet “一班” was not read, because it was not chosen."]
    with pytest.raises(InputError, match=r"no sheet “二班”.*一班, 汇总"):
        read_file("a.xlsx", book, sheets=["一班", "二班"])


def test_a_named_text_column_leaves_out_the_sheets_that_lack_it():
    book = xlsx(一班=sheet(["姓名", "周记"], "赵"), 二班=sheet(["姓名", "习作"], "钱"))
    reading = read_file("a.xlsx", book, text_column="周记", label_from="none")
    assert len(reading.records) == 4
    assert reading.notices[-1].endswith("no rows under a column “周记”.")


def test_a_column_named_text_is_the_text_however_short():
    rows = "".join(f"好评,不错,感谢您的支持，第{number}位顾客\n" for number in range(12))
    assert read_file("a.csv", "label,text,回复\n" + rows).rows == [("好评", "不错")] * 12
