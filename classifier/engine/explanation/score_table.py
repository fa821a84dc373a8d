"""An explanation as a table whose printed numbers add up to its printed totals, digit for digit."""

from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from classifier.engine.arrays import Floats, Integers
from classifier.engine.explanation.contributions import Explanation
from classifier.engine.scoring.model import Model

DECIMALS = 3

Scores = list[Decimal]


@dataclass(frozen=True)
class ScoreTable:
    """prior + bias + Σ features + others = total, for each class in `columns`."""

    columns: list[int]
    prior: Scores
    bias: Scores
    features: list[Scores]  # for the explanation's first features
    others: Scores  # the features that are not listed, together
    evidence: Scores  # Σ features + others
    total: Scores


def score_table(model: Model, explanation: Explanation, columns: list[int], *, listed: int) -> ScoreTable:
    """Return the table for these classes, with a row for each of the first `listed` features."""
    ids, times = explanation.ids, explanation.times
    scores = np.empty((len(ids), len(columns)))
    for part, rows in model.weights.in_parts(ids):
        scores[part] = rows[:, columns] * times[part, None]
    parts = np.vstack(
        [
            explanation.prior[columns],
            _bias(model, ids)[columns],
            scores[:listed],
            scores[listed:].sum(axis=0),
        ]
    )
    rounded_columns = [_round_keeping_sum(column) for column in parts.T]
    prior, bias, *features, others = [list(row) for row in zip(*rounded_columns, strict=True)]
    evidence = [sum(column, Decimal(0)) for column in zip(*features, others, strict=True)]
    total = [sum(column, Decimal(0)) for column in zip(prior, bias, evidence, strict=True)]
    return ScoreTable(columns, prior, bias, features, others, evidence, total)


def _bias(model: Model, ids: Integers) -> Floats:
    """Return the bias for a text with these features: −∞ for a class that requires one that it lacks."""
    required = model.weights.required
    if required is None:
        return model.weights.bias
    return np.where(required[ids].sum(axis=0) < required.sum(axis=0), -np.inf, model.weights.bias)


def _round_keeping_sum(values: Floats) -> Scores:
    """Round by largest remainders, so that the sum is the rounded true sum and no part is a digit off."""
    finite = np.isfinite(values)
    scaled = np.where(finite, values, 0) * 10**DECIMALS
    units: Integers = np.floor(scaled).astype(np.int64)
    remainders = scaled - units
    units[np.argsort(-remainders, kind="stable")[: round(remainders.sum())]] += 1
    return [
        Decimal(unit).scaleb(-DECIMALS) if is_finite else Decimal("-Infinity")
        for unit, is_finite in zip(units.tolist(), finite, strict=True)
    ]
