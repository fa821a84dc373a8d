"""Why a text got its scores: every feature's part, and where in the text it lies."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from classifier.engine.arrays import Floats, Integers, Spans
from classifier.engine.scoring.model import Model, Predictions, Verdict
from classifier.engine.scoring.recipe import Prior, Rule
from classifier.engine.text.features import prepared

# Stands in for the infinite contribution of a zero probability wherever contributions are ranked or painted.
MAX_CONTRIBUTION = 1e3


class Phrase(NamedTuple):
    """A span of a text, and how far its feature puts the favoured class ahead. It may be negative."""

    start: int
    end: int
    bits: float


@dataclass(frozen=True)
class Explanation:
    """A feature's *contribution* is its score under the favoured class less its score under the runner-up."""

    verdict: Verdict
    predictions: Predictions
    prior: Floats  # (K,)
    favoured: int
    runner_up: int
    ids: Integers  # the known features, strongest contribution first
    times: Floats  # how often each was scored, times its position weights
    contributions: Floats
    paint: Floats  # for each character, its share of the contributions
    phrases: list[Phrase]  # the strongest features that do not overlap


def explain(
    model: Model, text: str, *, prior: Prior | None = None, rule: Rule | None = None, phrases: int = 8
) -> Explanation:
    """Return the text's verdict with every feature's contribution, and at most this many phrases."""
    predictions = model.predict([text], prior=prior, rule=rule)
    ranking = np.argsort(-predictions.scores[0], kind="stable").tolist()
    favoured = int(predictions.favoured[0]) if predictions.favoured[0] >= 0 else ranking[0]
    runner_up = next(column for column in ranking if column != favoured)

    (batch,) = prepared([text], model.recipe.features)
    items = model.scorer.items(batch)
    starts, ends = items.starts - 1, items.ends - 1  # The batch begins with a line break.
    offsets = batch.offsets(batch.positions[1:], 0)  # in the text, of each character that was read
    ids, first_items, item_features = np.unique(items.ids, return_index=True, return_inverse=True)
    occurrences = np.bincount(item_features, weights=items.values).astype(float)
    times = occurrences
    if model.event_model.scores_once:
        times = np.zeros(len(ids))
        np.maximum.at(times, item_features, items.values)
    contributions = _contributions(model, ids, favoured, runner_up) * times

    # A feature's contribution is shared among all its occurrences, even if it was scored only once.
    item_contributions = (contributions / occurrences)[item_features] * items.values
    paint = np.zeros(len(text))
    paint[offsets] = painted(len(offsets), starts, ends, item_contributions)

    order = np.argsort(-np.abs(contributions), kind="stable")
    shown = first_items[order]
    spans = Spans(offsets[starts[shown]], offsets[ends[shown] - 1] + 1)
    return Explanation(
        verdict=model.verdicts(predictions)[0],
        predictions=predictions,
        prior=model.prior_bits(prior),
        favoured=favoured,
        runner_up=runner_up,
        ids=ids[order],
        times=times[order],
        contributions=contributions[order],
        paint=paint,
        phrases=_phrases(spans, contributions[order], phrases),
    )


def _contributions(model: Model, ids: Integers, favoured: int, runner_up: int) -> Floats:
    contributions = np.zeros(len(ids))
    for part, rows in model.weights.in_parts(ids):
        ahead, behind = rows[:, favoured], rows[:, runner_up]
        # Two zero probabilities tie, where subtracting them would give NaN.
        np.subtract(ahead, behind, out=contributions[part], where=ahead != behind)
    return np.clip(contributions, -MAX_CONTRIBUTION, MAX_CONTRIBUTION)


def painted(length: int, starts: Integers, ends: Integers, contributions: Floats) -> Floats:
    """Return, for each of `length` characters, its even share of the spans' contributions."""
    shares = contributions / (ends - starts)
    steps = np.bincount(starts, shares, length + 1) - np.bincount(ends, shares, length + 1)
    return np.cumsum(steps[:-1], dtype=np.float64)


def _phrases(spans: Spans, contributions: Floats, limit: int) -> list[Phrase]:
    """Return the first spans, up to the limit, that overlap none chosen before them."""
    chosen: list[Phrase] = []
    for start, end, contribution in zip(spans.starts, spans.ends, contributions, strict=True):
        if len(chosen) == limit:
            break
        if all(end <= phrase.start or phrase.end <= start for phrase in chosen):
            chosen.append(Phrase(int(start), int(end), float(contribution)))
    return chosen
