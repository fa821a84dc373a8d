"""The Celery app, on CELERY_BROKER_URL or else on a broker embedded in the data folder."""

import os
import sqlite3
from contextlib import closing

from celery import Celery
from django.conf import settings
from kombu.transport.sqlalchemy import Transport

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "nbsite.settings")

_EMBEDDED_BROKER = settings.DATA_DIR / "broker.sqlite3"
# The embedded broker's path is not put in the URL, where %, ; and ? would mean something else.
_BROKER_URL = settings.BROKER_URL or "sqla+sqlite:///embedded"
# A page must not hang on a broker that is away: the job is stored, and is sent later.
_IMPATIENT = {"max_retries": 0, "socket_connect_timeout": 2, "socket_timeout": 10}

# This transport takes its polling interval from the class, and not from its options.
Transport.polling_interval = 0.2


def _open_embedded_broker() -> sqlite3.Connection:
    return sqlite3.connect(_EMBEDDED_BROKER, check_same_thread=False)


app = Celery("wenbai", include=["classifier.tasks"])
app.conf.update(
    # These two outrank CELERY_BROKER_URL, which Celery would otherwise take as it was typed.
    broker_read_url=_BROKER_URL,
    broker_write_url=_BROKER_URL,
    broker_transport_options=_IMPATIENT if settings.BROKER_URL else {"creator": _open_embedded_broker},
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    task_default_queue="wenbai",
    task_ignore_result=True,
    # Together these keep a busy worker from holding a message that an idle one could take.
    task_acks_late=True,
    worker_prefetch_multiplier=1,
    worker_cancel_long_running_tasks_on_connection_loss=False,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
)


def prepare_embedded_broker() -> None:
    """Create the queue before any worker starts, because two processes that both create it collide."""
    if not settings.BROKER_URL:
        with app.connection_for_write() as broker:
            app.amqp.queues[app.conf.task_default_queue](broker.default_channel).declare()


def prune_embedded_broker() -> None:
    """Delete the messages that have been delivered, which the transport only hides."""
    if not settings.BROKER_URL:
        with closing(_open_embedded_broker()) as database, database:
            database.execute("DELETE FROM kombu_message WHERE NOT visible")
