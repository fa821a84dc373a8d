import os
import subprocess
from contextlib import contextmanager

from django.conf import settings
from django.db import connection
from django.utils import timezone

from classifier.models import Worker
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


def ran(job):
    """Runs it in this process, for tests that are not about the worker."""
    run_job(job.pk)
    job.refresh_from_db()
    return job


def finished(job):
    def has_ended():
        job.refresh_from_db()
        return not job.is_active

    eventually(has_ended, 60)
    return job
