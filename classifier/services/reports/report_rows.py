"""Copies the tested rows into a report, surest first."""

import json
from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from django.db import transaction

from classifier.common.chunking import chunks
from classifier.engine.scoring.rules import Outcome
from classifier.models import Job, Report, ReportRow
from classifier.services.db import bulk
from classifier.services.jobs.runner import Progress
from classifier.services.reports.findings import Trial

# Storing fills the progress bar from this share to its end.
_STORING_FROM = 0.8
# Why a row is undecided, by its outcome. A decided row has no reason.
_REASONS = {outcome.value: "" if outcome == Outcome.DECIDED else outcome.name.lower() for outcome in Outcome}
_RIGHT = ReportRow.Result.RIGHT.value
_WRONG = ReportRow.Result.WRONG.value
_UNDECIDED = ReportRow.Result.UNDECIDED.value


class _Record(NamedTuple):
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


def store(report: Report, trial: Trial, progress: Progress) -> None:
    on_progress = progress.between(Job.Stage.STORING, _STORING_FROM, 1)
    records = _records(report.pk, trial)
    stored_count = 0
    for chunk in chunks(records, attrgetter("text"), characters=bulk.CHUNK_CHARACTERS, rows=bulk.CHUNK_ROWS):
        stored_count += len(chunk)
        with transaction.atomic():
            on_progress(stored_count / len(trial.rows.texts))
            bulk.insert(ReportRow, _Record._fields, chunk)


def _records(report_id: int, trial: Trial) -> Iterator[_Record]:
    rows, results = trial.rows, trial.subject.results
    # Lists, because the database takes Python's numbers and not numpy's.
    decided = results.decided.tolist()
    right = results.right.tolist()
    truth = results.truth.tolist()
    favoured = results.favoured.tolist()
    outcomes = results.outcomes.tolist()
    probabilities = results.confidence.tolist()
    unseen = trial.subject.unseen.tolist()
    folds = None if trial.folds is None else trial.folds.tolist()
    rival_favoured = trial.rival.results.favoured.tolist() if trial.rival else favoured

    for row in np.argsort(-results.confidence, kind="stable").tolist():
        corpus_id, row_id = rows.places[row]
        runner_up, phrases = results.phrases.get(row, (None, None))
        result = _RIGHT if right[row] else _WRONG
        yield _Record(
            report_id=report_id,
            corpus_id=corpus_id,
            row_id=row_id,
            result=result if decided[row] else _UNDECIDED,
            truth=truth[row],
            favoured=favoured[row],
            reason=_REASONS[outcomes[row]],
            probability=probabilities[row],
            leaked=not unseen[row],
            fold=None if folds is None else folds[row] + 1,
            rival_favoured=None if rival_favoured[row] == favoured[row] else rival_favoured[row],
            runner_up=runner_up,
            phrases=json.dumps(phrases) if phrases else None,
            source=rows.sources[row],
            text=rows.texts[row],
            cells=rows.cells[row],
        )


def remove(report: Report) -> None:
    """Hide the report, then delete it. Its rows go in chunks, so that other users' edits need not wait."""
    Report.with_hidden.filter(pk=report.pk).update(accuracy=None)
    while report.rows.exists():
        ReportRow.objects.filter(pk__in=report.rows.values("pk")[: bulk.CHUNK_ROWS]).delete()
    report.delete()
