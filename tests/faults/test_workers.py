"""Jobs under real workers that die, double up or lose their rows."""

import signal
from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone

from classifier.formats import pasted_source
from classifier.models import Job, Report, ReportRow, Row, Shard, StoredFile, TrainedModel
from classifier.services.batch import batch_files
from classifier.services.corpora import corpora
from classifier.services.db.storage import read_whole
from classifier.services.imports import imports
from classifier.services.imports.storing import ImportParams
from classifier.services.job_kinds import JOB_KINDS
from classifier.services.jobs import heartbeat, workers
from classifier.services.reports import reports
from classifier.services.trained_models import trained_models
from classifier.services.training import training
from classifier.workflows.annotating.annotations import AnnotationParams
from tests.processes import eventually
from tests.reports import model_of
from tests.samples import as_tsv, topics
from tests.workers import finished, ran, running_worker

pytestmark = pytest.mark.django_db(transaction=True)
ROWS = 100_000
SMALL_SHARDS = {"NBSITE_SHARD_CHARACTERS": "40000"}


@pytest.fixture(scope="module")
def many():
    return [(label, f"{text} n{n % 5000}") for n, (label, text) in enumerate(topics(ROWS))]


@pytest.fixture
def corpus(team, many):
    return team.corpus(many, duplicates="keep")


def train(team, corpus, name="Model", preset="fast"):
    order = training.TrainingParams(name, preset, [corpus.pk], [])
    return training.start_training(team.project, user=team.owner, params=order)


def kill_during(job, has_begun):
    with running_worker("--name", "doomed") as worker:
        Job.objects.filter(pk=job.pk).update(touched=timezone.now())
        workers.send(job.pk)
        eventually(has_begun, 60)
        worker.kill()
    job.refresh_from_db()
    assert job.status == "running"


def finish_after_a_restart(job):
    with running_worker("--name", "doomed"):
        assert (finished(job).status, job.attempt) == ("done", 2)


def test_an_import_whose_worker_is_killed_lands_whole_and_once(team, many):
    source = pasted_source(as_tsv([("label", "text"), *many]), "rows.tsv")
    import_ = imports.begin(team.project, user=team.owner, sources=[source], corpus=None)
    ran(import_.jobs.get())
    imports.confirm(
        import_, user=team.owner, params=ImportParams(duplicates="keep"), corpus_name="C", shown={}
    )
    job = import_.jobs.first()
    kill_during(job, Row.objects.exists)
    assert not import_.corpus.rows.exists()
    finish_after_a_restart(job)
    assert list(Row.objects.order_by("pk").values_list("label__name", "text")) == many


def test_a_training_whose_worker_is_killed_is_found_by_any_other_worker(team, corpus):
    job = train(team, corpus)
    kill_during(job, Job.objects.filter(stage="counting").exists)
    Job.objects.update(touched=timezone.now() - heartbeat.ABANDONED_AFTER)  # instead of waiting that long
    with running_worker():
        assert finished(job).attempt == 2
    assert TrainedModel.objects.get().rows == ROWS


def test_a_report_whose_worker_is_killed_has_each_row_once(team, corpus):
    model = model_of(team, team.corpus(topics(60), name="Few"), "Model")
    job = reports.submit(
        team.project, user=team.owner, params=reports.ReportParams(str(model.pk), [corpus.pk], "train")
    )
    kill_during(job, ReportRow.objects.exists)
    assert not Report.objects.exists()
    finish_after_a_restart(job)
    assert ReportRow.objects.count() == Report.objects.get().rows.values("row_id").distinct().count() == ROWS


def test_a_job_that_always_kills_its_worker_ends_as_failed(team, corpus):
    job = train(team, corpus)
    for attempt in range(1, heartbeat.MAX_INTERRUPTIONS + 1):
        kill_during(job, Job.objects.filter(attempt=attempt).exists)
    with running_worker("--name", "doomed"):
        assert finished(job).error["id"] == "site.worker_keeps_dying"


def test_a_task_that_reaches_two_workers_runs_once(team):
    corpus = team.corpus(topics(3000))
    with running_worker(), running_worker():
        job = train(team, corpus)
        for _ in range(3):
            workers.send(job.pk)
        assert finished(job).attempt == 1
        finished(train(team, corpus, "After the repeats"))
    assert TrainedModel.objects.filter(name="Model").count() == 1


