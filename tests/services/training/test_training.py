"""Training through the pages and a real worker."""

import json
from datetime import timedelta

from django.utils import timezone

from classifier.models import Job, TrainedModel, Worker
from classifier.services.jobs import workers
from classifier.services.trained_models import trained_models
from tests.pages import soup, texts
from tests.processes import manage
from tests.samples import REGISTERS, topics
from tests.workers import database_environment, finished, running_worker


def start_training(team, corpus, **fields):
    fields = {"name": "Topics", "preset": "fast", "corpora": corpus.pk, **fields}
    team.client().post(f"/projects/{team.project.pk}/models/new/", fields)
    return Job.objects.first()


def job_page(team, job):
    return soup(team.client().get(job.get_absolute_url(), follow=True))


def test_a_model_learns_from_labelled_training_rows_and_never_changes(worker, team):
    corpus = team.corpus([*topics(200, purity=0.8), ("", "无标签")], duplicates="keep")
    team.corpus([("held back", "测试专用")], split="test")
    stopwords = team.project.word_lists.create(name="Stop", words=["ship"])
    first = finished(start_training(team, corpus, lists=stopwords.pk)).model
    assert (str(first), first.rows, first.author.username, first.list_names) == (
        "Topics v1",
        200,
        "editor",
        ["Stop"],
    )
    assert first.held_out_accuracy > 0.9

    stopwords.delete()
    team.client().post(f"/corpora/{corpus.pk}/labels/", {"old": "sea", "new": "ocean"})
    second = finished(start_training(team, corpus)).model
    corpus.delete()
    assert str(second) == "Topics v2"
    assert trained_models.load(first).recipe.features.stopwords == ("ship",)
    page = soup(
        team.client("viewer").post("/", {"text": "海浪船鱼", "model": first.pk, "compare": second.pk})
    )
    assert texts(page, ".stamp") == ["sea", "ocean"]
    verdict = manage(
        "classify", "--model", first.pk, stdin="海浪船鱼".encode(), **database_environment()
    ).stdout
    assert json.loads(verdict)["label"] == "sea"


def test_a_failure_says_what_to_do_and_a_retry_sees_the_correction(worker, team):
    corpus = team.corpus([("a", "x"), ("b", "y")])
    everything = team.project.word_lists.create(name="All", words=["x", "y"])
    job = finished(start_training(team, corpus, lists=everything.pk))
    assert "after the stopwords" in texts(job_page(team, job), "#job .problem")[0]
    team.corpus(REGISTERS)
    team.client().post(f"/jobs/{job.pk}/retry/")
    assert finished(job).model.rows == 8
    job.model.delete()
    assert finished(start_training(team, corpus)).model.version == 2


def test_a_message_that_is_lost_repeated_or_cancelled_gives_each_model_once(transactional_db, team):
    corpus = team.corpus()
    cancelled, lost = (
        start_training(team, corpus, name="Cancelled"),
        start_training(team, corpus, name="Lost"),
    )
    team.client().post(f"/jobs/{cancelled.pk}/cancel/")
    Job.objects.update(touched=timezone.now() - timedelta(minutes=1))
    with running_worker():  # It starts by emptying the queue.
        finished(lost)
        for job in (cancelled, lost):
            workers.send(job.pk)
        finished(start_training(team, corpus, name="Last"))
    assert sorted(TrainedModel.objects.values_list("name", flat=True)) == ["Last", "Lost"]
    assert not workers.worker_is_alive()


def test_the_page_says_when_no_worker_is_alive(team):
    job = start_training(team, team.corpus())
    for silence, is_alive in ((5, True), (13, False)):
        Worker.objects.update_or_create(
            name="one", defaults={"seen": timezone.now() - timedelta(seconds=silence)}
        )
        assert ("No worker is running" in team.client().get(f"/jobs/{job.pk}/status/").text) != is_alive
        assert team.client().get("/healthz").json()["worker"] == is_alive
