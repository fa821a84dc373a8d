from classifier.models import Job
from classifier.services import imports, jobs, reports, running, trained_models
from nbsite.celery import app

HANDLERS = {
    Job.Kind.PREVIEW.value: imports.run_preview,
    Job.Kind.IMPORT.value: imports.run_import,
    Job.Kind.TRAIN.value: trained_models.run_training,
    Job.Kind.REPORT.value: reports.run_report,
}


@app.task(name=jobs.TASK_NAME)
def run_job(job_id: int) -> None:
    running.run_job(job_id, HANDLERS)
