import os
import subprocess
from contextlib import contextmanager
from threading import Thread
from unittest import mock

from django.conf import settings
from django.db import connection
from django.utils import timezone

from classifier.models import Job, Worker
from classifier.services.jobs import lanes
from classifier.tasks import run_job
from nbsite.celery import app, prepare_embedded_broker
from tests.processes import MANAGE, eventually


def database_environment():
    """For a process that is to share the tests' database and broker."""
    name = connection.settings_dict["NAME"]
    if connection.vendor == "sqlite":
        return {"DATABASE_URL": f"sqlite:///{name}"}
    return {"DATABASE_URL": settings.POSTGRES.url_of(name), "CELERY_BROKER_URL": settings.BROKER_URL}


@contextmanager
def running_worker(*arguments, **environment):
    prepare_embedded_broker()
    app.control.purge()
    command = [*MANAGE, "worker", "--attached", *arguments]
    began = timezone.now()
    others = [name for name in Worker.objects.values_list("name", flat=True) if name not in arguments]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, env=os.environ | database_environment() | environment
    ) as process:
        eventually(Worker.objects.filter(seen__gt=began).exclude(name__in=others).exists)
        yield process


def _in_this_thread(work, run):
    """Stand in for a lane's thread, whose own connection could not see the test's uncommitted rows."""
    work(run)
    return mock.Mock(Thread, is_alive=lambda: False)


def ran(job):
    """Deliver a worker's messages in this process until the job has had its turn, and return the job."""
    with mock.patch.object(lanes, "_started", _in_this_thread):
        while Job.objects.filter(pk=job.pk, status=Job.Status.QUEUED).exists():
            run_job(job.pk)
    job.refresh_from_db()
    return job


def finished(job):
    def has_ended():
        job.refresh_from_db()
        return not job.is_active

    eventually(has_ended, 60)
    return job
