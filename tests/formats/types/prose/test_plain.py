import pytest

from classifier.common.errors import InputError
from classifier.formats import path_sources
from tests.formats.helpers import ROWS, Reading, lines, read_file, read_files


@pytest.mark.parametrize(
    "text",
    [
        "Yes, I do.\nNo, I don't.\nYes, he does.\nNo, she doesn't.",
        "Review, then decide\nThink, then speak",
        "床前明月光,疑是地上霜\n举头望明月,低头思故乡\n白日依山尽,黄河入海流\n欲穷千里目,更上一层楼",
        "子曰，学而时习之\n子曰，巧言令色\n曾子曰，吾日三省吾身\n子曰，道千乘之国",
        "\t第一段，有缩进。\n\t第二段，也有缩进。",
        '"Go," he said; "now."\n[1] A note, at last.',
    ],
)
def test_prose_is_not_taken_for_a_table(text):
    assert read_file("a.txt", text).rows == [("", line.strip()) for line in text.split("\n")]


def test_lines_that_may_start_with_labels_are_read_whole_with_a_hint():
    reading = read_file("a.txt", lines("{label}：{text}"))
    assert reading.rows == [("", f"{label}：{text}") for label, text in ROWS]
    assert "give “：” as the separator" in reading.notices[0]


def test_an_explicit_choice_reads_a_table_as_plain_text():
    assert read_file("a.tsv", "a\tb\r\n\r\nc\td", plain="lines").rows == [("", "a\tb"), ("", "c\td")]
    assert read_file("a.tsv", "a\tb\r\nc\td\r\n", plain="document").rows == [("", "a\tb\nc\td")]


@pytest.mark.parametrize(
    ("names", "labels", "are_documents"),
    [
        (["语料/文言.txt", "语料/白话.txt"], ["文言", "白话"], False),
        (["train/文言.txt", "train/白话.txt", "test/文言.txt"], ["文言", "白话", "文言"], False),
        (["文言/all.txt", "白话/all.txt"], ["文言", "白话"], False),
        (["文言/论语.txt", "文言/孟子.txt", "白话/呐喊.txt"], ["文言", "文言", "白话"], True),
        (["x/文言/1.txt", "x/文言/2.txt", "x/白话/1.txt", "x/a.txt"], ["文言", "文言", "白话", ""], True),
        (["文言/1.txt", "文言/2.txt"], ["文言", "文言"], True),
        (["train.txt", "test.txt"], ["", ""], False),
        (["文言/论语.txt"], [""], False),
    ],
)
def test_the_arrangement_of_files_gives_their_labels(names, labels, are_documents):
    texts = ["一\n二"] if are_documents else ["一", "二"]
    rows = read_files(dict.fromkeys(names, "一\n二\n")).rows
    assert rows == [(label, text) for label in labels for text in texts]


def test_a_label_from_the_folder_needs_a_folder():
    assert read_file("文言/a.txt", "一", label_from="folder").rows == [("文言", "一")]
    with pytest.raises(InputError, match="is not in a folder"):
        read_file("a.txt", "一", label_from="folder")


def test_files_without_texts_are_skipped_among_others_and_refused_alone():
    others = {"c.txt": "", "d.pdf": b"%PDF-1.7", "e.bin": bytes(range(32)), "README.md": "About"}
    reading = read_files({"a.txt": "一", "b.txt": "二", **others})
    assert reading.rows == [("a", "一"), ("b", "二")]
    assert [line for line, _ in reading.skipped] == [0, 0, 0, 0]
    with pytest.raises(InputError, match=r"d\.pdf is in the PDF format"):
        read_file("d.pdf", b"%PDF-1.7")


def test_folders_are_walked_in_order_without_their_litter(tmp_path):
    for name in ["b/2.txt", "b/1.txt", "a/1.txt", "a/Thumbs.db", "a/.DS_Store", "a/~$x.xlsx", ".git/x"]:
        (tmp_path / "all" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "all" / name).write_text(name)
    sources = list(path_sources([tmp_path / "all"]))
    assert [source.name for source in sources] == ["all/a/1.txt", "all/b/1.txt", "all/b/2.txt"]
    assert Reading(sources).rows == [("a", "a/1.txt"), ("b", "b/1.txt"), ("b", "b/2.txt")]
    given = path_sources([tmp_path / "all/a/1.txt", tmp_path / "all/b/1.txt"])
    assert [source.name for source in given] == ["a/1.txt", "b/1.txt"]


def test_a_missing_path_or_an_empty_folder_is_named(tmp_path):
    with pytest.raises(InputError, match=r"no file or folder at .*gone\.csv"):
        list(path_sources([tmp_path / "gone.csv"]))
    with pytest.raises(InputError, match="holds no files"):
        list(path_sources([tmp_path]))
