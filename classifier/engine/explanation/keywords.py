"""What speaks for a class. A weight is log₂ of a feature's probability there over that in the rest."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np

from classifier.engine.arrays import Floats, Integers
from classifier.engine.text.features import FeatureKind, prepared
from classifier.engine.text.ngrams import BOUNDARY_SIGN
from classifier.engine.text.normalise import normalise

if TYPE_CHECKING:
    from classifier.engine.scoring.model import Model

Ranking = Literal["reliability", "weight"]

# With less smoothing than this, a count of zero has no usable standard error.
_RANKING_SMOOTHING = 0.5


@dataclass(frozen=True)
class Keyword:
    text: str
    kind: FeatureKind
    count: int
    count_elsewhere: int
    weight: float
    reliability: float  # the weight over its standard error

    @property
    def word(self) -> str:
        return self.text.strip(f"{BOUNDARY_SIGN} ")


def keywords_of(
    model: "Model",
    columns: Iterable[int],
    k: int,
    *,
    query: str = "",
    kind: FeatureKind | None = None,
    ranking: Ranking = "reliability",
) -> Iterator[list[Keyword]]:
    """For each class, its strongest features, or how it weighs those that hold the query."""
    if not query:
        return (top_keywords(model, column, k, kind=kind, ranking=ranking) for column in columns)
    found = search_features(model, query, k, kind=kind)
    return (describe(model, column, found) for column in columns)


def top_keywords(
    model: "Model", column: int, k: int, *, kind: FeatureKind | None = None, ranking: Ranking = "reliability"
) -> list[Keyword]:
    ids = model.counts.table[:, [column]].nonzero()[0]
    if kind:
        ids = ids[model.counts.vocabulary.of_kind(kind)[ids]]
    _, _, weights, reliability = _measure(model, column, ids)
    favours = np.flatnonzero(weights > 0)
    strength = (weights if ranking == "weight" else reliability)[favours]
    if len(favours) > k:
        favours = favours[strength >= np.partition(strength, -k)[-k]]
    keys = (-reliability[favours], -weights[favours]) if ranking == "weight" else (-reliability[favours],)
    return describe(model, column, ids[favours[np.lexsort(keys)[:k]]])


def search_features(model: "Model", query: str, k: int, *, kind: FeatureKind | None = None) -> Integers:
    """The features that hold the query, commonest first. Failing any, the features that it is made of."""
    vocabulary = model.counts.vocabulary
    ids = vocabulary.containing(normalise(query))
    if not len(ids):
        (batch,) = prepared([query], model.recipe.features)
        ids = np.unique(vocabulary.matrix(batch, model.recipe.features, once=True).indices)
    if kind:
        ids = ids[vocabulary.of_kind(kind)[ids]]
    return ids[np.argsort(-model.counts.feature_totals[ids], kind="stable")[:k]]


def describe(model: "Model", column: int, ids: Integers) -> list[Keyword]:
    vocabulary = model.counts.vocabulary
    measures = (measure.tolist() for measure in _measure(model, column, ids))
    return [
        Keyword(vocabulary.text(feature), vocabulary.kind(feature), *figures)
        for feature, *figures in zip(ids.tolist(), *measures, strict=True)
    ]


def class_weights(model: "Model", column: int, ids: Integers) -> Floats:
    return _measure(model, column, ids)[2]


def _measure(model: "Model", column: int, ids: Integers) -> tuple[Integers, Integers, Floats, Floats]:
    counts = model.counts
    here = counts.table[ids][:, [column]].toarray().ravel()
    elsewhere = counts.feature_totals[ids] - here
    estimator = model.event_model.estimator(counts)
    inside, outside = estimator.of(column), estimator.of_the_rest().of(column)

    def weights(smoothing: float) -> Floats:
        return inside.bits(here, smoothing) - outside.bits(elsewhere, smoothing)

    floor = max(model.recipe.smoothing, _RANKING_SMOOTHING)
    error = np.sqrt(1 / (here + floor) + 1 / (elsewhere + floor)) / np.log(2)
    return here, elsewhere, weights(model.recipe.smoothing), weights(floor) / error
