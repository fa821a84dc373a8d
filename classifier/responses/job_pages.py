"""Pages that show an object together with the job that is working on it."""

from django.core.exceptions import ObjectDoesNotExist
from django.http import Http404

from classifier.models import Assignment, BatchFile, Import, Job, LabModel


def latest_job(subject: Assignment | BatchFile | Import | LabModel) -> Job | None:
    """Return the subject's newest job, and read the subject again.

    A subject that was read before its job could lack what the job stored as it finished.
    """
    job = subject.jobs.first()
    project = subject.project
    try:
        subject.refresh_from_db()
    except ObjectDoesNotExist as error:
        raise Http404 from error
    subject.project = project  # which has the user's role
    return job
