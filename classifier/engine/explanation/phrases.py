"""The few strongest phrases of many texts at once, for lists and files."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from classifier.engine.arrays import Floats, Integers, gather, run_starts
from classifier.engine.explanation.contributions import MAX_CONTRIBUTION, Phrase
from classifier.engine.scoring.model import Model, Predictions
from classifier.engine.text.batch import Batch
from classifier.engine.text.features import prepared
from classifier.engine.text.normalise import as_text

_SUPPORTING_PHRASES = 3


class _Picks(NamedTuple):
    """Phrases as arrays, with their spans as positions in a batch."""

    owners: Integers  # for each phrase, its text
    starts: Integers
    ends: Integers
    contributions: Floats


def runners_up(scores: Floats, favoured: Integers) -> Integers:
    """Return each text's best class other than its favoured one."""
    others = np.nan_to_num(scores)
    others[np.arange(len(scores)), favoured] = -np.inf
    return others.argmax(axis=1)


def top_phrases(
    model: Model, texts: Sequence[str], ahead: Integers, behind: Integers, limit: int
) -> list[list[Phrase]]:
    """Return for each text the features that most separate its two classes. None overlaps or repeats."""
    phrases: list[list[Phrase]] = [[] for _ in texts]
    first = 0
    for batch in prepared(texts, model.recipe.features):
        for picks in _rounds(model, batch, ahead[first:], behind[first:], limit):
            owners = (first + picks.owners).tolist()
            starts = batch.offsets(picks.starts, picks.owners).tolist()
            ends = (batch.offsets(picks.ends - 1, picks.owners) + 1).tolist()
            contributions = picks.contributions.round(2).tolist()
            for owner, start, end, bits in zip(owners, starts, ends, contributions, strict=True):
                phrases[owner].append(Phrase(start, end, bits))
        first += batch.size
    return phrases


def supporting_phrases(model: Model, batches: Iterable[Batch], predictions: Predictions) -> list[str]:
    """Return for each text the strongest phrase for its verdict, and up to two at least half as strong."""
    ahead = np.maximum(predictions.favoured, 0)
    return phrases_for(model, batches, ahead, runners_up(predictions.scores, ahead))


def phrases_for(model: Model, batches: Iterable[Batch], ahead: Integers, behind: Integers) -> list[str]:
    """Return what `supporting_phrases` does, for any two classes of each text."""
    phrases: list[str] = []
    for batch in batches:
        first = len(phrases)
        rounds = _rounds(model, batch, ahead[first:], behind[first:], _SUPPORTING_PHRASES, supporting=True)
        picks = _Picks(*(np.concatenate(field) for field in zip(*rounds, strict=True)))
        order = np.argsort(picks.owners, kind="stable")
        phrases += _joined(batch, picks.owners[order], picks.starts[order], picks.ends[order])
    return phrases


def _joined(batch: Batch, owners: Integers, starts: Integers, ends: Integers) -> list[str]:
    """Return each text's phrases as one string.

    A file has millions, so all are copied out at once: a tab ends a phrase, and a line break a text's last.
    """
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
) -> Iterator[_Picks]:
    """Choose phrases greedily: each round yields every text's strongest remaining feature.

    With `supporting`, only features for the class ahead are chosen, down to half the text's strongest.
    """
    scorer = model.scorer
    ids, starts, ends, values = scorer.supporting_items(batch, ahead) if supporting else scorer.items(batch)
    owners = np.repeat(np.arange(batch.size), np.diff(batch.bounds)).take(starts)
    contributions = _contributions(model, ids, owners, ahead, behind)
    contributions *= values
    if supporting:
        strongest = np.full(batch.size, np.finfo(float).tiny)
        np.maximum.at(strongest, owners, contributions)
        remaining = np.flatnonzero(contributions >= (strongest / 2).take(owners))
    else:
        remaining = np.flatnonzero(contributions)
    remaining = remaining[np.argsort(owners[remaining], kind="stable")]
    for _ in range(limit):
        # Each text's items form one run. Its best is the first that is as strong as the run's maximum.
        heads = run_starts(owners[remaining])
        sizes = np.diff(heads, append=len(remaining))
        strengths = np.abs(contributions[remaining])
        tops = np.flatnonzero(strengths == np.repeat(np.fmax.reduceat(strengths, heads), sizes))
        best = remaining[tops[np.searchsorted(tops, heads)]]
        yield _Picks(owners[best], starts[best], ends[best], contributions[best])
        # Whatever overlaps its text's pick, or is the same feature, is out of the later rounds.
        taken = np.repeat(best, sizes)
        is_apart = (ends[remaining] <= starts[taken]) | (starts[remaining] >= ends[taken])
        remaining = remaining[is_apart & (ids[remaining] != ids[taken])]


def _contributions(
    model: Model, ids: Integers, owners: Integers, ahead: Integers, behind: Integers
) -> Floats:
    """Return each item's weight in the class that is ahead in its text, less that in the class behind."""
    table = model.scorer.plain_table
    if table is not None and table.shape[1] == 1:
        # Two classes have +w/2 and −w/2, so the difference is w if class 0 is ahead, and otherwise −w.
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
