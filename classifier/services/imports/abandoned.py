"""Clears away the imports of processes that were killed."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from classifier.common.errors import InputError
from classifier.common.messages import CorpusMessage
from classifier.models import Corpus, Import, Job, Row
from classifier.services.imports import storing
from classifier.services.jobs.heartbeat import ABANDONED_AFTER
from classifier.services.jobs.runner import Progress


class SignsOfLife(Progress):
    """Shows that an import is still running, where it has no job to do so."""

    def __init__(self, import_: Import) -> None:
        self._project = import_.project
        self._alive = Import.objects.filter(pk=import_.pk, touched__isnull=False)

    def report(self, stage: Job.Stage, share: float) -> None:
        if not self._alive.update(touched=timezone.now()):
            raise InputError(CorpusMessage.IMPORT_INTERRUPTED)

    @contextmanager
    def finishing(self) -> Iterator[None]:
        with transaction.atomic():
            self._project.lock()
            self.report(Job.Stage.STORING, 1)
            yield


def discard(import_: Import) -> None:
    import_.delete()
    if import_.made_corpus:  # It goes too, if it never had a row and nothing else is on its way in.
        Corpus.objects.filter(pk=import_.corpus_id or 0, revision=0, imports=None).delete()


def remove_abandoned() -> None:
    now = timezone.now()
    unfinished = Import.objects.filter(is_committed=False)
    jobs = Job.objects.filter(corpus_import=OuterRef("pk"))
    has_rows = Exists(Row.objects.filter(corpus_import=OuterRef("pk")))
    # One that was only paused learns from this that it must not commit.
    unfinished.filter(touched__lt=now - ABANDONED_AFTER).update(touched=None)
    # A young one with no job and no rows is left: its files may still be on their way into the database.
    is_dead = Q(has_rows) | Q(made_corpus=True) | Q(created__lt=now - timedelta(days=1))
    for import_ in list(unfinished.filter(~Exists(jobs), is_dead, touched=None)):
        storing.remove_hidden(import_)
        discard(import_)
    for import_ in list(
        unfinished.filter(Exists(jobs), ~Exists(jobs.filter(status__in=Job.ACTIVE)), has_rows)
    ):
        storing.remove_hidden(import_)
