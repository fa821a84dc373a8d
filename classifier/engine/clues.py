"""The few strongest phrases of many texts at once, for lists and files."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from classifier.engine.arrays import Floats, Integers, run_starts
from classifier.engine.batch import Batch
from classifier.engine.explanation import STRONGEST_PULL
from classifier.engine.features import prepared
from classifier.engine.model import Model


class Clue(NamedTuple):
    start: int
    end: int
    bits: float  # for the class that is ahead, or negative for the one behind


def runners_up(scores: Floats, favoured: Integers) -> Integers:
    others = np.nan_to_num(scores)
    others[np.arange(len(scores)), favoured] = -np.inf
    return others.argmax(axis=1)


def clues(
    model: Model, texts: Sequence[str], ahead: Integers, behind: Integers, limit: int
) -> list[list[Clue]]:
    """For each text, the features that most separate its two classes. They neither overlap nor repeat."""
    found: list[list[Clue]] = [[] for _ in texts]
    first = 0
    for batch in prepared(texts, model.recipe.features):
        for owner, *clue in _strongest(model, batch, ahead[first:], behind[first:], limit):
            found[first + owner].append(Clue(*clue))
        first += batch.size
    return found


def _strongest(model: Model, batch: Batch, ahead: Integers, behind: Integers, limit: int) -> Iterator[tuple]:
    ids, starts, ends, values = model.scorer.items(batch)
    owners = np.searchsorted(batch.bounds, starts, "right") - 1
    pulls = _pulls(model, ids, ahead[owners], behind[owners]) * values
    left = np.lexsort((-np.abs(pulls), owners))
    left = left[pulls[left] != 0]
    for _ in range(limit):
        heads = run_starts(owners[left])
        best = left[heads]
        offsets = batch.bounds[owners[best]] + 1
        columns = owners[best], starts[best] - offsets, ends[best] - offsets, pulls[best].round(2)
        yield from zip(*(column.tolist() for column in columns), strict=True)
        taken = np.repeat(best, np.diff(heads, append=len(left)))
        is_apart = (ends[left] <= starts[taken]) | (starts[left] >= ends[taken])
        left = left[is_apart & (ids[left] != ids[taken])]


def _pulls(model: Model, ids: Integers, ahead: Integers, behind: Integers) -> Floats:
    distinct, places = np.unique(ids, return_inverse=True)
    pulls = np.zeros(len(ids))
    for part, rows in model.weights.in_parts(distinct):
        inside = np.flatnonzero((places >= part.start) & (places < part.stop))
        rows = np.maximum(rows, -STRONGEST_PULL)  # Two zero probabilities tie.
        row = places[inside] - part.start
        pulls[inside] = rows[row, ahead[inside]] - rows[row, behind[inside]]
    return pulls
