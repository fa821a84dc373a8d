"""Copies the tested rows into a report, surest first."""

import json
from collections.abc import Iterator
from operator import itemgetter

import numpy as np
from django.db import transaction

from classifier.common.chunking import chunks
from classifier.engine.arrays import Integers
from classifier.engine.evaluation.testing import Performance, TestSet
from classifier.engine.scoring.rules import Outcome
from classifier.models import Job, Report, ReportRow
from classifier.services.db import bulk
from classifier.services.jobs.runner import Progress

_COLUMNS = (
    *("report_id", "corpus_id", "row_id", "runner_up", "phrases", "source", "text", "cells"),
    *("result", "truth", "favoured", "reason", "probability", "leaked", "fold", "rival_favoured"),
)
_REASONS = np.array([outcome.name.lower() if outcome else "" for outcome in Outcome], object)
_RESULTS = np.array([ReportRow.Result[name].value for name in ("UNDECIDED", "WRONG", "RIGHT")], object)
STORING_FROM = 0.8


def store(
    report: Report,
    rows: TestSet,
    own: Performance,
    rival: Performance | None,
    folds: Integers | None,
    progress: Progress,
) -> None:
    done, values = 0, _values(report, rows, own, rival, folds)
    for chunk in chunks(
        values, itemgetter(_COLUMNS.index("text")), characters=bulk.CHUNK_CHARACTERS, rows=bulk.CHUNK_ROWS
    ):
        done += len(chunk)
        with transaction.atomic():
            progress.report(Job.Stage.STORING, STORING_FROM + (1 - STORING_FROM) * done / len(rows.texts))
            bulk.insert(ReportRow, _COLUMNS, chunk)


def _values(
    report: Report, rows: TestSet, own: Performance, rival: Performance | None, folds: Integers | None
) -> Iterator[tuple]:
    judged, nothing = own.results, np.full(len(rows.texts), None)
    other = (rival or own).results.favoured
    columns = (
        _RESULTS[judged.decided * (1 + judged.right)],
        judged.truth,
        judged.favoured,
        _REASONS[judged.outcomes],
        judged.confidence,
        ~own.unseen,
        nothing if folds is None else folds + 1,
        np.where(other != judged.favoured, other, nothing),
    )
    order = np.argsort(-judged.confidence, kind="stable")
    for row, *figures in zip(order.tolist(), *(column[order].tolist() for column in columns), strict=True):
        runner_up, phrases = judged.phrases.get(row, (None, None))
        evidence = runner_up, json.dumps(phrases) if phrases else None
        yield (
            report.pk,
            *rows.places[row],
            *evidence,
            rows.sources[row],
            rows.texts[row],
            rows.cells[row],
            *figures,
        )


def remove(report: Report) -> None:
    """In chunks, so that other users' edits need not wait."""
    Report.with_hidden.filter(pk=report.pk).update(accuracy=None)
    while ReportRow.objects.filter(pk__in=report.rows.values("pk")[: bulk.CHUNK_ROWS]).delete()[0]:
        pass
    report.delete()
