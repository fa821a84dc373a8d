import pytest
from django.test.client import MULTIPART_CONTENT

from classifier.models import Assignment, StoredFile
from tests.compositions import FIRST, THIRD, comments, members, uploads
from tests.pages import confirmed, soup, table_rows, texts
from tests.workers import finished, ran


def upload(team, files=None):
    team.client().post(
        f"/projects/{team.project.pk}/assignments/", {"name": "游记", "uploads": uploads(files)}
    )
    return Assignment.objects.get()


@pytest.fixture
def assignment(team):
    ran((made := upload(team)).jobs.get())
    return made


def marks(team, assignment):
    return [
        row[2] for row in table_rows(soup(team.client("viewer").get(assignment.get_absolute_url())), "#class")
    ]


def test_a_worker_marks_a_class_and_names_the_unreadable_file(worker, team):
    assert finished((assignment := upload(team)).jobs.get()).status == "done"
    assert marks(team, assignment) == ["1", "3", "0"]
    assert "丁.docx is damaged" in team.client().get(assignment.get_absolute_url()).text


def test_only_wrong_files_fail_with_the_cause_and_the_right_ones_can_follow(team):
    ran((assignment := upload(team, {"a.docx": b"PK\x03\x04"})).jobs.get())
    assert "a.docx is damaged" in team.client().get(assignment.get_absolute_url()).text
    team.client().post(assignment.get_absolute_url(), {"uploads": uploads()})
    ran(assignment.jobs.first())
    assert marks(team, assignment) == ["1", "3", "0"]


def test_late_work_is_added_and_what_was_there_is_not_doubled(team, assignment):
    team.client().post(
        assignment.get_absolute_url(),
        {"uploads": uploads({"丙.txt": THIRD.encode(), "乙.txt": FIRST.encode()})},
    )
    ran(assignment.jobs.first())
    assert [each.name for each in assignment.compositions.all()] == ["甲", "乙", "丙", "乙 (2)"]
    assert "not added again: 1" in team.client().get(assignment.get_absolute_url()).text


def test_an_allowed_word_holds_for_everyone_and_is_offered_to_no_training(team, assignment):
    team.client().post(f"{assignment.get_absolute_url()}settings/", {"allow": "觉得"})
    assert marks(team, assignment) == ["0", "2", "0"]
    corpus, word_list = team.corpus(), team.project.word_lists.get()
    assert not soup(team.client().get(f"/projects/{team.project.pk}/models/new/")).select("[name=lists]")
    body = {"name": "x", "corpora": [corpus.pk], "lists": [word_list.pk]}
    assert team.api().post(f"projects/{team.project.pk}/trainings", body).status_code == 400


def test_two_teachers_remarks_on_one_word_are_both_kept(team, assignment):
    address = assignment.compositions.first().get_absolute_url()
    field = soup(team.client().get(address)).select_one("#mark-1-3 textarea")["data-name"]
    team.client("owner").post(address, {field: "用“以为”"})
    for _ in range(2):  # a double click
        page = soup(team.client().post(address, {field: "或用“谓”", "dismiss": "1-3"}))
    assert "A colleague changed this remark" in page.text
    assert texts(page, "#mark-1-3 textarea") == ["用“以为” 或用“谓”"]
    files = members(team.client("viewer").get(f"{assignment.get_absolute_url()}download/zip/").getvalue())
    assert comments(files["甲.docx"]) == [("觉得", "用“以为”\n或用“谓”")]


def test_deleting_leaves_no_file_behind(team, assignment, django_capture_on_commit_callbacks):
    confirmed(team.client(), f"{assignment.compositions.first().get_absolute_url()}delete/")
    assert marks(team, assignment) == ["3", "0"]
    with django_capture_on_commit_callbacks(execute=True):
        confirmed(team.client(), f"{assignment.get_absolute_url()}delete/")
    assert not StoredFile.objects.exists()


def test_the_api_marks_a_class_and_takes_notes(team):
    api = team.api()
    job = api.post(
        f"projects/{team.project.pk}/assignments", {"name": "x", "files": uploads()}, MULTIPART_CONTENT
    ).json()
    ran(team.project.jobs.get(pk=job["id"]))
    address = f"assignments/{job['assignment_id']}"
    first = api.get(address).json()["compositions"][0]
    assert (
        first["flags"]
        == team.api("visitor").post("proofread", {"texts": [FIRST]}).json()["results"][0]["flags"]
    )
    notes = f"{address}/compositions/{first['id']}/notes"
    assert api.post(notes, {"start": 1, "end": 99, "remark": "x"}).status_code == 400
    api.post(notes, {"start": 1, "end": 3, "dismissed": True})
    api.post(notes, {"start": 0, "end": 7, "remark": "好"})
    found = api.get(address).json()
    assert (found["compositions"][0]["flags"], found["slips"][0]["pupils"]) == ([], 1)
    assert comments(members(api.get(f"{address}/file").getvalue())["甲.docx"]) == [(FIRST[:7], "好")]
    assert texts(soup(team.client().get(f"/{address}/{first['id']}/")), "#words") == [FIRST]
