"""Imports through the pages and a real worker."""

import json

from django.core.files.uploadedfile import SimpleUploadedFile

from classifier.models import Corpus, Import, Job, Row, StoredFile
from classifier.services.corpora import row_counts
from tests.books import book
from tests.needs import shared_data
from tests.pages import confirmed, soup, table_rows, texts
from tests.processes import eventually
from tests.samples import CLASSICAL, REGISTERS, as_tsv
from tests.teams import rows_of
from tests.workers import finished

CHOICES = {"name": "New", "split": "train", "duplicates": "skip", "conflicts": "keep"}
MANY = 150_000


def after_job(team, address):
    finished(Job.objects.first())
    return soup(team.client().get(address, follow=True))


def upload(team, **fields):
    address = team.client().post(f"/projects/{team.project.pk}/import/", fields)["Location"]
    return address, after_job(team, address)


def confirm(team, address, **choices):
    team.client().post(address, CHOICES | choices)
    return after_job(team, address)


def begin_long_import(team, corpus):
    rows = as_tsv((f"label{number % 2}", f"这是第{number}行。") for number in range(MANY))
    address, _ = upload(team, uploads=SimpleUploadedFile("many.tsv", rows.encode()), corpus=corpus.pk)
    team.client().post(address, CHOICES)
    eventually(lambda: Row.objects.filter(corpus_import__is_committed=False).exists())
    return Job.objects.first()


def test_the_preview_stores_no_row_and_the_import_follows_the_choices_and_can_be_undone(worker, team):
    corpus = team.corpus(REGISTERS[:2])
    rows = [("类别", "句子"), *REGISTERS, ("白话", CLASSICAL), ("文言", "")]
    file = SimpleUploadedFile("成绩.csv", "\r\n".join(map(",".join, rows)).encode("gbk"))
    address, page = upload(team, uploads=file, corpus=corpus.pk)
    assert texts(page, ".figures div") == ["Rows7", "Skipped1", "Duplicates2", "Conflicting labels2"]
    assert texts(page, ".bar-name, .bars .number") == ["文言", "3", "白话", "4"]
    assert "成绩.csv, line 9, was skipped. The row has no text." in page.get_text()
    assert table_rows(page, ".rows")[0] == [f"{CLASSICAL} line 2", "文言"]
    assert Row.objects.count() == 2

    assert "Rows imported: 4" in confirm(team, address, conflicts="first", split="test").get_text()
    assert rows_of(corpus) == REGISTERS
    assert corpus.rows.filter(split="test").count() == 4
    assert not StoredFile.objects.exists()

    confirmed(team.client(), f"{address}undo/")
    assert rows_of(corpus) == REGISTERS[:2]
    assert row_counts.stored(corpus) == row_counts.count(corpus.rows)


def test_the_preview_of_a_book_asks_nothing_about_columns_or_duplicates(worker, team):
    _, page = upload(team, uploads=SimpleUploadedFile("甲书.txt", book().encode()), are_books="on")
    assert not page.select("#corrections[open], [name=text_column], select[name=duplicates]")
    assert page.select("[name=add_headings]")
    assert page.select_one("[type=hidden][name=duplicates]")["value"] == "skip"


def test_rows_added_after_the_preview_still_count_as_duplicates(worker, team):
    corpus = team.corpus(REGISTERS[:1])
    address, _ = upload(team, pasted=as_tsv(REGISTERS), corpus=corpus.pk)
    team.corpus(REGISTERS[1:4])
    confirm(team, address)
    assert rows_of(corpus) == REGISTERS


def test_an_ambiguous_table_is_corrected_in_the_preview(worker, team):
    table = "甲,乙,text\n" + "".join(f"{n % 2},{'xy'[n // 6]},这是第{n}句话。\n" for n in range(12))
    address, page = upload(team, uploads=SimpleUploadedFile("table.csv", table.encode()))
    assert "Several columns" in texts(page, "#preview .problem")[0]
    assert texts(page, "[name=label_column] option") == ["Automatic", "甲", "乙", "text", "None"]
    team.client().post(address, CHOICES)
    assert not Corpus.objects.exists()
    team.client().post(f"{address}read/", {"label_column": "乙"})
    page = after_job(team, address)
    assert texts(page, ".bar-name") == ["x", "y"]
    assert (
        "Look again" in team.client().post(address, CHOICES, follow=True).text
    )  # from a page that is out of date
    confirm(team, address, shown=page.select_one("[name=shown]")["value"])
    assert rows_of(Corpus.objects.get(name="New"))[-1] == ("y", "这是第11句话。")


def test_discarding_a_cancelled_import_leaves_no_empty_corpus(worker, team):
    address, _ = upload(team, pasted=as_tsv(REGISTERS))
    worker.kill()
    team.client().post(address, CHOICES)
    team.client().post(f"/jobs/{Job.objects.first().pk}/cancel/")
    assert Corpus.objects.count() == 1
    team.client().post(f"{address}undo/")
    assert not Corpus.objects.exists()


def test_a_folders_names_become_labels(worker, team):
    files = [SimpleUploadedFile(f"{number}.txt", text.encode()) for number, (_, text) in enumerate(REGISTERS)]
    paths = "\r\n".join(f"语料/{label}/{number}.txt" for number, (label, _) in enumerate(REGISTERS))
    address, _ = upload(team, folder=files, folder_paths=paths)
    confirm(team, address)
    assert rows_of(Corpus.objects.get()) == REGISTERS


def test_real_files_read_the_same_from_the_database_as_from_disk(worker, team):
    folder = shared_data("user-files/cases")
    for name, expected in json.loads((folder / "expected.json").read_text(encoding="utf-8")).items():
        with (folder / name).open("rb") as file:
            address, _ = upload(team, uploads=file)
        confirm(team, address, name=name, duplicates="keep")
        assert sorted(map(list, rows_of(Corpus.objects.get(name=name)))) == sorted(expected), name


def test_rows_stay_hidden_until_all_are_in_and_a_cancelled_import_leaves_none(worker, team):
    corpus = team.corpus()
    job = begin_long_import(team, corpus)
    assert rows_of(corpus) == REGISTERS
    team.client().post(f"/jobs/{job.pk}/cancel/")
    eventually(lambda: Row.objects.count() == len(REGISTERS))
    team.client().post(f"/jobs/{job.pk}/retry/")
    assert finished(job).status == "done"
    assert (
        Row.objects.count()
        == corpus.rows.count()
        == row_counts.stored(corpus).total()
        == MANY + len(REGISTERS)
    )


def test_an_import_that_fails_at_its_very_end_lands_nothing(worker, team):
    corpus = team.corpus([(f"old{number}", f"旧的第{number}句。") for number in range(999)])
    address, _ = upload(team, pasted=as_tsv(REGISTERS), corpus=corpus.pk)
    assert "more than 1000 different labels" in texts(confirm(team, address), "#job .problem")[0]
    assert Row.objects.count() == row_counts.stored(corpus).total() == 999
    team.client().post(f"{address}undo/")
    assert (Import.objects.count(), StoredFile.objects.count()) == (1, 0)
