"""The two messages that a Celery worker answers."""

from classifier.services.job_kinds import kind_of
from classifier.services.jobs import shards, workers
from classifier.services.jobs.lanes import Lanes
from nbsite.celery import app

lanes = Lanes(lambda run: kind_of(run.job).run(run))


@app.task(name=workers.RUN_TASK)
def run_job(job_id: int) -> None:
    """Run the job whose turn it is. The message only wakes a worker, so that may not be the job it names."""
    lanes.run_next()


@app.task(name=workers.HELP_TASK)
def help_with_job(job_id: int) -> None:
    shards.help_with(job_id, lambda lease: kind_of(lease.job).assist(lease))
