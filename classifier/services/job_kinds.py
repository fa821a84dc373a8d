"""Every kind of job. Each is declared beside its handler."""

from classifier.models import Job
from classifier.services.batch import batch_files
from classifier.services.imports import imports
from classifier.services.jobs.kind import JobKind
from classifier.services.lab import lab_models
from classifier.services.labelling import learning, model_labels
from classifier.services.proofreading import assignments
from classifier.services.reports import learning_curves, reports
from classifier.services.reviews import reviews
from classifier.services.study import studies
from classifier.services.training import training

JOB_KINDS = {
    kind.name: kind
    for kind in (
        imports.PREVIEW_JOB,
        imports.IMPORT_JOB,
        training.TRAINING_JOB,
        reports.REPORT_JOB,
        learning_curves.LEARNING_CURVE_JOB,
        reviews.REVIEW_JOB,
        learning.LEARNING_JOB,
        model_labels.ACCEPTING_JOB,
        batch_files.PREVIEW_JOB,
        batch_files.CLASSIFICATION_JOB,
        assignments.PROOFREADING_JOB,
        studies.STUDY_JOB,
        lab_models.TAGGER_JOB,
        lab_models.WORD_COUNTS_JOB,
    )
}


def kind_of(job: Job) -> JobKind:
    return JOB_KINDS[job.kind]
