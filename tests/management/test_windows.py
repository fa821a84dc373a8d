"""What commands meet on Windows: wildcards, files that are open, forbidden names, and its code page."""

import io
import json
import subprocess

import pytest
from django.core.management import CommandError, call_command

from tests.needs import IS_WINDOWS
from tests.processes import MANAGE, manage
from tests.samples import CLASSICAL, VERNACULAR, zipped

only_on_windows = pytest.mark.skipif(not IS_WINDOWS, reason="Only Windows refuses this")
TABLE = f"id,text\n1,{CLASSICAL}\n".encode()


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_wildcards_that_the_shell_left_are_expanded_but_brackets_are_not(tmp_path, capfd):
    for name, text in {"[清]2.txt": "乙", "[清]1.txt": "甲", "清3.txt": "丙"}.items():
        (tmp_path / name).write_text(text, "utf-8")
    call_command("import_corpus", "[清]*.txt", "--dry-run", "--label", "文言")
    assert [json.loads(line)["text"] for line in capfd.readouterr().out.splitlines()] == ["甲", "乙"]
    with pytest.raises(CommandError, match=r"no file or folder at \*\.csv"):
        call_command("import_corpus", "*.csv", "--dry-run")


def test_a_wildcard_does_not_let_a_result_replace_an_input(tmp_path):
    (tmp_path / "a.csv").write_bytes(TABLE)
    with pytest.raises(CommandError, match="one of the files to read"):
        call_command("train", "*.csv", "--out", "a.csv")


@only_on_windows
def test_a_result_that_is_open_in_another_program_is_named_and_left_alone(tmp_path):
    (tmp_path / "a.csv").write_bytes(TABLE)
    (tmp_path / "b.csv").write_bytes(b"earlier")
    with (tmp_path / "b.csv").open("rb"), pytest.raises(CommandError, match=r"b\.csv is open in another"):
        call_command("classify", "a.csv", "--out", "b.csv")
    assert (tmp_path / "b.csv").read_bytes() == b"earlier"
    call_command("classify", "a.csv", "--out", "b.csv", stderr=io.StringIO())
    assert "wenbai_label" in (tmp_path / "b.csv").read_text("utf-8")


@only_on_windows
def test_an_archives_names_that_windows_refuses_still_get_their_results(tmp_path):
    (tmp_path / "in.zip").write_bytes(zipped(dict.fromkeys(["d:a.csv", "何?/乙.csv", "con.csv"], TABLE)))
    call_command("classify", "in.zip", "--out", "out", stderr=io.StringIO())
    results = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.csv")}
    assert results == {"out/d_a.csv", "out/何_/乙.csv", "out/_con.csv"}


def test_a_pipe_from_a_chinese_console_is_read_and_the_verdicts_are_utf_8():
    done = manage("classify", stdin=f"{CLASSICAL}\r\n{VERNACULAR}\r\n".encode("cp936"))
    assert [json.loads(line)["label"] for line in done.stdout.splitlines()] == ["文言", "白话"]


def test_a_reader_that_has_gone_ends_the_command_without_a_complaint():
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([*MANAGE, "classify"], **pipes) as process:
        process.stdout.close()
        process.stdin.write(f"{CLASSICAL}\n".encode())
        process.stdin.close()
        assert (process.stderr.read(), process.wait()) == (b"", 1)
