from classifier.services.job_kinds import kind_of
from classifier.services.jobs import runner, shards, workers
from nbsite.celery import app


@app.task(name=workers.RUN_TASK)
def run_job(job_id: int) -> None:
    runner.run_job(job_id, lambda run: kind_of(run.job).run(run))


@app.task(name=workers.HELP_TASK)
def help_with_job(job_id: int) -> None:
    shards.help_with(job_id, lambda lease: kind_of(lease.job).assist(lease))
