"""What measuring a single-label model and measuring a multi-label one have in common."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from msgspec import Struct

from classifier.engine.progress import OnProgress
from classifier.models import Corpus, Job
from classifier.services.corpora import corpora
from classifier.services.db.snapshots import Snapshot
from classifier.services.jobs.runner import Run
from classifier.services.reports.report_rows import Record

# Scoring fills the progress bar between these shares.
_SCORING_FROM, SCORING_TO = 0.1, 0.7


class Measurement(NamedTuple):
    """All that is stored of a test."""

    sources: list[Corpus]
    findings: Struct
    score: float  # the accuracy or the micro-F1
    is_sound: bool
    row_count: int
    records: Callable[[int], Iterator[Record]]  # takes the report's id


def labelled_rows(
    run: Run, database: Snapshot, sources: list[Corpus], split: str, label_field: str
) -> Iterator[tuple[Any, ...]]:
    """Yield what a report keeps of each labelled row. `label_field` is "label" or "labels"."""
    fields = label_field, "title", "text", "source", "corpus_id", "id", "cells", "was_picked"
    counter = partial(run.counter, Job.Stage.READING, end=_SCORING_FROM)
    return corpora.labelled_rows(database, sources, split, counter, *fields)


def begin_scoring(run: Run, stage: Job.Stage, *, has_rival: bool) -> tuple[OnProgress, OnProgress]:
    """Show the stage, and return what moves the bar for the subject and what moves it for the rival."""
    run.report(stage, _SCORING_FROM)
    handover = (_SCORING_FROM + SCORING_TO) / 2 if has_rival else SCORING_TO
    return run.between(stage, _SCORING_FROM, handover), run.between(stage, handover, SCORING_TO)
