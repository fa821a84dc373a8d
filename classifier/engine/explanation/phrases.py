"""The few strongest phrases of many texts at once, for lists and files."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from classifier.engine.arrays import Floats, Integers, gather, run_starts
from classifier.engine.explanation.contributions import MAX_CONTRIBUTION, Phrase
from classifier.engine.scoring.model import Model, Predictions
from classifier.engine.text.batch import Batch
from classifier.engine.text.features import prepared
from classifier.engine.text.normalise import as_text


def runners_up(scores: Floats, favoured: Integers) -> Integers:
    others = np.nan_to_num(scores)
    others[np.arange(len(scores)), favoured] = -np.inf
    return others.argmax(axis=1)


def top_phrases(
    model: Model, texts: Sequence[str], ahead: Integers, behind: Integers, limit: int
) -> list[list[Phrase]]:
    """For each text, the features that most separate its two classes. They neither overlap nor repeat."""
    found: list[list[Phrase]] = [[] for _ in texts]
    first = 0
    for batch in prepared(texts, model.recipe.features):
        for owners, starts, ends, contributions in _rounds(
            model, batch, ahead[first:], behind[first:], limit
        ):
            spans = batch.offsets(starts, owners), batch.offsets(ends - 1, owners) + 1
            columns = first + owners, *spans, contributions.round(2)
            for owner, *phrase in zip(*(column.tolist() for column in columns), strict=True):
                found[owner].append(Phrase(*phrase))
        first += batch.size
    return found


def supporting_phrases(model: Model, batches: Iterable[Batch], predictions: Predictions) -> list[str]:
    """The strongest phrase for each text's verdict, and up to two more that are at least half as strong."""
    found: list[str] = []
    ahead = np.maximum(predictions.favoured, 0)
    behind = runners_up(predictions.scores, ahead)
    for batch in batches:
        rounds = _rounds(model, batch, ahead[len(found) :], behind[len(found) :], 3, supporting=True)
        owners, starts, ends, _ = map(np.concatenate, zip(*rounds, strict=True))
        order = np.argsort(owners, kind="stable")
        found += _joined(batch, owners[order], starts[order], ends[order])
    return found


def _joined(batch: Batch, owners: Integers, starts: Integers, ends: Integers) -> list[str]:
    """Each text's phrases as one string. They are copied out all at once, since a file has millions."""
    sizes = ends - starts + 1  # with a mark after each
    stops = np.cumsum(sizes)
    points = batch.points.take(np.repeat(ends + 1 - stops, sizes) + np.arange(sizes.sum()))
    points[points < ord(" ")] = ord(" ")
    is_last = np.diff(owners, append=-1) != 0
    points[stops - 1] = np.where(is_last, ord("\n"), ord("\t"))
    joined = np.full(batch.size, "", object)
    joined[owners[is_last]] = as_text(points).replace("\t", " / ").split("\n")[:-1]
    return joined.tolist()


def _rounds(
    model: Model, batch: Batch, ahead: Integers, behind: Integers, limit: int, *, supporting: bool = False
) -> Iterator[tuple[Integers, Integers, Integers, Floats]]:
    """Greedy selection. Each round gives every text's strongest remaining feature, as in `Phrase`."""
    scorer = model.scorer
    ids, starts, ends, values = scorer.supporting_items(batch, ahead) if supporting else scorer.items(batch)
    owners = np.repeat(np.arange(batch.size), np.diff(batch.bounds)).take(starts)
    contributions = _contributions(model, ids, owners, ahead, behind)
    contributions *= values
    if supporting:
        strongest = np.full(batch.size, np.finfo(float).tiny)
        np.maximum.at(strongest, owners, contributions)
    left = np.flatnonzero(contributions >= (strongest / 2).take(owners) if supporting else contributions)
    left = left[np.argsort(owners[left], kind="stable")]
    for _ in range(limit):
        heads, strengths = run_starts(owners[left]), np.abs(contributions[left])
        sizes = np.diff(heads, append=len(left))
        tops = np.flatnonzero(strengths == np.repeat(np.fmax.reduceat(strengths, heads), sizes))
        best = left[tops[np.searchsorted(tops, heads)]]
        yield owners[best], starts[best], ends[best], contributions[best]
        taken = np.repeat(best, sizes)
        is_apart = (ends[left] <= starts[taken]) | (starts[left] >= ends[taken])
        left = left[is_apart & (ids[left] != ids[taken])]


def _contributions(
    model: Model, ids: Integers, owners: Integers, ahead: Integers, behind: Integers
) -> Floats:
    table = model.scorer.plain_table
    if table is not None and table.shape[1] == 1:  # two classes, as +w/2 and −w/2
        return gather(table.ravel(), ids) * (behind - ahead).astype(float).take(owners)
    ahead, behind = ahead.take(owners), behind.take(owners)
    if table is not None:
        places = ids * table.shape[1]
        return table.ravel().take(places + ahead) - table.ravel().take(places + behind)
    distinct, places = np.unique(ids, return_inverse=True)
    contributions = np.zeros(len(ids))
    for part, rows in model.weights.in_parts(distinct):
        inside = np.flatnonzero((places >= part.start) & (places < part.stop))
        rows = np.maximum(rows, -MAX_CONTRIBUTION)  # Two zero probabilities tie.
        row = places[inside] - part.start
        contributions[inside] = rows[row, ahead[inside]] - rows[row, behind[inside]]
    return contributions
