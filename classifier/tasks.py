from classifier.models import Job
from classifier.services import (
    batch_files,
    imports,
    jobs,
    lab_models,
    learning_curves,
    reports,
    reviews,
    running,
    shards,
    shared_counting,
    shared_judging,
    training,
)
from nbsite.celery import app

HANDLERS = {
    Job.Kind.PREVIEW.value: imports.run_preview,
    Job.Kind.IMPORT.value: imports.run_import,
    Job.Kind.TRAIN.value: training.run_training,
    Job.Kind.REPORT.value: reports.run_report,
    Job.Kind.LEARNING_CURVE.value: learning_curves.run_learning_curve,
    Job.Kind.REVIEW.value: reviews.run_review,
    Job.Kind.PREVIEW_FILE.value: batch_files.run_preview,
    Job.Kind.CLASSIFY_FILE.value: batch_files.run_classification,
    Job.Kind.TAGGER.value: lab_models.run_tagger,
    Job.Kind.WORD_COUNTS.value: lab_models.run_word_counts,
}


HELPERS = {
    Job.Kind.TRAIN.value: shared_counting.help_count,
    Job.Kind.CLASSIFY_FILE.value: shared_judging.help_judge,
}


@app.task(name=jobs.RUN_TASK)
def run_job(job_id: int) -> None:
    running.run_job(job_id, HANDLERS)


@app.task(name=jobs.HELP_TASK)
def help_with_job(job_id: int) -> None:
    shards.help_with(job_id, HELPERS)
