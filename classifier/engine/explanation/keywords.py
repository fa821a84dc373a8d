"""Each class's top-k keywords, by their log ratios."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from classifier.engine.arrays import Integers
from classifier.engine.scoring.log_ratios import log_ratios
from classifier.engine.scoring.model import Model
from classifier.engine.text.features import FeatureKind, prepared
from classifier.engine.text.ngrams import BOUNDARY_SIGN
from classifier.engine.text.normalise import normalise
from classifier.engine.text.patterns import BUILT_IN

Ranking = Literal["reliability", "weight"]


@dataclass(frozen=True)
class Keyword:
    text: str
    kind: FeatureKind
    count: int
    count_elsewhere: int
    weight: float
    reliability: float  # its z-score

    @property
    def word(self) -> str:
        return self.text.strip(f"{BOUNDARY_SIGN} ")


def keywords_of(
    model: Model,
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
    model: Model, column: int, k: int, *, kind: FeatureKind | None = None, ranking: Ranking = "reliability"
) -> list[Keyword]:
    ids = model.counts.table[:, [column]].nonzero()[0]
    if kind:
        ids = ids[model.counts.vocabulary.of_kind(kind)[ids]]
    _, _, weights, z_scores = log_ratios(model.counts, model.recipe, column, ids)
    favours = np.flatnonzero(weights > 0)
    strength = (weights if ranking == "weight" else z_scores)[favours]
    if len(favours) > k:
        favours = favours[strength >= np.partition(strength, -k)[-k]]
    keys = (-z_scores[favours], -weights[favours]) if ranking == "weight" else (-z_scores[favours],)
    return describe(model, column, ids[favours[np.lexsort(keys)[:k]]])


def search_features(model: Model, query: str, k: int, *, kind: FeatureKind | None = None) -> Integers:
    """The features that hold the query, commonest first. Failing any, the features that it is made of."""
    vocabulary = model.counts.vocabulary
    ids = vocabulary.containing(normalise(query))
    if not len(ids):
        (batch,) = prepared([query], model.recipe.features)
        ids = np.unique(vocabulary.matrix(batch, model.recipe.features, once=True).indices)
    if kind:
        ids = ids[vocabulary.of_kind(kind)[ids]]
    return ids[np.argsort(-model.counts.feature_totals[ids], kind="stable")[:k]]


def describe(model: Model, column: int, ids: Integers) -> list[Keyword]:
    vocabulary = model.counts.vocabulary
    measures = (measure.tolist() for measure in log_ratios(model.counts, model.recipe, column, ids))
    return [
        Keyword(vocabulary.text(feature), vocabulary.kind(feature), *figures)
        for feature, *figures in zip(ids.tolist(), *measures, strict=True)
    ]


def unmatched_patterns(model: Model) -> list[str]:
    """The recipe's own expressions that never matched in training, or less often than its minimum count."""
    own = [each for each in model.recipe.features.patterns if each not in BUILT_IN]
    return [each for each in own if FeatureKind.PATTERN + each not in model.counts.vocabulary.terms]
