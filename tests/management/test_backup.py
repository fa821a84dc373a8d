import json
import sqlite3
import threading
import zipfile
from contextlib import closing

import pytest
from django.db import connection

from classifier.models import Project
from tests.label_set_corpora import corpus_of
from tests.processes import is_private, manage
from tests.servers import Postgres
from tests.teams import add_texts
from tests.workers import database_environment

pytestmark = pytest.mark.django_db(transaction=True)
TEXTS = "学而时习之\n我们今天去公园\n".encode()


def in_folder(folder):
    return {"NBSITE_DATA_DIR": str(folder)}


def succeeds(*arguments, **options):
    done = manage(*arguments, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def contents(**environment):
    """Every record, by Django's own dump rather than the backup's code."""
    dump = succeeds(
        "dumpdata", "auth.user", "classifier", "--all", "--exclude", "classifier.worker", **environment
    )
    return sorted(json.loads(dump), key=lambda record: (record["model"], record["pk"]))


def test_everything_comes_back_in_postgresql_and_from_there_in_sqlite(things, team, tmp_path):
    here, first, second = database_environment(), tmp_path / "first.zip", tmp_path / "second.zip"
    deleted_id = Project.objects.create(name="Deleted").pk
    Project.objects.filter(pk=deleted_id).delete()
    corpus_of(team)
    expected = contents(**here)
    assert {"row", "labelpart", "wordlist", "trainedmodel", "reportrow", "filechunk"} <= {
        r["model"].split(".")[1] for r in expected
    }
    verdicts = succeeds("classify", "--model", things["model"], stdin=TEXTS, **here)
    succeeds("backup", first, **here)
    assert is_private(first)
    with Postgres() as server:
        for backup, there in ((first, {"DATABASE_URL": server.url}), (second, in_folder(tmp_path / "new"))):
            succeeds("restore", backup, **there)
            assert contents(**there) == expected
            assert succeeds("classify", "--model", things["model"], stdin=TEXTS, **there) == verdicts
            succeeds("backup", second, **there)
            next_id = succeeds("shell", "-v0", "-c", "print(Project.objects.create().pk)", **there)
            assert int(next_id) == deleted_id + 1


def test_data_is_replaced_only_when_asked_and_never_by_a_damaged_backup(team, tmp_path):
    there, backup, damaged = in_folder(tmp_path / "site"), tmp_path / "backup", tmp_path / "damaged"
    succeeds("backup", backup, **database_environment())
    succeeds("restore", backup, **there)
    succeeds("shell", "-c", "Project.objects.create(name='Newer')", **there)
    newer = contents(**there)
    assert "add --overwrite" in manage("restore", backup, **there).stderr
    content = backup.read_bytes()
    with zipfile.ZipFile(backup) as archive:
        place = archive.getinfo("auth_user.jsonl").header_offset + 100
    for broken in (content[:-30], content[:place] + bytes(8) + content[place + 8 :]):
        damaged.write_bytes(broken)
        assert "is damaged" in manage("restore", damaged, "--overwrite", **there).stderr
    assert contents(**there) == newer
    succeeds("restore", backup, "--overwrite", **there)
    assert len(contents(**there)) == len(newer) - 1


def test_a_backup_taken_during_writes_shows_one_moment(team, tmp_path):
    corpus, stop = team.corpus(), threading.Event()

    def write():
        while not stop.is_set():
            add_texts(corpus, ["之乎者也"], user=team.owner, label="文言")
        connection.close()

    (writer := threading.Thread(target=write)).start()
    try:
        succeeds("backup", tmp_path / "backup", **database_environment())
    finally:
        stop.set()
        writer.join()
    succeeds("restore", tmp_path / "backup", **in_folder(tmp_path))
    with closing(sqlite3.connect(tmp_path / "wenbai.sqlite3")) as database:
        query = "SELECT count(*), (SELECT sum(rows) FROM classifier_rowcount) FROM classifier_row"
        stored, counted = database.execute(query).fetchone()
    assert 6 < stored == counted < corpus.rows.count()


def test_sqlite_is_backed_up_before_a_migration_and_that_older_backup_restores(team, tmp_path):
    there = in_folder(tmp_path)
    succeeds("backup", tmp_path / "backup", **database_environment())
    succeeds("restore", tmp_path / "backup", **there)
    expected = contents(**there)
    succeeds("migrate", "auth", "0011", **there)
    assert not (tmp_path / "backups").exists()
    succeeds("migrate", **there)
    (older,) = (tmp_path / "backups").iterdir()
    succeeds("restore", older, "--overwrite", **there)
    assert contents(**there) == expected
    assert len(list((tmp_path / "backups").glob("before-restore-*"))) == 1
    succeeds("migrate", "--check", **there)


def test_a_backup_from_a_later_release_asks_for_an_upgrade(tmp_path):
    with zipfile.ZipFile(tmp_path / "later", "w") as archive:
        archive.writestr("wenbai-backup.json", '{"format": 99}')
    assert "Upgrade Wenbai" in manage("restore", tmp_path / "later", **in_folder(tmp_path)).stderr