def test_a_corpus_that_is_deleted_during_its_training_gives_no_model(team, corpus):
    with running_worker():
        job = train(team, corpus, preset="news")
        eventually(Job.objects.filter(stage="counting").exists)
        corpora.delete_corpus(corpus, user=team.owner)
        assert finished(job).error["id"] == "site.job_input_gone"
    assert not TrainedModel.objects.exists()


def test_a_worker_that_is_told_to_stop_hands_its_job_back_at_once(team, corpus):
    with running_worker() as worker:
        job = train(team, corpus, preset="auto")
        eventually(Job.objects.filter(status="running").exists)
        worker.terminate()
        assert worker.wait(10) == 0
    job.refresh_from_db()
    assert (job.status, job.interruptions) == ("queued", 0)


def test_a_long_training_keeps_no_small_job_waiting(team, corpus):
    few = team.corpus(name="Few")
    with running_worker():
        long = train(team, corpus, preset="auto")
        eventually(Job.objects.filter(status="running").exists)
        assert finished(train(team, few, "Small")).status == "done"
        long.refresh_from_db()
        assert long.status == "running"


def helper_of(workers):
    return workers[Job.objects.filter(status="running").get().worker == "0"]


def holders():
    return Shard.objects.exclude(holder="").values("holder").distinct().count()


@pytest.mark.parametrize("helper_dies", [False, True])
def test_two_workers_make_the_very_model_that_one_makes(team, corpus, helper_dies):
    alone = ran(train(team, corpus)).model
    with (
        running_worker("--name", "0", **SMALL_SHARDS) as one,
        running_worker("--name", "1", **SMALL_SHARDS) as two,
    ):
        job = train(team, corpus)
        eventually(lambda: holders() == 2)
        if helper_dies:
            helper_of([one, two]).send_signal(signal.SIGKILL)
            helper_of([one, two]).wait()
            Shard.objects.update(touched=timezone.now() - timedelta(minutes=1))
        together = finished(job).model
    assert read_whole(together.file) == read_whole(alone.file)
    assert (trained_models.seen_texts(together) == trained_models.seen_texts(alone)).all()
    assert not Shard.objects.exists()


def test_two_workers_give_the_very_file_that_one_gives(team, many):
    source = pasted_source(as_tsv([("label", "text"), *many]), "rows.tsv")
    file = batch_files.begin(team.project, user=team.owner, source=source, model_key="default")
    ran(file.jobs.get())
    ran(batch_files.start(file, user=team.owner, params=AnnotationParams()))
    file.refresh_from_db()
    alone = read_whole(file.result)
    with running_worker(**SMALL_SHARDS), running_worker(**SMALL_SHARDS):
        job = batch_files.start(file, user=team.owner, params=AnnotationParams())
        eventually(Shard.objects.filter(done=True).exists)
        finished(job)
    file.refresh_from_db()
    assert (job.status, read_whole(file.result)) == ("done", alone)


def confirmed_import(team, corpus, rows):
    source = pasted_source(as_tsv([("label", "text"), *rows]), "rows.tsv")
    import_ = imports.begin(team.project, user=team.owner, sources=[source], corpus=corpus)
    finished(import_.jobs.get())
    imports.confirm(import_, user=team.owner, params=ImportParams(), corpus_name="", shown={})
    return import_.jobs.first()


def test_imports_that_overlap_still_leave_each_others_rows_out(team, many):
    corpus = team.corpus(many[:1])
    with running_worker():
        job = confirmed_import(team, corpus, many)
        eventually(Job.objects.filter(stage="storing").exists)
        team.corpus(many[:10])
        assert finished(job).status == "done"
    assert Row.objects.count() == len(set(many))


def test_a_corpus_can_be_deleted_while_rows_are_on_their_way_in(team, many):
    corpus = team.corpus()
    with running_worker():
        confirmed_import(team, corpus, many)
        eventually(Job.objects.filter(stage="storing").exists)
        corpora.delete_corpus(corpus, user=team.owner)
    assert not Row.objects.exists()


def test_what_a_stopped_job_left_behind_is_tidied_away(team, things):
    kept = set(StoredFile.objects.values_list("name", flat=True))
    default_storage.save("orphan", ContentFile(b"a"))
    StoredFile.objects.update(created=timezone.now() - timedelta(days=2))
    Report.objects.update(accuracy=None)
    heartbeat.tidy(JOB_KINDS.values())
    assert (set(StoredFile.objects.values_list("name", flat=True)), ReportRow.objects.count()) == (kept, 0)
