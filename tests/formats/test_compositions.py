import io

import pytest

from classifier.common.errors import InputError
from classifier.common.limits import DEFAULT_LIMITS
from classifier.formats import Source
from classifier.formats.compositions import ClassOptions, read_compositions, with_distinct_names
from classifier.formats.types.workbook_writer import write_workbook
from tests.compositions import FIRST, SECOND, THIRD, class_files
from tests.samples import zipped


def read(files, **options):
    notices = []
    sources = [Source(name, lambda content=content: io.BytesIO(content)) for name, content in files.items()]
    found = with_distinct_names(
        read_compositions(sources, ClassOptions(**options), DEFAULT_LIMITS, notices.append)
    )
    return [(each.name, each.text) for each in found], " ".join(map(str, notices))


@pytest.mark.parametrize("files", [class_files(), {"班.zip": zipped(class_files())}], ids=["files", "zip"])
def test_an_unreadable_file_is_named_and_stops_nothing(files):
    found, notices = read(files)
    assert found == [("甲", FIRST), ("乙", SECOND), ("丙", THIRD)]
    assert "丁.docx is damaged" in notices


def test_a_text_file_is_one_composition_however_much_it_looks_like_a_table():
    assert read({"甲.txt": "山高,水长\r\n风清,月明\r\n".encode()})[0] == [("甲", "山高,水长\n风清,月明\n")]


def test_folders_tell_files_of_one_name_apart():
    files = {"甲/作文.txt": FIRST, "乙/作文.txt": SECOND, "乙/草稿.txt": THIRD}
    assert [name for name, _ in read({"班.zip": zipped(files)})[0]] == ["甲 作文", "乙 作文", "草稿"]


@pytest.mark.parametrize(
    "sheet",
    [
        "姓名,作文\n甲,{0}\n乙,{1}\n",
        "习作汇总\n学号,班级,学生姓名,评语,作文\n1,三班,甲,写得不错，再接再厉，用词还可以更凝练一些。,{0}\n\n2,三班,乙,,{1}\n",
        "Text;Name\n{0};甲\n{1};乙\n",
        "1\t甲\t{0}\n2\t乙\t{1}\n",
    ],
)
def test_a_sheet_gives_names_and_compositions(sheet):
    found, notices = read({"班.csv": sheet.format(FIRST, SECOND).encode("gb18030")})
    assert found == [("甲", FIRST), ("乙", SECOND)]
    assert "The compositions are in the column" in notices


def test_every_sheet_is_read_and_a_pupil_who_wrote_nothing_is_named():
    head = ["姓名", "作文"]
    write_workbook(
        {"一班": [head, ["甲", FIRST], ["丙", ""]], "二班": [head, ["甲", SECOND]]}, book := io.BytesIO()
    )
    found, notices = read({"班.xlsx": book.getvalue()})
    assert found == [("甲", FIRST), ("甲 (2)", SECOND)]
    assert "Row 3 (丙) has no composition" in notices


def test_the_columns_can_be_named():
    sheet = f"姓名,号,初稿,定稿\n甲,7,{SECOND},{FIRST}\n".encode()
    assert read({"班.csv": sheet}, text_column="定稿", name_column="2")[0] == [("7", FIRST)]


def test_too_much_is_refused_with_the_limit():
    found, notices = read({"甲.txt": FIRST.encode(), "乙.txt": (FIRST * 1000).encode()})
    assert (len(found), "乙 is left out" in notices) == (1, True)
    with pytest.raises(InputError, match="at most 1,000 compositions"):
        read({"班.csv": ("姓名,作文\n" + f"甲,{FIRST}\n" * 1001).encode()})
    with pytest.raises(InputError, match=r"photo\.png is not a kind of file"):
        read({"photo.png": b"\x89PNG\r\n\x1a\n" + bytes(200)})
