"""Why a text got its scores: every feature's part, and where in the text it lies."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from classifier.engine.arrays import Floats, Integers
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
    predictions = model.predict([text], prior=prior, rule=rule)
    ranking = np.argsort(-predictions.scores[0], kind="stable").tolist()
    favoured = int(predictions.favoured[0]) if predictions.favoured[0] >= 0 else ranking[0]
    runner_up = next(column for column in ranking if column != favoured)

    (batch,) = prepared([text], model.recipe.features)
    found, starts, ends, values = model.scorer.items(batch)
    starts, ends = starts - 1, ends - 1  # The batch begins with a line break.
    offsets = batch.offsets(batch.positions[1:], 0)
    ids, first, places = np.unique(found, return_index=True, return_inverse=True)
    times = everywhere = np.bincount(places, values).astype(float)
    if model.event_model.scores_once:
        times = np.zeros(len(ids))
        np.maximum.at(times, places, values)
    contributions = _contributions(model, ids, favoured, runner_up) * times
    order = np.argsort(-np.abs(contributions), kind="stable")
    paint = np.zeros(len(text))
    paint[offsets] = painted(len(offsets), starts, ends, (contributions / everywhere)[places] * values)
    spans = offsets[starts[first[order]]], offsets[ends[first[order]] - 1] + 1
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
        phrases=_phrases(*spans, contributions[order], phrases),
    )


def _contributions(model: Model, ids: Integers, favoured: int, runner_up: int) -> Floats:
    contributions = np.zeros(len(ids))
    for part, rows in model.weights.in_parts(ids):
        ahead, behind = rows[:, favoured], rows[:, runner_up]
        np.subtract(
            ahead, behind, out=contributions[part], where=ahead != behind
        )  # Two zero probabilities tie.
    return np.clip(contributions, -MAX_CONTRIBUTION, MAX_CONTRIBUTION)


def painted(length: int, starts: Integers, ends: Integers, contributions: Floats) -> Floats:
    shares = contributions / (ends - starts)
    steps = np.bincount(starts, shares, length + 1) - np.bincount(ends, shares, length + 1)
    return np.cumsum(steps[:-1], dtype=np.float64)


def _phrases(starts: Integers, ends: Integers, contributions: Floats, limit: int) -> list[Phrase]:
    chosen: list[Phrase] = []
    for start, end, contribution in zip(starts, ends, contributions, strict=True):
        if len(chosen) == limit:
            break
        if all(end <= phrase.start or phrase.end <= start for phrase in chosen):
            chosen.append(Phrase(int(start), int(end), float(contribution)))
    return chosen
