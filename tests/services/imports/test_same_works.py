import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from classifier.models import Import, Job, Row
from classifier.services.corpora import row_counts
from tests.books import book, book_corpus
from tests.pages import soup, submitted, texts
from tests.workers import ran

CORRECTED = book().replace("第三回 客至\n", "第三回 客至\n补一句。")


@pytest.fixture
def corpus(team):
    return book_corpus(team.project, team.owner)


def chapters(work="甲书"):
    return list(Row.objects.filter(source=work).order_by("pk"))


def edit(team, row, **fields):
    change = {"version": row.version, **fields}
    assert team.api().send("patch", f"corpora/{row.corpus_id}/rows/{row.pk}", change).status_code == 200


def previewed(team, text=CORRECTED, **fields):
    upload = SimpleUploadedFile("甲书.txt", text.encode())
    team.client().post(f"/projects/{team.project.pk}/import/", {"uploads": upload, "are_books": 1, **fields})
    ran(Job.objects.first())
    return soup(team.client().get(Import.objects.latest("pk").get_absolute_url()))


def confirm(team, page, **typed):
    address = Import.objects.latest("pk").get_absolute_url()
    reply = submitted(team.client(), page, "form.card:has(#confirm-import)", address, **typed)
    if Job.objects.first().is_active:
        ran(Job.objects.first())
    return reply


@pytest.mark.parametrize("into_its_corpus", [True, False])
def test_a_corrected_book_replaces_the_first_and_takes_its_labels(team, corpus, into_its_corpus):
    edit(team, chapters()[3], label="要", split="test")
    page = previewed(team, corpus=corpus.pk if into_its_corpus else "")
    assert "Labels that pass to the new chapters: 1." in texts(page, "#same-works")[0]
    confirm(team, page)
    rows = chapters()
    assert [row.columns["chapter"] for row in rows] == list(map(str, range(11)))
    assert (rows[3].text[:4], rows[3].label_name, rows[3].split) == ("补一句。", "要", "test")
    assert list(team.project.corpora.all()) == [corpus]
    assert row_counts.RowTotals(corpus).matching(label="要") == 1
    assert row_counts.RowTotals(corpus).matching() == corpus.rows.count() == 22
    assert "will not come back: 甲书" in team.client().get(f"/imports/{rows[0].corpus_import_id}/undo/").text


def test_both_are_kept_whole_however_often(team, corpus):
    for _ in range(2):
        confirm(team, previewed(team, corpus=corpus.pk), same_work="keep")
    assert [len(chapters(work)) for work in ("甲书", "甲书 (2)", "甲书 (3)")] == [11, 11, 11]


def test_an_edit_that_would_be_lost_is_named_and_needs_a_choice(team, corpus):
    edit(team, chapters()[5], text="手改之文。")
    page = previewed(team, corpus=corpus.pk)
    assert texts(page, "#same-works li") == ["第五回 客至"]
    assert "Choose whether to replace" in confirm(team, page).text
    assert chapters()[5].text == "手改之文。"
    confirm(team, page, same_work="replace")
    assert chapters()[5].text in CORRECTED


def test_an_edit_made_after_the_preview_stops_the_replacement(team, corpus):
    page = previewed(team, corpus=corpus.pk)
    edit(team, chapters()[5], text="手改之文。")
    confirm(team, page)
    assert (Job.objects.first().status, len(chapters()), chapters()[5].text) == ("failed", 11, "手改之文。")


def test_a_label_follows_its_chapter_when_an_earlier_one_is_added(team, corpus):
    edit(team, chapters()[3], label="要")
    longer = CORRECTED.replace("第一回", "楔子\n先说一段故事。\n第一回") + "\n第十一回 客去\n客遂去。"
    confirm(team, previewed(team, longer, corpus=corpus.pk))
    assert [row.title for row in chapters() if row.label] == ["第三回 客至"]


@pytest.fixture
def command(team, tmp_path):
    def run(files, *flags):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text, "utf-8")
        out = io.StringIO()
        paths = [str(tmp_path / name) for name in files]
        call_command(
            "import_corpus", *paths, "--plain=chapters", f"--project={team.project.pk}", *flags, stdout=out
        )
        return out.getvalue()

    return run


def test_the_command_asks_before_it_replaces_and_before_it_loses_an_edit(team, corpus, command):
    assert "Imported 0 rows" in command({"甲书.txt": book()}, "--corpus=Books")
    edit(team, chapters()[5], text="手改之文。")
    with pytest.raises(CommandError, match="already has these works: 甲书"):
        command({"甲书.txt": CORRECTED})
    with pytest.raises(CommandError, match="甲书 第五回"):
        command({"甲书.txt": CORRECTED}, "--same-work=replace")
    assert "were lost: 1." in command({"甲书.txt": CORRECTED}, "--same-work=replace", "--discard-edits")
    assert (len(chapters()), team.project.corpora.get().rows.count()) == (11, 22)


def test_two_books_of_one_name_in_one_import_are_two_works(command):
    command({"上/甲书.txt": book(), "下/甲书.txt": book(seed=1)}, "--duplicates=keep")
    assert [len(chapters(work)) for work in ("甲书", "甲书 (2)")] == [11, 11]
