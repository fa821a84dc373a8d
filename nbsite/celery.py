"""The Celery app, on CELERY_BROKER_URL or else on a broker embedded in the data folder."""

import os
import sqlite3
from contextlib import closing

from celery import Celery
from django.conf import settings
from kombu.transport.sqlalchemy import Transport

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "nbsite.settings")

_EMBEDDED_BROKER = settings.DATA_DIR / "broker.sqlite3"
_EXTERNAL_URL = os.environ.get("CELERY_BROKER_URL")

# This transport takes its polling interval from the class, and not from its options.
Transport.polling_interval = 0.2

app = Celery("wenbai", include=["classifier.tasks"])
app.conf.update(
    broker_url=_EXTERNAL_URL or f"sqla+sqlite:///{_EMBEDDED_BROKER}",
    broker_connection_retry_on_startup=True,
    task_ignore_result=True,
    worker_enable_remote_control=False,
    worker_prefetch_multiplier=1,
    worker_hijack_root_logger=False,
)


def prepare_embedded_broker() -> None:
    """Before any worker starts, because two processes that both create the queue collide."""
    if _EXTERNAL_URL:
        return
    with app.connection_for_write() as broker:
        app.amqp.queues[app.conf.task_default_queue](broker.default_channel).declare()
    # The transport only hides the messages that it has delivered.
    with closing(sqlite3.connect(_EMBEDDED_BROKER)) as database, database:
        database.execute("DELETE FROM kombu_message WHERE NOT visible")
