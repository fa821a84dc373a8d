"""Chooses the rows that one round of learning reads, and how much of each."""

from bisect import bisect_right
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from django.db.models import Min, QuerySet
from django.db.models.functions import Length, Substr

from classifier.common.errors import InputError
from classifier.common.messages import LabellingMessage
from classifier.engine.arrays import Integers
from classifier.engine.labelling.drawing import lots
from classifier.engine.labelling.random_sample import RandomSample, first_unshown, random_sample
from classifier.engine.labelling.texts import Text
from classifier.engine.text.positions import titled
from classifier.engine.training.semi_supervised import MAX_UNLABELLED_CHARACTERS, MAX_UNLABELLED_ROWS
from classifier.models import Card, Labelling, Row, Split
from classifier.services.corpora import label_sets, rows
from classifier.services.db.snapshots import Snapshot
from classifier.services.labelling import drawing
from classifier.services.labelling.drawing import MAX_LABELS

# A round is due every few answers, so it reads about this much, however long the rows are.
ROUND_CHARACTERS = 1_000_000
_MIN_READ = 100  # characters of each row
_MIN_UNLABELLED_ROWS = 500  # to choose the least sure ones from


class RoundTexts(NamedTuple):
    rows: list[Row]  # without their texts
    texts: list[Text]  # one for each of those rows
    order: list[int]  # the ids of all the corpus's rows, in their random order
    unlabelled: Integers
    sample: RandomSample
    cut_at: int | None  # how many characters of each row were read, if any row has more


def round_texts(moment: Snapshot, labelling: Labelling, *, last_described: int, whole: bool) -> RoundTexts:
    """Read every labelled row, and a random part of the others. With `whole`, no text is cut."""
    corpus_rows = moment.of(labelling.corpus.rows)
    cards = moment.of(drawing.queue_cards(labelling))
    every = np.fromiter(corpus_rows.values_list("pk", flat=True), np.int64)
    unlabelled = drawing.unlabelled_ids(corpus_rows)
    labelled = set(np.setdiff1d(every, unlabelled, assume_unique=True).tolist())
    if len(labelled) > MAX_LABELS:
        raise InputError(LabellingMessage.TOO_MANY_LABELS, limit=f"{MAX_LABELS:,}")
    order = every[np.argsort(lots(every, labelling.seed))].tolist()
    shown = labelled | set(cards.filter(was_shown=True).values_list("row_id", flat=True))
    sample = random_sample(order, labelled, shown, last_described)

    all_rows = moment.of(Row.objects.all())
    start_rows, cut_at = _within_budget(all_rows, order[:MAX_UNLABELLED_ROWS], labelled, whole)
    # The shares rest on a start of the described rows' order, which must reach the whole sample.
    described = set(sample.population)
    drawn = described.intersection(order[:start_rows])
    drawn.update(sample.population[: first_unshown(sample.population, shown)])
    # The next random rows are kept from the model's choice, so that they come without a suggestion.
    next_random = [row for row in order[first_unshown(order, shown) :][:MAX_LABELS] if row not in shown]
    closed = shown.union(next_random[: min(2 * drawing.READY, len(unlabelled) // 3)])

    found = _read(all_rows, labelled.union(drawn, order[:start_rows]), cut_at)
    # The learning curve takes the labels in the order in which they were given.
    answered = cards.filter(answer_count__gt=0).exclude(way=Card.Way.SECOND_OPINION).order_by()
    first_answers = dict(answered.values_list("row_id").annotate(Min("answers__pk")))
    names = label_sets.names_by_id(moment.of(labelling.corpus.labels.all()))
    places = {row: place for place, row in enumerate(order)}
    found.sort(key=lambda row: (first_answers.get(row.pk, 0), places[row.pk]))
    texts = [
        Text(
            titled(row.title, row.opening),  # type: ignore[attr-defined]
            names[row.label_id] if row.label_id and row.pk in labelled else None,
            is_test=row.split == Split.TEST,
            is_drawn=row.pk in drawn,
            is_random=row.pk in sample.rows,
            is_open=row.pk not in closed,
            columns=row.columns | ({"source": row.source} if row.source else {}),
        )
        for row in found
    ]
    return RoundTexts(found, texts, order, unlabelled, sample, cut_at)


def _within_budget(
    all_rows: QuerySet[Row], order: Sequence[int], labelled: set[int], whole: bool
) -> tuple[int, int | None]:
    """Return how many rows from the start of the order to read, and where to cut long texts."""
    lengths: dict[int, int] = {}
    for part in rows.with_ids(all_rows, sorted(labelled.union(order))):
        lengths.update(part.values_list("pk", Length("text")))
    added = np.array([0 if row in labelled else lengths[row] for row in order], np.int64)
    if whole:
        return int(np.searchsorted(added.cumsum(), MAX_UNLABELLED_CHARACTERS, "right")), None

    of_labelled = np.array([lengths[row] for row in labelled], np.int64)
    needed = np.concatenate([of_labelled, added[:_MIN_UNLABELLED_ROWS]])
    longest = max(lengths.values(), default=0)
    fitting = bisect_right(
        range(1, longest + 1), ROUND_CHARACTERS, key=lambda cut: needed.clip(max=cut).sum()
    )
    cut_at = max(fitting, _MIN_READ)
    room = ROUND_CHARACTERS - of_labelled.clip(max=cut_at).sum()
    start_rows = int(np.searchsorted(added.clip(max=cut_at).cumsum(), room, "right"))
    return max(start_rows, _MIN_UNLABELLED_ROWS), cut_at if cut_at < longest else None


def _read(all_rows: QuerySet[Row], ids: Collection[int], cut_at: int | None) -> list[Row]:
    openings = all_rows.defer("text").annotate(opening=Substr("text", 1, cut_at))
    return [row for part in rows.with_ids(openings, sorted(ids)) for row in part]
