import json

import pytest
from django.core.management import CommandError, call_command

import classifier
from tests.compositions import FIRST, SECOND, THIRD, class_files, comments, members


@pytest.fixture
def folder(tmp_path):
    (made := tmp_path / "class").mkdir()
    for name, content in class_files().items():
        (made / name).write_bytes(content)
    return made


def test_each_line_gets_a_line_of_flags(tmp_path, capfd):
    (tmp_path / "lines.txt").write_text(f"{FIRST}\n\n{THIRD}\n{SECOND}", "gb18030")
    (tmp_path / "allowed.txt").write_text("老师\n觉得", "utf-8")
    call_command("proofread", str(tmp_path / "lines.txt"))
    lines = [json.loads(line)["flags"] for line in capfd.readouterr().out.splitlines()]
    assert [[(flag["start"], flag["end"], flag["text"]) for flag in line] for line in lines[:3]] == [
        [(1, 3, "觉得")],
        [],
        [],
    ]
    assert "以为" in lines[0][0]["suggestions"]
    call_command("proofread", str(tmp_path / "lines.txt"), "--allow", tmp_path / "allowed.txt")
    assert [len(json.loads(line)["flags"]) for line in capfd.readouterr().out.splitlines()] == [0, 0, 0, 1]


def test_a_folder_comes_back_marked_and_the_library_does_the_same(folder, tmp_path, capfd):
    call_command("proofread", str(folder), "--out", tmp_path / "marked")
    assert "丁.docx is damaged" in capfd.readouterr().err
    (notice,) = classifier.proofreader().mark_files(folder, tmp_path / "marked.zip")
    files = members((tmp_path / "marked.zip").read_bytes())
    assert (
        {each.name for each in (tmp_path / "marked").iterdir()}
        == {*files}
        == {"甲.docx", "乙.docx", "丙.docx", "class.xlsx"}
    )
    assert comments(files["甲.docx"]) == comments((tmp_path / "marked" / "甲.docx").read_bytes())
    assert "可改为" in comments(files["甲.docx"])[0][1]
    assert "丁.docx" in notice


@pytest.mark.parametrize(
    ("given", "out"), [("", ""), ("", "marked"), ("甲.docx", ""), ("甲.docx", "甲.docx"), ("", "甲.docx")]
)
def test_the_pupils_files_are_never_written_over_or_among(folder, given, out):
    before = {each.name: each.read_bytes() for each in folder.iterdir()}
    with pytest.raises(CommandError, match="Choose another"):
        call_command("proofread", str(folder / given), "--out", folder / out)
    assert {each.name: each.read_bytes() for each in folder.iterdir()} == before
