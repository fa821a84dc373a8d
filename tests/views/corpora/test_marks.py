"""Model-labelled and picked rows keep their marks through an export and every reader of it."""

import json
from io import StringIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from classifier.common.limits import DEFAULT_LIMITS
from classifier.formats import ReadOptions, path_sources
from classifier.management.base import WenbaiCommand
from classifier.models import Job
from classifier.services.corpora import corpora, row_counts
from classifier.services.imports.reading import ReadLog
from tests.pages import soup, texts
from tests.workers import ran

ROWS = [
    {"label": "文言", "text": "山中无历日，惟见草木荣枯，乃知岁之易也。"},
    {"label": "白话", "text": "我们约好了星期六早上在图书馆门口见面。"},
    {"label": "白话", "text": "全长三十里。", "was_picked": True},
    {"label": "文言", "text": "客自远方来，余设酒以待之。", "split": "model", "labeller": "语体, v1"},
    {"label": "白话", "text": "这道菜做起来可一点儿也不容易。", "split": "model"},
]
MARKS = [(None, False), (None, False), (None, True), ("语体, v1", False), ("", False)]


@pytest.fixture
def corpus(team):
    made = corpora.create_corpus(team.project, user=team.owner, name="Texts")
    assert team.api().post(f"corpora/{made.pk}/rows", {"rows": ROWS}).status_code == 201
    return made


@pytest.fixture
def export(team, tmp_path):
    def download(corpus, kind="csv"):
        path = tmp_path / f"export.{'txt' if kind == 'fasttext' else kind}"
        path.write_bytes(team.client().get(f"/corpora/{corpus.pk}/export/{kind}/").getvalue())
        return path

    return download


def records(path, **options):
    return list(ReadLog().records(path_sources([path]), ReadOptions(**options), DEFAULT_LIMITS))


def marks_in(path, **options):
    return [(record.model, record.was_picked) for record in records(path, **options)]


def output_of(*arguments):
    out = StringIO()
    call_command(*map(str, arguments), stdout=out, stderr=StringIO())
    return out.getvalue()


@pytest.mark.parametrize("kind", ["csv", "xlsx", "jsonl"])
def test_an_export_is_imported_with_its_marks_and_marked_rows_are_never_test_rows(team, corpus, export, kind):
    path = export(corpus, kind)
    assert marks_in(path) == marks_in(path, drop_columns=True) == MARKS
    said = output_of(
        "import_corpus", path, "--project", team.project.pk, "--corpus", "New", "--split", "test"
    )
    assert "Model-labelled rows in the files: 2." in said
    assert "Picked rows in the files: 1." in said
    copy = team.project.corpora.get(name="New")
    listed = team.api().get(f"corpora/{copy.pk}/rows").json()["items"]
    assert [(row["split"], row["labeller"], row["was_picked"]) for row in listed] == [
        ("test", None, False),
        ("test", None, False),
        ("train", None, True),
        ("model", "语体, v1", False),
        ("model", None, False),
    ]
    assert row_counts.stored(copy) == row_counts.count(copy.rows)
    assert marks_in(export(copy, kind)) == MARKS


def test_the_preview_tells_of_the_marks(team, corpus, export):
    file = SimpleUploadedFile("export.csv", export(corpus).read_bytes())
    address = team.client().post(f"/projects/{team.project.pk}/import/", {"uploads": file})["Location"]
    ran(Job.objects.get())
    notices = texts(soup(team.client().get(address)), "#model-labelled, #picked")
    assert [notice.partition(".")[0] for notice in notices] == ["Model-labelled rows: 2", "Picked rows: 1"]


def test_evaluate_and_the_test_report_leave_marked_rows_out_and_say_how_many(team, corpus, export):
    path = export(corpus)
    figures = json.loads(output_of("evaluate", path, "--json"))
    assert [figures[name] for name in ("rows", "model_labelled_left_out", "picked_left_out")] == [2, 2, 1]
    assert "Model-labelled, left out  2\nPicked, left out          1\n" in output_of("evaluate", path)
    page = soup(team.client().post("/report/", {"uploads": SimpleUploadedFile("a.csv", path.read_bytes())}))
    notices = texts(page, "#model-labelled-left-out, #picked-left-out")
    assert [each.partition(".")[0] for each in notices] == [
        "Model-labelled rows left out: 2",
        "Picked rows left out: 1",
    ]


