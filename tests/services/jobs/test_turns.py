"""Projects share the workers."""

from datetime import timedelta
from threading import Event

import numpy as np
import pytest
from django.utils import timezone

from classifier.common.checkpoints import checkpoint
from classifier.engine.evaluation.cross_validation import cross_validate
from classifier.engine.evaluation.folds import FoldConfig
from classifier.engine.training import presets
from classifier.models import Job, Worker
from classifier.services.jobs import jobs, turns
from classifier.services.jobs.lanes import Lanes
from classifier.services.jobs.workers import this_worker
from classifier.services.projects import projects
from classifier.services.reports import reports
from tests.colleagues import at_once
from tests.processes import eventually
from tests.samples import topics


@pytest.fixture
def other(team):
    return projects.create_project(user=team.users["stranger"], name="Other")


def job_in(project, title, **fields):
    return project.jobs.create(kind="train", title=title, touched=timezone.now(), **fields)


def test_a_project_with_many_jobs_does_not_keep_another_waiting_for_all_of_them(team, other):
    job_in(team.project, "running", status="running", attempt=1)
    for project, title in ((team.project, "a1"), (team.project, "a2"), (other, "b1"), (other, "b2")):
        job_in(project, title)
    order = [Job.objects.get(pk=job_id).title for job_id in turns.in_turn(Job.objects.all())]
    assert order == ["b1", "a1", "b2", "a2"]


def test_a_waiting_job_says_what_it_waits_for_and_names_no_other_projects_work(team, other):
    running, waiting = job_in(other, "Secret", status="running", attempt=1), job_in(team.project, "Mine")
    Worker.objects.create(name="w", seen=timezone.now())
    page = team.client().get(waiting.get_absolute_url()).text
    assert ("another project" in page, "ahead of it: 1" in page, "Secret" in page) == (True, True, False)
    Job.objects.filter(pk=running.pk).update(project=team.project)
    assert "“Secret” in this project" in team.api().get(f"jobs/{waiting.pk}").json()["waiting_for"]


def test_a_job_is_small_by_its_work_and_not_by_its_text(team):
    corpus = team.corpus(topics(5_000))

    def is_small(recipe):
        params = reports.ReportParams(recipe, [corpus.pk], "", cross_validation=FoldConfig(folds=10))
        return reports.start_report(team.project, user=team.owner, params=params).is_small

    assert (is_small("fast"), is_small("auto")) == (True, False)


def test_progress_moves_inside_each_fold_and_never_back():
    rows, shares = topics(120), []
    cross_validate(rows, np.arange(120) % 2, presets.recipes("auto", {}), on_progress=shares.append)
    assert np.diff(shares).min() > -1e-9
    assert np.diff([0, *shares, 1]).max() < 0.15


def test_a_cancel_frees_the_lane_even_inside_one_long_call(transactional_db, team):
    job, solver, steps = job_in(team.project, "Long"), Event(), []

    def handle(run):
        solver.wait(60)
        try:
            checkpoint()
        finally:
            checkpoint()
            steps.append("cleaned up")
        steps.append("went on")

    def cancel():
        eventually(Job.objects.filter(status="running").exists)
        jobs.cancel(job)

    at_once(Lanes(handle).run_next, cancel)
    assert not steps
    solver.set()
    assert eventually(lambda: steps) == ["cleaned up"]


def test_one_projects_side_job_holds_up_no_other_project(transactional_db, team, other):
    finish, started = Event(), []
    lanes = Lanes(lambda run: (started.append(run.job.title), finish.wait(30)))
    for project, title in ((team.project, "a1"), (team.project, "a2"), (other, "b1")):
        job_in(project, title, is_small=True)
    Job.objects.update(touched=timezone.now() - timedelta(seconds=5))
    with this_worker.holding(None):
        lanes.start_small_jobs()
    eventually(lambda: len(started) == 2)
    assert (sorted(started), Job.objects.get(status="queued").title) == (["a1", "b1"], "a2")
    jobs.cancel_all(Job.objects.all())
    finish.set()
    for lane in lanes._side_lanes.values():
        lane.join()
