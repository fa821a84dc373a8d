import pytest
from django.test.client import MULTIPART_CONTENT

from classifier.models import Assignment, StoredFile
from tests.compositions import FIRST, THIRD, comments, edits, members, uploads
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
    """Says of each pupil's row whether it has any slip."""
    rows = table_rows(soup(team.client("viewer").get(assignment.get_absolute_url())), "#class")
    return [row[1] != "0.0" for row in rows]


def test_a_worker_marks_a_class_and_names_the_unreadable_file(worker, team):
    assert finished((assignment := upload(team)).jobs.get()).status == "done"
    assert marks(team, assignment) == [True, True, False]
    assert "丁.docx is damaged" in team.client().get(assignment.get_absolute_url()).text


def test_only_wrong_files_fail_with_the_cause_and_the_right_ones_can_follow(team):
    ran((assignment := upload(team, {"a.docx": b"PK\x03\x04"})).jobs.get())
    assert "a.docx is damaged" in team.client().get(assignment.get_absolute_url()).text
    team.client().post(assignment.get_absolute_url(), {"uploads": uploads()})
    ran(assignment.jobs.first())
    assert marks(team, assignment) == [True, True, False]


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
    assert marks(team, assignment) == [False, True, False]
    corpus, word_list = team.corpus(), team.project.word_lists.get()
    assert not soup(team.client().get(f"/projects/{team.project.pk}/models/new/")).select("[name=lists]")
    body = {"name": "x", "corpora": [corpus.pk], "lists": [word_list.pk]}
    assert team.api().post(f"projects/{team.project.pk}/trainings", body).status_code == 400


def test_two_teachers_words_on_one_mark_are_all_kept(team, assignment):
    first = assignment.compositions.first()
    seen = {"seen_remarks": [""], "seen_suggestions": [None]}
    theirs = edits(first.pk, (1, 3, {"remark": "甲说", "suggestion": "以为", **seen}))
    mine = edits(first.pk, (1, 3, {"remark": "乙说", "suggestion": "谓", **seen}))
    team.client("owner").post(first.get_absolute_url(), theirs)
    for _ in range(2):  # a double click
        assert "A colleague changed this note" in team.client().post(first.get_absolute_url(), mine).text
    files = members(team.client("viewer").get(f"{assignment.get_absolute_url()}download/zip/").getvalue())
    (_, advice), (_, remark) = comments(files["甲.docx"])
    assert ("Write: 谓" in advice, remark) == (True, "甲说\n乙说\n→ 以为")


def test_a_viewer_cannot_leave_notes_through_a_download(team, assignment):
    first = assignment.compositions.first()
    address = f"{assignment.get_absolute_url()}download/print/?composition={first.pk}"
    assert team.client("viewer").post(address, edits(first.pk, (0, 0, {"remark": "x"}))).status_code == 403
    assert not first.notes.exists()


def test_a_mark_everywhere_reaches_later_classes_in_either_script_until_it_is_removed(team, assignment):
    def new_class():
        files = uploads({"戊.txt": "𠮷曰：遂書之。".encode()})
        team.client().post(f"/projects/{team.project.pk}/assignments/", {"name": "x", "uploads": files})
        made = Assignment.objects.latest("pk")
        ran(made.jobs.get())
        return made

    def corrections(of):
        return texts(
            soup(team.client().get(of.compositions.first().get_absolute_url())), "#mark-3-5 .correction"
        )

    earlier, present = new_class(), new_class()
    composition = present.compositions.get()
    change = (3, 5, {"kind": "pattern", "suggestion": "乃记", "everywhere": "mark"})
    team.client().post(composition.get_absolute_url(), edits(composition.pk, change))
    later = new_class()
    team.client().post(later.get_absolute_url(), {"uploads": uploads({"己.txt": FIRST.encode()})})
    ran(later.jobs.first())
    assert (corrections(earlier), corrections(later)) == ([], ["Write: 乃记"])
    page = soup(team.client().get(later.get_absolute_url()))
    assert table_rows(page, "#slips")[0][:4] == ["遂書", "白话 pattern", "乃记", "2"]
    word = page.select_one("#everywhere [name=remove_rule]")["value"]
    team.client().post(f"{later.get_absolute_url()}settings/", {"remove_rule": word})
    assert (corrections(present), corrections(later)) == (["Write: 乃记"], [])


def test_never_mark_this_is_listed_and_can_be_taken_back(team, assignment):
    first = assignment.compositions.first()
    team.client().post(first.get_absolute_url(), edits(first.pk, (1, 3, {"everywhere": "allow"})))
    assert marks(team, assignment) == [False, True, False]
    word = soup(team.client().get(assignment.get_absolute_url())).select_one("[name=disallow]")["value"]
    team.client().post(f"{assignment.get_absolute_url()}settings/", {"disallow": word})
    assert marks(team, assignment) == [True, True, False]


def test_next_pupil_follows_the_table_even_as_marking_changes_the_ranks(team, assignment):
    client = team.client()
    first, _, third = assignment.compositions.all()
    client.get(assignment.get_absolute_url(), {"sort": "slips"})
    slips = [(place, place + 1, {"kind": "word"}) for place in range(6)]
    page = soup(client.post(third.get_absolute_url(), edits(third.pk, *slips)))
    assert page.find("a", string="Next pupil")["href"] == first.get_absolute_url()


def test_deleting_leaves_no_file_behind(team, assignment, django_capture_on_commit_callbacks):
    confirmed(team.client(), f"{assignment.compositions.first().get_absolute_url()}delete/")
    assert marks(team, assignment) == [True, False]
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
    api.post(notes, {"start": 8, "end": 9, "kind": "particle", "suggestion": "", "everywhere": "mark"})
    api.post(notes, {"start": 8, "end": 9, "remark": "衍"})
    found = api.get(address).json()
    (flag,) = found["compositions"][0]["flags"]
    assert (flag["text"], flag["kind"], flag["suggestions"]) == ("遂", "particle", [""])
    assert (found["compositions"][0]["slip_rate"], found["rules"][0]["word"]) == (10, "遂")
    api.send("patch", address, {"remove_rule": "遂"})
    api.post(notes, {"start": 8, "end": 9, "kind": "", "suggestion": None})
    assert api.get(address).json()["compositions"][0]["flags"] == []


def test_a_word_file_that_an_earlier_release_read_differently_is_still_handed_back(team, assignment):
    address = f"{assignment.get_absolute_url()}download/zip/"
    before = comments(members(team.client().get(address).getvalue())["甲.docx"])
    first = assignment.compositions.first()
    assignment.compositions.filter(pk=first.pk).update(text=first.text + "。")
    assert before
    assert comments(members(team.client().get(address).getvalue())["甲.docx"]) == before