def test_a_file_of_marked_rows_gives_no_figure(corpus, export):
    corpus.rows.filter(text__in=[row["text"] for row in ROWS[:2]]).delete()
    with pytest.raises(CommandError, match=r"Model-labelled rows: 2\. Picked rows: 1\."):
        output_of("evaluate", export(corpus))


def test_training_takes_model_labelled_rows_as_unlabelled_and_hears_of_picked_ones_first(corpus, export):
    command, options, picked = WenbaiCommand(stderr=StringIO()), {"files": [export(corpus)]}, set()
    examples = command.examples(options, and_unlabelled=True, picked=picked)
    assert [(label, text in picked) for label, text in examples] == [
        ("文言", False),
        ("白话", False),
        ("白话", True),
        ("", False),
        ("", False),
    ]
    assert len(list(command.examples(options))) == 3


def test_a_fasttext_export_leaves_model_labelled_rows_unlabelled_and_says_so(team, corpus, export):
    assert [record.label for record in records(export(corpus, "fasttext"))] == [
        "文言",
        "白话",
        "白话",
        "",
        "",
    ]
    assert "Model-labelled rows are written without" in team.client().get(corpus.get_absolute_url()).text


def test_rows_that_were_saved_from_the_api_keep_their_marks(team, corpus, tmp_path):
    listed = team.api().get(f"corpora/{corpus.pk}/rows").json()["items"]
    (tmp_path / "rows.json").write_text(json.dumps(listed))
    assert marks_in(tmp_path / "rows.json") == MARKS


def test_the_api_refuses_a_model_labelled_row_with_no_label(team, corpus):
    answer = team.api().post(f"corpora/{corpus.pk}/rows", {"rows": [{"text": "甲", "split": "model"}]})
    assert "a model-labelled row needs a label" in answer.json()["error"]


def test_a_models_label_never_makes_a_persons_label_a_duplicate_or_a_conflict(team, corpus):
    checked = [("文言", ROWS[3]["text"]), ("文言", ROWS[4]["text"])]
    team.corpus(checked, split="test", conflicts="first")
    assert list(corpus.rows.filter(split="test").order_by("pk").values_list("label__name", "text")) == checked


@pytest.mark.parametrize(
    ("header", "cells", "marks"),
    [
        ("labelled_by", "model: 语体 v1", ("语体 v1", False)),  # as release 0.2.0 wrote it
        ("labelled_by", "model", (None, False)),  # a user of that name
        ("labelled_by;labelled_by_2", "model: 旧;", ("旧", False)),
        ("labelled_by;labelled_by_2", "model: 旧;alice", (None, False)),
        ("LABELLED_BY;Was_Picked", "MODEL: V1;FALSE", ("V1", False)),
        ("Labelled by;Was picked", "alice;TRUE", (None, True)),
        ("was_picked", "1", (None, True)),
        ("was_picked", "0", (None, False)),
    ],
)
def test_marks_are_read_as_a_spreadsheet_saves_them(tmp_path, header, cells, marks):
    path = tmp_path / "saved.csv"
    path.write_text(f"Label;Text;{header}\n文言;{ROWS[0]['text']};{cells}\n", "gb18030", newline="\r\n")
    assert marks_in(path) == [marks]


def test_marks_do_not_apply_to_labels_from_another_column(tmp_path):
    path = tmp_path / "checked.csv"
    path.write_text(f"label,text,truth,labelled_by\n白话,{ROWS[0]['text']},文言,model: v1\n", "utf-8")
    [record] = records(path, label_column="truth")
    assert (record.label, record.model) == ("文言", None)
    assert record.columns == {"label (1)": "白话", "labelled_by (4)": "model: v1"}
