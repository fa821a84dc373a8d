"""Copies the tested rows into a report, and removes them."""

from collections.abc import Iterable
from operator import attrgetter
from typing import NamedTuple

from django.db import transaction

from classifier.common.chunking import chunks
from classifier.models import Job, Report, ReportRow
from classifier.services.db import bulk
from classifier.services.jobs.runner import Progress

# Storing fills the progress bar from this share to its end.
_STORING_FROM = 0.8


class Record(NamedTuple):
    """A ReportRow's columns, as the database takes them."""

    report_id: int
    corpus_id: int
    row_id: int
    result: str
    truth: int
    favoured: int
    reason: str
    probability: float
    leaked: bool
    fold: int | None
    rival_favoured: int | None
    runner_up: int | None
    phrases: str | None  # as JSON
    source: str
    text: str
    cells: str | None
    found_labels: str | None = None
    missed_labels: str | None = None
    wrongly_given_labels: str | None = None
    rival_labels: str | None = None
    mistakes: str | None = None  # as JSON


def store(report: Report, records: Iterable[Record], count: int, progress: Progress) -> None:
    on_progress = progress.between(Job.Stage.STORING, _STORING_FROM, 1)
    stored_count = 0
    for chunk in chunks(records, attrgetter("text"), characters=bulk.CHUNK_CHARACTERS, rows=bulk.CHUNK_ROWS):
        stored_count += len(chunk)
        with transaction.atomic():
            on_progress(stored_count / count)
            bulk.insert(ReportRow, Record._fields, chunk)


def remove(report: Report) -> None:
    """Hide the report, then delete it. Its rows go in chunks, so that other users' edits need not wait."""
    Report.with_hidden.filter(pk=report.pk).update(accuracy=None)
    while report.rows.exists():
        ReportRow.objects.filter(pk__in=report.rows.values("pk")[: bulk.CHUNK_ROWS]).delete()
    report.delete()
