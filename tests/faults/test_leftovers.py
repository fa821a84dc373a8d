"""What a stopped process leaves is cleared away."""

import os
import subprocess
import sys
from datetime import timedelta

import pytest
from django.utils import timezone

from classifier.common.errors import InputError
from classifier.common.whole_files import whole_file
from classifier.models import Corpus, Import, Job, Row
from classifier.services.imports import abandoned
from tests.processes import MANAGE, eventually
from tests.samples import as_tsv, topics
from tests.workers import database_environment


@pytest.mark.parametrize("stop", ["terminate", "kill"])
def test_a_stopped_import_command_leaves_no_hidden_rows(transactional_db, team, tmp_path, stop):
    (tmp_path / "a.tsv").write_text(
        as_tsv((label, f"{n}{text}") for n, (label, text) in enumerate(topics(999) * 150)), "utf-8"
    )
    command = [*MANAGE, "import_corpus", tmp_path / "a.tsv", "--project", str(team.project.pk)]
    with subprocess.Popen(command, env=os.environ | database_environment()) as process:
        eventually(Row.objects.exists, 60)
        abandoned.remove_abandoned()
        assert Row.objects.exists()
        getattr(process, stop)()
    if stop == "kill":
        Import.objects.update(touched=timezone.now() - timedelta(minutes=1))  # instead of waiting that long
        abandoned.remove_abandoned()
    assert [kind.objects.count() for kind in (Row, Import, Corpus)] == [0, 0, 0]


def test_an_import_that_was_only_paused_cannot_commit_what_is_left_of_it(team):
    import_ = team.project.imports.create(touched=timezone.now() - timedelta(minutes=1))
    abandoned.remove_abandoned()
    with pytest.raises(InputError, match="interrupted"):
        abandoned.SignsOfLife(import_).report(Job.Stage.STORING, 1)


def test_the_draft_of_a_killed_writer_goes_and_no_other_file_does(tmp_path):
    with subprocess.Popen([sys.executable, "-c", ""]) as ended:
        pass
    kept = {f"b.zip.wenbai-{os.getppid()}.part", f"film.{ended.pid}.part"}
    for name in (f"a.zip.wenbai-{ended.pid}.part", *kept):
        (tmp_path / name).touch()
    with whole_file(tmp_path / "c.zip"):
        pass
    assert {path.name for path in tmp_path.iterdir()} == {"c.zip", *kept}
