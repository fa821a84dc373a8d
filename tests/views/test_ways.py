"""From the first page to each kind of work, and from one step to the next."""

import pytest

from classifier.models import Import, Project
from tests.books import book_corpus, upload
from tests.pages import soup, texts
from tests.workers import ran

pytestmark = pytest.mark.django_db


def test_each_way_of_a_new_project_opens_and_the_tabs_lead_to_every_list(team):
    client = team.client("owner")
    page = soup(client.get(team.project.get_absolute_url()))
    assert [len(page.select(each)) for each in (".masthead nav > *", ".tabs a", ".ways a")] == [7, 6, 5]
    assert {client.get(link["href"]).status_code for link in page.select(".ways a")} == {200}
    inner = [texts(soup(client.get(tab["href"])), ".subtabs a") for tab in page.select(".tabs a")]
    assert list(filter(None, inner)) == [
        ["Corpora", "Word lists"],
        ["Models", "Reports"],
        ["Members", "Activity", "Settings"],
    ]


def test_a_project_opens_where_the_chosen_work_starts_unless_its_member_cannot_edit(team):
    answer = team.client().post("/projects/?to=label", {"name": "New"})
    assert answer.url == f"/projects/{Project.objects.get(name='New').pk}/import/?are_unlabelled=1"
    for name, query, rest in (
        ("editor", "mark", "assignments/"),
        ("viewer", "mark", ""),
        ("editor", "x", ""),
    ):
        link = soup(team.client(name).get(f"/projects/?to={query}")).find("a", string="Class 3")
        assert link["href"] == team.project.get_absolute_url() + rest


def test_a_verdict_leads_to_its_text_proofread(client):
    page = soup(client.get("/", {"text": "余觉得此言甚善"}))
    fields = {each["name"]: each["value"] for each in page.select("#by-word input, input[form=by-word]")}
    assert texts(soup(client.post("/proofread/", fields)), "#words .slip") == ["觉得"]


def test_books_are_named_together_and_a_discarded_upload_starts_again_as_it_began(team):
    client, files = team.client(), [upload("甲书.txt"), upload("乙书.txt", seed=1)]
    address = client.post(f"/projects/{team.project.pk}/import/", {"uploads": files, "are_books": "on"}).url
    ran(Import.objects.get().jobs.get())
    assert soup(client.get(address)).select_one("[name=name]")["value"] == "甲书, 乙书"
    again = soup(client.post(f"{address}undo/", follow=True))
    assert [each["name"] for each in again.select("input[checked]")] == ["are_books"]


def test_a_corpus_of_books_leads_to_study_and_a_project_without_one_to_its_compositions(team):
    client = team.client()
    team.project.assignments.create(name="游记")
    assert texts(soup(client.get(team.project.get_absolute_url())), "#other-work a") == ["游记"]
    corpus = book_corpus(team.project, team.owner)
    assert texts(soup(client.get(corpus.get_absolute_url())), ".spread a.primary") == ["Study"]
