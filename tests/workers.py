import os
import subprocess
from contextlib import contextmanager

from django.db import connection

from classifier.services import jobs, running
from classifier.tasks import HANDLERS
from nbsite.celery import app, prepare_embedded_broker
from tests.processes import MANAGE, eventually


def database_environment():
    return {"DATABASE_URL": f"sqlite:///{connection.settings_dict['NAME']}"}


@contextmanager
def running_worker():
    prepare_embedded_broker()
    app.control.purge()
    environment = os.environ | database_environment()
    with subprocess.Popen(
        [*MANAGE, "worker", "--attached"], stdin=subprocess.PIPE, env=environment
    ) as process:
        eventually(jobs.worker_is_alive)
        yield process


def ran(job):
    """Runs it in this process, for tests that are not about the worker."""
    running.run_job(job.pk, HANDLERS)
    job.refresh_from_db()
    return job


def finished(job):
    def has_ended():
        job.refresh_from_db()
        return not job.is_active

    eventually(has_ended, 60)
    return job
