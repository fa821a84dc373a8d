import shutil
import subprocess
import sys

import polib

from tests.needs import ROOT, missing

CATALOGUE = "classifier/locale/zh_Hans/LC_MESSAGES/django"


def test_every_message_in_the_source_has_its_chinese(tmp_path):
    if not shutil.which("xgettext"):
        missing("needs GNU gettext")
    for folder in ("classifier", "nbsite", "templates"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("*.wenbai"))
    shutil.copy(ROOT / "manage.py", tmp_path)
    subprocess.run(
        [sys.executable, "manage.py", "makemessages", "-l", "zh_Hans"],
        cwd=tmp_path,
        check=True,
        capture_output=True,
    )
    entries = [entry for path in tmp_path.rglob("*.po") for entry in polib.pofile(path)]
    assert len(entries) > 100
    assert [entry.msgid for entry in entries if entry.obsolete or not entry.translated()] == []


def test_the_compiled_catalogue_is_current():
    def messages(catalogue):
        return {entry.msgid_with_context: entry.msgstr for entry in catalogue}

    assert messages(polib.mofile(ROOT / f"{CATALOGUE}.mo")) == messages(
        polib.pofile(ROOT / f"{CATALOGUE}.po")
    )
