"""People check a classified file's random rows. That gives the kept rows' precision, and classes' shares."""

from collections.abc import Sequence
from itertools import takewhile

import numpy as np
from django.contrib.auth.models import User
from django.db import transaction
from msgspec import Struct

from classifier.common.errors import ConflictError, InputError
from classifier.common.messages import LabellingMessage
from classifier.engine.evaluation.significance import interval
from classifier.engine.labelling.shares import Estimate, estimates
from classifier.models import BatchFile, SampledRow
from classifier.workflows.annotating.row_sampling import RowSampler

NO_CLASS = "–"  # the answer for a row that is in none of the model's classes


class Precision(Struct):
    label: str
    checked: int
    right: int
    precision: float
    low: float
    high: float


class Checked(Struct):
    kept: Precision | None
    by_verdict: list[Precision]  # from the sample of all rows
    estimates: list[Estimate]


def replace_sample(file: BatchFile, sampler: RowSampler) -> None:
    """A text that is drawn again keeps its answer."""
    given = file.sampled_rows.exclude(answer=None).values_list("text", "answer", "labeller")
    answers = {text: {"answer": answer, "labeller": labeller} for text, answer, labeller in given}
    file.sampled_rows.all().delete()
    rows = (
        SampledRow(file=file, of_kept=of_kept, **each._asdict(), **answers.get(each.text, {}))
        for of_kept, sample in ((True, sampler.of_kept), (False, sampler.of_all))
        for each in sample.items()
    )
    SampledRow.objects.bulk_create(rows, batch_size=500)


def labels_of(file: BatchFile) -> list[str]:
    """Empty for a result that has no sample."""
    return (file.outcome or {}).get("labels", [])


@transaction.atomic
def check(file: BatchFile, *, user: User, row_id: int, label: str | None) -> None:
    """An empty label skips the row, and None takes the user's answer back."""
    file.project.lock()
    if label not in (*labels_of(file), NO_CLASS, "", None):
        raise InputError(LabellingMessage.NO_SUCH_CLASS, label=label, labels=", ".join(labels_of(file)))
    row = file.sampled_rows.filter(pk=row_id, labeller__in=["", user.username])
    if not row.update(answer=label, labeller=user.username * (label is not None)):
        raise ConflictError(LabellingMessage.SAMPLE_ROW_TAKEN)


def checked(file: BatchFile) -> Checked:
    """Only the answers before the first open row count, so nobody can choose which rows do."""
    labels, outcome = labels_of(file), file.outcome or {}
    rows = list(file.sampled_rows.defer("text"))
    kept, every = ([each for each in rows if each.of_kept == which] for which in (True, False))
    answered_kept, answered = (
        [each for each in takewhile(lambda row: row.answer is not None, part) if each.answer]
        for part in (kept, every)
    )
    by_verdict = [_precision(label, [each for each in answered if each.verdict == label]) for label in labels]
    return Checked(
        _precision(outcome.get("keep", ""), answered_kept),
        list(filter(None, by_verdict)),
        _estimates(labels, every, answered, outcome["rows"]) if answered else [],
    )


def _precision(label: str, rows: Sequence[SampledRow]) -> Precision | None:
    right = sum(each.answer == label for each in rows)
    ends = interval(right, len(rows))
    return Precision(label, len(rows), right, right / len(rows), *ends) if ends else None


def _estimates(
    labels: list[str], rows: Sequence[SampledRow], answered: Sequence[SampledRow], total: int
) -> list[Estimate]:
    answers = {each.pk: each.answer for each in answered}
    every = [*labels, *sorted({str(each) for each in answers.values()} - set(labels))]
    places = {label: place for place, label in enumerate(every)}
    guesses = np.zeros((len(rows), len(every)))
    for guess, row in zip(guesses, rows, strict=True):
        if row.verdict:
            guess[: len(labels)] = (1 - row.probability) / (len(labels) - 1)
            guess[places[row.verdict]] = row.probability
    truth = np.array([places.get(answers.get(each.pk) or "", -1) for each in rows])
    return estimates(every, guesses, truth, total, [each.columns for each in rows])
