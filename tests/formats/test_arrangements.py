"""Tables and folders that are not one text and one label a row, and the options that correct a guess."""

import pytest

from classifier.common.errors import InputError
from classifier.formats import read_words
from tests.formats.helpers import ROWS, lines, read_file, read_files, source, xlsx, zipped

CLASSICAL, VERNACULAR = ([text for label, text in ROWS if label == name] for name in ("文言", "白话"))
PAIRS = list(zip(CLASSICAL, VERNACULAR, strict=True))


@pytest.mark.parametrize("separator", ["_!_", "|||", "[SEP]", "::"])
def test_a_separator_of_several_characters_is_found(separator):
    assert read_file("a.txt", lines(f"{{label}}{separator}{{text}}")).rows == ROWS


def test_any_separator_can_be_named():
    assert read_file("a.txt", lines("{label} 是 {text}"), separator=" 是 ").rows == ROWS


@pytest.mark.parametrize("names", [("原文", "译文"), ("文言", "白话")])
def test_an_original_beside_its_translation_gives_two_classes(names):
    reading = read_file("a.xlsx", xlsx(Sheet1=[("序号", *names), *((n, *p) for n, p in enumerate(PAIRS, 1))]))
    assert reading.rows == [(name, text) for pair in PAIRS for name, text in zip(names, pair, strict=True)]
    assert [record.columns["序号"] for record in reading.records] == list("1122")
    assert "read as a class each" in reading.notices[0]


def test_the_user_can_choose_one_column_or_make_any_columns_classes():
    table = lines("{label}\t{text}", [("原文", "译文"), *PAIRS])
    assert [
        text for _, text in read_file("a.tsv", table, text_column="译文", label_column="-").rows
    ] == VERNACULAR
    renamed = table.replace("原文", "甲本").replace("译文", "乙本")
    assert {label for label, _ in read_file("a.tsv", renamed, label_from="header").rows} == {"甲本", "乙本"}


def test_a_sheet_for_each_class_gives_the_labels():
    book = xlsx(文言=[["句子"], *zip(CLASSICAL)], 白话=[["句子"], *zip(VERNACULAR)])
    assert sorted(read_file("a.xlsx", book).rows) == sorted(ROWS)
    assert {label for label, _ in read_file("a.xlsx", book, label_from="none").rows} == {""}


def test_the_header_row_can_be_picked():
    rows = [["摘句表"], ["整理", "三班", "五月"], ["编号", "摘句", "文白"]]
    book = xlsx(Sheet1=rows + [[n, text, label] for n, (label, text) in enumerate(ROWS)])
    reading = read_file("a.xlsx", book, header_row=3)
    assert (reading.rows, [line for line, _ in reading.skipped]) == (ROWS, [1, 2])
    with pytest.raises(InputError, match=r"Row 30 of a\.xlsx is empty"):
        read_file("a.xlsx", book, header_row=30)


def test_a_side_file_is_never_a_silent_class():
    table = lines("{text}\t{label}")
    known = read_files({"train.txt": table, "class.txt": "文言\n白话\n"})
    assert (known.rows, len(known.skipped)) == (ROWS, 1)
    unknown = read_files({"train.txt": table, "备忘.txt": "五月整理\n"})
    assert "Its name became the class “备忘”" in unknown.notices[0]


def test_a_subfolder_belongs_to_its_class_and_speakers_are_not_labels():
    dialogue = "甲\t你来了吗？\n乙\t来了。\n甲\t坐吧。\n乙\t好的。"
    files = {
        "文言/1.txt": "山高。",
        "文言/旧稿/2.txt": "水长。",
        "白话/1.txt": dialogue,
        "白话/2.txt": "走吧。",
    }
    assert read_files(files).rows == [
        ("文言", "山高。"),
        ("文言", "水长。"),
        ("白话", dialogue),
        ("白话", "走吧。"),
    ]


def test_the_other_columns_stay_with_each_row_under_names_of_their_own():
    table = "id,text,label,shop,shop\n007,山高。,文言,甲,乙\n008,走吧。,白话,,丙\n"
    assert [record.columns for record in read_file("a.csv", table).records] == [
        {"id": "007", "shop": "甲", "shop (5)": "乙"},
        {"id": "008", "shop (5)": "丙"},
    ]
    assert not read_file("a.csv", table, drop_columns=True).records[0].columns


def test_one_unreadable_file_among_many_can_be_skipped_whole():
    files = {"a.tsv": lines("{label}\t{text}"), "b.jsonl": '{"text": "山高。"}\n{"text": \n'}
    with pytest.raises(InputError, match=r"b\.jsonl.*choose to skip"):
        read_files(files)
    reading = read_file("all.zip", zipped(files), skip_unreadable=True)
    assert (reading.rows, len(reading.skipped)) == (ROWS, 1)


def test_a_word_list_comes_from_a_column():
    book = source("a.xlsx", xlsx(Sheet1=[["序号", "词语", "释义"], [1, "之", "的"], [2, "乎", "吗"]]))
    notices = []
    assert read_words(book, on_notice=notices.append) == ["之", "乎"]
    assert "from the column “词语”" in str(notices[0])
    assert read_words(book, column="释义") == ["的", "吗"]
