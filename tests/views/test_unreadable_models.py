"""A stored model whose file has been damaged, on every page, route and job that uses it."""

import pytest
from django.urls import reverse

from classifier.formats import pasted_source
from classifier.models import FileChunk, LabModel, StoredFile, TrainedModel
from classifier.services.batch import batch_files
from classifier.services.reports import reports
from classifier.services.trained_models import model_cache
from classifier.workflows.annotating.annotations import AnnotationParams
from tests.pages import confirmed, soup, texts
from tests.reports import model_of, report_on
from tests.views.test_access import NOT_ALLOWED, ROUTES
from tests.workers import ran

REFUSAL = "The model “Topics v1” cannot be opened. The model file is damaged"


def cut_short(stored):
    chunk = FileChunk.objects.get(file__name=stored.file.name)
    chunk.data = bytes(chunk.data)[:-70]
    chunk.save()
    model_cache._models.clear()


def lose_file(stored):
    StoredFile.objects.filter(name=stored.file.name).delete()
    model_cache._models.clear()


@pytest.fixture
def model(team):
    stored = model_of(team, team.corpus())
    team.client("owner").post(f"/models/{stored.pk}/publish/", {"published": "yes"})
    return stored


@pytest.mark.parametrize("damage", [cut_short, lose_file])
def test_its_page_says_so_and_it_can_be_trained_again_and_deleted(team, model, damage):
    damage(model)
    client = team.client("owner")
    page = soup(client.get(model.get_absolute_url()))
    assert REFUSAL in texts(page, "#unreadable")[0]
    client.post(page.select_one("section form")["action"])
    assert ran(team.project.jobs.get(status="queued")).model.version == 2
    confirmed(client, page.select_one("a.danger")["href"])
    assert [each.version for each in TrainedModel.objects.all()] == [2]


def test_pages_that_are_asked_to_use_it_refuse_in_words(team, model):
    cut_short(model)
    pages = "classify", "keywords", "keywords_csv", "document", "quick_report", "books"
    responses = [team.client().get(reverse(name), {"model": model.pk}) for name in pages]
    visitor = team.client("visitor")
    responses.append(visitor.post("/", {"model": model.pk, "text": "之"}, headers={"HX-Request": "true"}))
    responses.append(visitor.post("/", {"compare": model.pk, "text": "之"}))
    assert [(each.status_code, REFUSAL in each.text) for each in responses] == [(422, True)] * len(responses)


def test_the_home_page_says_so_and_takes_the_default_if_it_was_the_last_one_used(team, model):
    client = team.client("visitor")
    client.get("/", {"model": model.pk})
    cut_short(model)
    page = client.get("/")
    assert REFUSAL in page.text
    assert soup(page).select_one("#model [selected]")["value"] == "default"
    assert REFUSAL not in client.get("/").text


def test_the_api_refuses_to_use_it_and_still_lists_withdraws_and_deletes_it(team, model):
    cut_short(model)
    api, address = team.api("owner"), f"models/{model.pk}"
    assert api.get(f"projects/{team.project.pk}/models").json()["items"][0]["id"] == model.pk
    assert api.send("patch", address, {"published": False}).json()["published"] is False
    report = {"model": model.pk, "corpus": team.project.corpora.get().pk, "split": "all"}
    for response in (
        api.get(address),
        api.get(f"{address}/keywords"),
        api.send("patch", address, {"published": True}),
        api.post("classify", {"model": model.pk, "texts": ["之"]}),
        api.post(f"projects/{team.project.pk}/reports", report),
    ):
        assert (response.status_code, REFUSAL in response.json()["error"]) == (422, True)
    assert not TrainedModel.objects.get().published
    assert api.delete(address).status_code == 204


def test_what_it_made_still_opens_and_waiting_jobs_fail_in_words(team, model):
    corpus = team.project.corpora.get()
    report = report_on(team, corpus, model.pk)
    source = pasted_source("之", "a.txt")
    file = batch_files.begin(team.project, user=team.owner, source=source, model_key=str(model.pk))
    ran(file.jobs.get())
    ran(batch_files.start(file, user=team.owner, params=AnnotationParams()))
    test = reports.ReportParams(str(model.pk), [corpus.pk], "")
    waiting = [
        batch_files.start(file, user=team.owner, params=AnnotationParams()),
        reports.start_report(team.project, user=team.owner, params=test),
    ]
    cut_short(model)
    client = team.client()
    for job in waiting:
        assert REFUSAL in client.get(ran(job).get_absolute_url(), follow=True).text
    for address in (file.get_absolute_url(), reverse("report_row", args=[report.pk, report.rows.first().pk])):
        page = client.get(address)
        assert (page.status_code, REFUSAL in page.text) == (200, True)
    assert client.get(reverse("download_batch_file", args=[file.pk])).status_code == 200


def test_no_page_of_a_project_is_lost_with_its_models(team, things):
    for stored in (TrainedModel.objects.get(pk=things["model"]), LabModel.objects.get()):
        cut_short(stored)
    client = team.client("owner")
    statuses = {
        name: client.get(reverse(name, args=[things[each] for each in arguments])).status_code
        for name, (arguments, may_get, _) in ROUTES.items()
        if may_get is not NOT_ALLOWED and {"project", "model", "report", "lab model"} & set(arguments)
    }
    assert {name: status for name, status in statuses.items() if status >= 422} == {}
    tagged = client.post(reverse("lab_tagging"), {"text": "我来", "counts": things["lab model"]})
    assert "“Secret” cannot be opened" in tagged.text
