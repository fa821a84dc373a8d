from classifier.models import Job
from classifier.services.batch import batch_files, shared_judging
from classifier.services.imports import imports
from classifier.services.jobs import jobs, runner, shards
from classifier.services.lab import lab_models
from classifier.services.reports import learning_curves, reports
from classifier.services.reviews import reviews
from classifier.services.training import sharded_counting, training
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
    Job.Kind.TRAIN.value: sharded_counting.help_count,
    Job.Kind.CLASSIFY_FILE.value: shared_judging.help_judge,
}


@app.task(name=jobs.RUN_TASK)
def run_job(job_id: int) -> None:
    runner.run_job(job_id, HANDLERS)


@app.task(name=jobs.HELP_TASK)
def help_with_job(job_id: int) -> None:
    shards.help_with(job_id, HELPERS)
