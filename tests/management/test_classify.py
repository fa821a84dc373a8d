import json
import subprocess
import sys

import pytest

from classifier.workflows import built_in
from tests.needs import ROOT
from tests.processes import MANAGE, manage
from tests.samples import CLASSICAL, VERNACULAR


def labels(done):
    return [json.loads(line)["label"] for line in done.stdout.splitlines()]


def test_every_line_gets_a_verdict_in_order_with_no_data_folder(tmp_path):
    lines = f"{CLASSICAL}\n\nhello\r\n{VERNACULAR}".encode()
    done = manage("classify", stdin=lines, NBSITE_DATA_DIR=str(tmp_path / "unused"), PYTHONIOENCODING="ascii")
    assert (done.returncode, labels(done)) == (0, ["文言", None, None, "白话"])
    assert json.loads(done.stdout.splitlines()[0]).keys() == {"label", "decided", "probabilities"}
    assert not (tmp_path / "unused").exists()


@pytest.mark.parametrize("encoding", ["gb18030", "utf-16", "utf-8-sig"])
def test_a_file_saved_on_windows_reads_the_same(tmp_path, encoding):
    (tmp_path / "lines.txt").write_bytes(f"{CLASSICAL}\r\n{VERNACULAR}\r\n".encode(encoding))
    assert labels(manage("classify", tmp_path / "lines.txt")) == ["文言", "白话"]


def test_a_line_past_the_limit_gets_an_error_and_the_run_goes_on():
    done = manage("classify", stdin=f"{'之' * 41}\n{VERNACULAR}\n".encode(), NBSITE_MAX_TEXT_CHARACTERS="40")
    assert (done.returncode, labels(done)) == (1, [None, "白话"])
    assert "40 characters" in json.loads(done.stdout.splitlines()[0])["error"]


def test_a_program_that_sends_one_line_gets_its_verdict_before_sending_the_next():
    with subprocess.Popen([*MANAGE, "classify"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        for text, label in ((CLASSICAL, "文言"), (VERNACULAR, "白话")):
            process.stdin.write(f"{text}\n".encode())
            process.stdin.flush()
            assert json.loads(process.stdout.readline())["label"] == label


def test_a_missing_file_and_a_damaged_model_are_named(tmp_path):
    (tmp_path / "cut.wenbai").write_bytes(built_in.PATHS["classic"].read_bytes()[:5_000])
    for arguments, cause in (
        ([tmp_path / "absent.txt"], "absent.txt: No such file"),
        (["--model", tmp_path / "cut.wenbai"], "cut.wenbai: The model file is damaged"),
    ):
        done = manage("classify", *arguments)
        assert done.returncode == 1
        assert cause in done.stderr


def test_jieba_starts_only_for_a_recipe_that_needs_it_and_writes_nothing(tmp_path):
    program = f"""
import sys, tempfile
from classifier.workflows import built_in
tempfile.tempdir = {str(tmp_path)!r}
built_in.load("default").classify([{CLASSICAL!r}])
assert "jieba" not in sys.modules and "django" not in sys.modules
assert built_in.load("classic").classify([{CLASSICAL!r}])[0].label == "文言"
"""
    done = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True)
    assert (done.returncode, done.stderr, list(tmp_path.iterdir())) == (0, b"", [])
