"""How a multi-label report's rows are stored, found and read back.

A label set is stored as its labels' places in the report's list, between commas, such as ",0,12,".
Any database can then find the rows that have a label.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from django.db.models import Q

from classifier.engine.evaluation.multi_label.results import RowResult
from classifier.models import ReportRow
from classifier.services.reports.multi_label.findings import Trial
from classifier.services.reports.report_rows import Record

_NO_LABELS = ","


class StoredMistake(NamedTuple):
    """One entry of a row's `mistakes`, which are stored as JSON arrays in this order."""

    place: int  # the label's
    is_missed: bool
    probability: float | None  # None if the model lacks the label
    # Each is a start, an end and bits. Positive bits speak for the label.
    phrases: Sequence[tuple[int, int, float]]


def has_label(field: str, place: int | None = None) -> Q:
    """Return a filter for the rows whose field has the label at this place, or else any label."""
    if place is None:
        return ~Q(**{field: _NO_LABELS})
    return Q(**{f"{field}__contains": f",{place},"})


def is_wrong_for(place: int | None) -> Q:
    """Return a filter for the rows with a mistake about the label at this place, or else about any."""
    is_mistaken = has_label("missed_labels", place) | has_label("wrongly_given_labels", place)
    return Q(result=ReportRow.Result.WRONG) & is_mistaken


class RowLabels(NamedTuple):
    truth: list[str]
    given: list[str]
    rival_given: list[str] | None  # only where the two disagree


def labels_in(row: ReportRow, labels: Sequence[str]) -> RowLabels:
    """Return the row's labels by name. `labels` are those of the report's findings."""

    def names(*fields: str | None) -> list[str]:
        return sorted(labels[int(place)] for field in fields for place in (field or "").split(",") if place)

    return RowLabels(
        truth=names(row.found_labels, row.missed_labels),
        given=names(row.found_labels, row.wrongly_given_labels),
        rival_given=None if row.rival_labels is None else names(row.rival_labels),
    )


def mistakes_in(row: ReportRow) -> list[StoredMistake]:
    return [StoredMistake(*values) for values in row.mistakes or ()]


def records(trial: Trial, labels: Sequence[str], report_id: int) -> Iterator[Record]:
    """Yield the rows to store: those with the surest mistake first, and those that are right last."""
    places = {label: place for place, label in enumerate(labels)}

    def packed(names: Iterable[str]) -> str:
        return "," + "".join(f"{places[name]}," for name in names)

    results = trial.subject.results
    rival_results = trial.rival.results if trial.rival else results
    unseen = trial.subject.unseen.tolist()
    folds = None if trial.folds is None else trial.folds.tolist()
    for number in sorted(range(len(results)), key=lambda number: -_sureness(results[number])):
        row = trial.rows[number]
        answer, mistakes = results[number]
        rival_given = rival_results[number].answer.given
        stored_mistakes = [
            StoredMistake(places[mistake.label], mistake.is_missed, mistake.probability, mistake.phrases)
            for mistake in mistakes
        ]
        yield Record(
            report_id=report_id,
            corpus_id=row.corpus_id,
            row_id=row.row_id,
            result=ReportRow.Result.RIGHT.value if answer.is_right else ReportRow.Result.WRONG.value,
            truth=-1,
            favoured=-1,
            reason="" if answer.has_evidence else "no_evidence",
            probability=mistakes[0].sureness if mistakes else 0,
            leaked=not unseen[number],
            fold=None if folds is None else folds[number] + 1,
            rival_favoured=None,
            runner_up=None,
            phrases=None,
            source=row.source,
            text=row.text,
            cells=row.cells,
            found_labels=packed(label for label in answer.truth if label in answer.given),
            missed_labels=packed(mistake.label for mistake in mistakes if mistake.is_missed),
            wrongly_given_labels=packed(mistake.label for mistake in mistakes if not mistake.is_missed),
            rival_labels=None if rival_given == answer.given else packed(rival_given),
            mistakes=json.dumps(stored_mistakes) if mistakes else None,
        )


def _sureness(result: RowResult) -> float:
    return result.mistakes[0].sureness if result.mistakes else -1
