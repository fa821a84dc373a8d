"""The question whether a row may have several labels, in the preview and on the command line."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from classifier.models import Corpus, Import
from tests.pages import table_rows, texts
from tests.services.imports.test_imports import after_job, confirm, upload
from tests.teams import rows_of

TABLE = """text,label
面很好吃，送得也快。,口味、配送
到得很早，味道一般。,配送、口味
汤有一点咸了。,口味
今天是星期三。,[]
还没有人看过。,
"""


def upload_table(team, table=TABLE, **fields):
    return upload(team, uploads=SimpleUploadedFile("reviews.csv", table.encode()), **fields)


def read_again(team, address, **fields):
    team.client().post(f"{address}read/", fields)
    return after_job(team, address)


def confirm_as_shown(team, address):
    return confirm(team, address, shown=json.dumps(Import.objects.latest("pk").options))


def sets_of(corpus):
    return [row.label_names for row in corpus.rows.order_by("pk")]


def test_the_preview_asks_then_counts_each_label_and_the_corpus_remembers(worker, team):
    address, page = upload_table(team)
    assert table_rows(page, "#question .rows")[0] == ["面很好吃，送得也快。", "口味、配送"]
    assert [button["value"] for button in page.select("#question button")] == ["multi-label", "single-label"]
    assert not page.select("#confirm-import")

    page = read_again(team, address, answer="multi-label")
    counts = ["None of these", "1", "Not labelled yet", "1", "口味", "3", "配送", "2"]
    assert texts(page, ".bar-name, .bars .number") == counts
    confirm_as_shown(team, address)
    corpus = Corpus.objects.get()
    assert sets_of(corpus) == [("口味", "配送"), ("口味", "配送"), ("口味",), (), None]

    more = "text,label\n面很好吃，送得也快。,配送|口味\n汤有一点咸了。,服务\n"
    _, page = upload_table(team, more, corpus=corpus.pk)
    assert texts(page, ".figures div")[-2:] == ["Duplicates1", "Conflicting labels1"]


def test_a_single_label_corpus_asks_only_about_combinations_that_it_lacks(worker, team):
    corpus = team.corpus([("口味、配送", "又快又好吃。")])
    _, page = upload_table(team, "\n".join(TABLE.splitlines()[:2]), corpus=corpus.pk)
    assert page.select("#confirm-import")

    address, page = upload_table(team, corpus=corpus.pk)
    assert [button["value"] for button in page.select("#question button")] == ["single-label"]
    assert "one label a row" in texts(read_again(team, address, multi_label="True"), "#preview .problem")[0]
    read_again(team, address, answer="single-label")
    confirm_as_shown(team, address)
    assert ("配送、口味", "到得很早，味道一般。") in rows_of(corpus)


def test_an_import_that_was_previewed_before_the_question_existed_finishes(worker, team):
    address, _ = upload_table(team)
    old_preview = {"rows": 5, "revision": 0, "labels": [], "flags": "", "originals": ""}
    Import.objects.update(preview=old_preview)
    assert "Rows imported: 5" in confirm(team, address).get_text()


def test_a_command_names_both_flags_and_tells_what_a_blank_meant(tmp_path, capsys):
    path = tmp_path / "reviews.csv"
    path.write_text(TABLE.replace("[]", ""), encoding="utf-8")

    def printed(*flags):
        call_command("import_corpus", path, "--dry-run", *flags)
        out, err = capsys.readouterr()
        return [json.loads(line) for line in out.splitlines()], err

    with pytest.raises(CommandError, match=r"line 2: “口味、配送”.*--multi-label.*--single-label"):
        printed()
    assert printed("--single-label")[0][0]["label"] == "口味、配送"
    rows, remarks = printed("--multi-label")
    assert [row["labels"] for row in rows[1:]] == [["口味", "配送"], ["口味"], None, None]
    assert "--empty-labels none" in remarks
    assert printed("--label-separator", "、")[0] == rows
    with pytest.raises(CommandError, match="--label-separator is for several labels"):
        printed("--single-label", "--label-separator", "、")
    assert printed("--multi-label", "--empty-labels", "none")[0][-1]["labels"] == []
