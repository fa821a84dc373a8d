"""People check a classified file's random rows. That gives the kept rows' precision, and classes' shares."""

from collections.abc import Sequence
from itertools import takewhile

import numpy as np
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import OuterRef, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce
from msgspec import Struct

from classifier.common.errors import ConflictError, InputError
from classifier.common.messages import FilterMessage, LabellingMessage
from classifier.engine.evaluation.significance import interval
from classifier.engine.labelling.shares import Estimate, estimates
from classifier.models import Answer, BatchFile, Card, Decision, SampledRow
from classifier.services.cards import dealing
from classifier.services.cards.deck import Deck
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


class SampleDeck(Deck):
    """The sample of a file's kept rows, or of all its rows."""

    def __init__(self, file: BatchFile, *, of_kept: bool) -> None:
        super().__init__(file.cards.filter(kind=_kind(of_kept)))
        self.file = file

    def lock(self) -> None:
        self.file.project.lock()

    def apply(self, answer: Answer, version: int) -> None:
        classes = classes_of(self.file)
        if answer.class_name not in (*classes, NO_CLASS):
            raise InputError(
                LabellingMessage.NO_SUCH_CLASS, label=answer.class_name, labels=", ".join(classes)
            )


def _kind(of_kept: bool) -> Card.Kind:
    return Card.Kind.KEPT_SAMPLE if of_kept else Card.Kind.WHOLE_SAMPLE


def classes_of(file: BatchFile) -> list[str]:
    """Return the classes of the model that classified the file, or none if no sample was drawn."""
    return (file.outcome or {}).get("labels", [])


def require_single_label(file: BatchFile) -> None:
    if (file.outcome or {}).get("is_multi_label"):
        raise InputError(FilterMessage.NO_SAMPLE_OF_LABELS)


def with_answers(file: BatchFile) -> QuerySet[SampledRow]:
    """Return the sampled rows, each with its `labeller` and its `answer`: a class, "" for a skip, or None."""
    answers = Answer.objects.filter(card__file=OuterRef("file"), card__row_id=OuterRef("pk"))
    answers = answers.order_by("-class_name")[:1]  # A class comes before a colleague's skip.
    return file.sampled_rows.annotate(  # type: ignore[no-redef]
        answer=Subquery(answers.values("class_name")),
        labeller=Coalesce(Subquery(answers.values("user__username")), Value("")),
    )


def replace_sample(file: BatchFile, sampler: RowSampler) -> None:
    """Store a new sample. A text that is drawn again keeps its answer."""
    texts = dict(file.sampled_rows.values_list("pk", "text"))
    earlier = Answer.objects.filter(card__file=file).select_related("card").order_by("class_name")
    answer_to = {texts[answer.card.row_id]: answer for answer in earlier}
    file.cards.all().delete()
    file.sampled_rows.all().delete()
    drawn = [(True, row) for row in sampler.of_kept.items()] + [
        (False, row) for row in sampler.of_all.items()
    ]
    rows = [SampledRow(file=file, of_kept=of_kept, **row._asdict()) for of_kept, row in drawn]
    SampledRow.objects.bulk_create(rows, batch_size=500)
    cards, answers = [], []
    for row in rows:
        card = Card(kind=_kind(row.of_kept), file=file, row_id=row.pk)
        cards.append(card)
        if old := answer_to.get(row.text):
            card.answer_count = 0 if old.is_skip else 1
            answers.append(
                Answer(card=card, user_id=old.user_id, decision=old.decision, class_name=old.class_name)
            )
    Card.objects.bulk_create(cards, batch_size=500)
    Answer.objects.bulk_create(answers, batch_size=500)


@transaction.atomic
def set_answer(file: BatchFile, *, user: User, row_id: int, class_name: str | None) -> None:
    """Replace the user's answer to a sampled row. An empty name skips the row, and None leaves no answer."""
    deck = SampleDeck(file, of_kept=file.sampled_rows.filter(pk=row_id, of_kept=True).exists())
    deck.lock()
    if own := deck.answers().filter(card__row_id=row_id, user=user).first():
        dealing.undo(deck, user=user, answer_id=own.pk)
    elif class_name is None and not deck.open_cards().filter(row_id=row_id).exists():
        raise ConflictError(LabellingMessage.ROW_TAKEN)
    if class_name is not None:
        decision = Decision.LABELLED if class_name else Decision.SKIPPED
        dealing.give(deck, Answer(user=user, decision=decision, class_name=class_name), row_id=row_id)


def checked(file: BatchFile) -> Checked:
    classes = classes_of(file)
    outcome = file.outcome or {}
    rows = list(with_answers(file).defer("text"))
    of_all = [row for row in rows if not row.of_kept]
    answered = _answered_start(of_all)
    by_verdict = [_precision(name, [row for row in answered if row.verdict == name]) for name in classes]
    return Checked(
        kept=_precision(outcome.get("keep", ""), _answered_start([row for row in rows if row.of_kept])),
        by_verdict=[precision for precision in by_verdict if precision],
        estimates=_estimates(classes, of_all, answered, outcome["rows"]) if answered else [],
    )


def _answered_start(rows: Sequence[SampledRow]) -> list[SampledRow]:
    """Return the answered rows before the first open one. Later ones wait, or people could choose."""
    start = takewhile(lambda row: row.answer is not None, rows)
    return [row for row in start if row.answer]


def _precision(name: str, rows: Sequence[SampledRow]) -> Precision | None:
    right = sum(row.answer == name for row in rows)
    bounds = interval(right, len(rows))
    return Precision(name, len(rows), right, right / len(rows), *bounds) if bounds else None


def _estimates(
    classes: list[str], rows: Sequence[SampledRow], answered: Sequence[SampledRow], total: int
) -> list[Estimate]:
    answers = {row.pk: row.answer or "" for row in answered}
    names = [*classes, *sorted(set(answers.values()) - set(classes))]
    places = {name: place for place, name in enumerate(names)}
    # Only the verdict's probability was stored, so the other classes share the rest.
    guesses = np.zeros((len(rows), len(names)))
    for guess, row in zip(guesses, rows, strict=True):
        if row.verdict:
            guess[: len(classes)] = (1 - row.probability) / (len(classes) - 1)
            guess[places[row.verdict]] = row.probability
    truth = np.array([places[answers[row.pk]] if row.pk in answers else -1 for row in rows])
    return estimates(names, guesses, truth, total, [row.columns for row in rows])
