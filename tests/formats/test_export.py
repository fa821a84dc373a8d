from io import BytesIO

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from classifier.common.errors import InputError
from classifier.formats.base import EXPORT_COLUMNS
from classifier.formats.registry import EXPORTS
from classifier.formats.types import workbook_writer
from classifier.formats.types.csv_writer import csv_chunks
from tests.formats.helpers import read_file

AWKWARD = [
    *"='\"+-@,;|\t\r\n 文𠮷\ufeff\uffff\x01",
    "\r\n",
    "007",
    "1.0",
    "text",
    "_x000D_",
    "<r>",
    "</r>",
    "&amp;",
]
# Reading trims cells and drops NUL, so no stored row has either.
cells = st.one_of(
    st.lists(st.sampled_from(AWKWARD), max_size=6).map("".join),
    st.text(st.characters(codec="utf-8", exclude_characters="\0")),
).map(str.strip)


def written(kind, rows):
    out = BytesIO()
    EXPORTS[kind].write(EXPORT_COLUMNS, iter(rows), out)
    return out.getvalue()


@pytest.mark.parametrize("kind", ["csv", "xlsx", "jsonl"])
@settings(derandomize=True, deadline=None, max_examples=60)
@given(rows=st.lists(st.tuples(cells, cells.filter(bool), cells, cells), min_size=1, max_size=6))
@example(rows=[("007", "=1+1", "", ""), ("", "'=a\r\nb", "'tis", "-1"), ("text", "<r>a&b</r>", "", "")])
@example(rows=[("a", "__label__b c", "_x0041_", "_x005F_"), ("a", "<r>\r_x000D_</r>", "", "")])
@example(rows=[("a", '学 user="lzhy2000" <c r="XFD999999">', "", "")])
@example(rows=[("内容\t+", "x", "", "")])
@example(rows=[("", "x", "", "\uffff")])
def test_an_export_imports_again_to_the_same_rows(kind, rows):
    records = read_file(f"a.{EXPORTS[kind].extension}", written(kind, rows), multi_label=False).records
    assert [(r.label, r.text, r.title, r.source) for r in records] == rows


@pytest.mark.parametrize("unlabelled", [0, 6, 600])
def test_a_fasttext_export_keeps_its_labels_among_unlabelled_rows(unlabelled):
    rows = [("", f"第{number}行") for number in range(unlabelled)] + [("甲", "之乎"), ("乙", "者也")] * 2
    assert read_file("a.txt", written("fasttext", [(*row, "", "") for row in rows])).rows == rows


def test_csv_opens_in_excel_with_no_formulas_and_with_numbers_as_numbers():
    content = b"".join(csv_chunks([["词", "=分"], ["=1+1", -0.5], ["@x", 3], ["-1", None], ["\t=a", "'tis"]]))
    assert content.decode() == "\ufeff词,'=分\r\n'=1+1,-0.5\r\n'@x,3\r\n-1,\r\n'\t=a,'tis\r\n"


def test_csv_is_written_before_all_its_rows_are_read():
    rows = iter([["x" * 1000]] * 1000)
    chunks = csv_chunks(rows)
    next(chunks), next(chunks)
    assert len(list(rows)) > 900


def test_json_lines_keep_chinese_readable():
    expected = '{"label": "文言", "text": "学而", "title": "", "source": "论语"}\n'
    assert written("jsonl", [("文言", "学而", "", "论语")]).decode() == expected


def test_fasttext_has_one_line_and_at_most_one_label_for_each_row():
    rows = [("very good", "one\ntwo __label__x", "title", ""), ("", "three", "", "")]
    assert written("fasttext", rows) == b"__label__very_good one two _label_x\nthree\n"


def test_xlsx_refuses_what_it_cannot_hold(monkeypatch):
    assert read_file("a.xlsx", written("xlsx", [("a", "文" * 32_767, "", "")])).rows == [("a", "文" * 32_767)]
    with pytest.raises(InputError, match="Row 1 is longer than the 32,767 characters"):
        written("xlsx", [("a", "𠮷" * 16_384, "", "")])
    with pytest.raises(InputError, match="Row 1 holds codes"):
        written("xlsx", [("a", "_x0041_x0042_", "", "")])
    monkeypatch.setattr(workbook_writer, "XLSX_ROWS", 3)
    with pytest.raises(InputError, match="at most 2 rows"):
        written("xlsx", [("a", "b", "", "")] * 3)
