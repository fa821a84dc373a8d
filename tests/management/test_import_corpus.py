import json

from tests.processes import manage
from tests.samples import REGISTERS, as_tsv
from tests.teams import rows_of
from tests.workers import database_environment


def test_a_dry_run_prints_every_row_and_needs_no_data_folder(tmp_path):
    (tmp_path / "rows.tsv").write_text(as_tsv([*REGISTERS, REGISTERS[0], ("文言", "")]), encoding="gbk")
    done = manage(
        "import_corpus", tmp_path / "rows.tsv", "--dry-run", NBSITE_DATA_DIR=str(tmp_path / "unused")
    )
    assert [(row["label"], row["text"]) for row in map(json.loads, done.stdout.splitlines())] == [
        *REGISTERS,
        REGISTERS[0],
    ]
    assert "line 8, was skipped" in done.stderr
    assert not (tmp_path / "unused").exists()


def test_rows_go_into_the_named_project_once(transactional_db, team, tmp_path):
    (tmp_path / "rows.tsv").write_text(as_tsv(REGISTERS), encoding="utf-8")
    arguments = ["import_corpus", tmp_path / "rows.tsv", "--corpus", "Mine", "--project"]
    for added in (6, 0):
        assert (
            f"Imported {added} rows" in manage(*arguments, team.project.pk, **database_environment()).stdout
        )
    assert rows_of(team.project.corpora.get(name="Mine")) == REGISTERS
    assert "no project 999" in manage(*arguments, 999, **database_environment()).stderr
