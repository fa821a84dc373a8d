from celery import Task

from classifier.services.job_kinds import kind_of
from classifier.services.jobs import runner, shards, workers
from classifier.services.jobs.lanes import Lanes
from classifier.services.jobs.runner import Run
from nbsite.celery import app


def _handle(run: Run) -> None:
    kind_of(run.job).run(run)


lanes = Lanes(_handle)


@app.task(name=workers.RUN_TASK, bind=True)
def run_job(task: Task, job_id: int) -> None:
    """A message only wakes a worker, which runs whichever job's turn it is. A direct call runs this one."""
    if not task.request.called_directly:
        lanes.run_next()
    elif run := runner.claim(job_id):
        runner.execute(run, _handle)


@app.task(name=workers.HELP_TASK)
def help_with_job(job_id: int) -> None:
    shards.help_with(job_id, lambda lease: kind_of(lease.job).assist(lease))
