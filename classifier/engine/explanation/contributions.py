"""Why a text got its scores: every feature's part, and where in the text it lies."""

from dataclasses import dataclass

import numpy as np

from classifier.engine.arrays import Floats, Integers
from classifier.engine.scoring.model import Judgement, Model, Verdict
from classifier.engine.scoring.recipe import Prior, Rule
from classifier.engine.text.features import prepared

# Stands in for the infinite pull of a zero probability wherever pulls are ranked or painted.
STRONGEST_PULL = 1e3


@dataclass(frozen=True)
class Phrase:
    start: int
    end: int
    pull: float


@dataclass(frozen=True)
class Explanation:
    """A feature's *pull* is its score under the favoured class less its score under the rival."""

    verdict: Verdict
    judgement: Judgement
    prior: Floats  # (K,)
    favoured: int
    rival: int
    ids: Integers  # the known features, strongest pull first
    times: Floats  # how often each was scored, times its position weights
    pulls: Floats
    paint: Floats  # for each character, its share of the pulls
    phrases: list[Phrase]  # the strongest features that do not overlap


def explain(
    model: Model, text: str, *, prior: Prior | None = None, rule: Rule | None = None, phrases: int = 8
) -> Explanation:
    judgement = model.assess([text], prior=prior, rule=rule)
    ranking = np.argsort(-judgement.scores[0], kind="stable").tolist()
    favoured = int(judgement.favoured[0]) if judgement.favoured[0] >= 0 else ranking[0]
    rival = next(column for column in ranking if column != favoured)

    (batch,) = prepared([text], model.recipe.features)
    found, starts, ends, values = model.scorer.items(batch)
    starts, ends = starts - 1, ends - 1  # The batch begins with a line break.
    ids, first, places = np.unique(found, return_index=True, return_inverse=True)
    times = everywhere = np.bincount(places, values).astype(float)
    if model.event_model.scores_once:
        times = np.zeros(len(ids))
        np.maximum.at(times, places, values)
    pulls = _pulls(model, ids, favoured, rival) * times
    order = np.argsort(-np.abs(pulls), kind="stable")
    return Explanation(
        verdict=model.verdicts(judgement)[0],
        judgement=judgement,
        prior=model.prior_bits(prior),
        favoured=favoured,
        rival=rival,
        ids=ids[order],
        times=times[order],
        pulls=pulls[order],
        paint=_paint(len(text), starts, ends, (pulls / everywhere)[places] * values),
        phrases=_phrases(starts[first[order]], ends[first[order]], pulls[order], phrases),
    )


def _pulls(model: Model, ids: Integers, favoured: int, rival: int) -> Floats:
    pulls = np.zeros(len(ids))
    for part, rows in model.weights.in_parts(ids):
        ahead, behind = rows[:, favoured], rows[:, rival]
        np.subtract(ahead, behind, out=pulls[part], where=ahead != behind)  # Two zero probabilities tie.
    return np.clip(pulls, -STRONGEST_PULL, STRONGEST_PULL)


def _paint(length: int, starts: Integers, ends: Integers, pulls: Floats) -> Floats:
    shares = pulls / (ends - starts)
    steps = np.bincount(starts, shares, length + 1) - np.bincount(ends, shares, length + 1)
    return np.cumsum(steps[:-1], dtype=np.float64)


def _phrases(starts: Integers, ends: Integers, pulls: Floats, limit: int) -> list[Phrase]:
    chosen: list[Phrase] = []
    for start, end, pull in zip(starts, ends, pulls, strict=True):
        if len(chosen) == limit:
            break
        if all(end <= phrase.start or phrase.end <= start for phrase in chosen):
            chosen.append(Phrase(int(start), int(end), float(pull)))
    return chosen
