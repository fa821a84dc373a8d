"""Each class's top-k keywords, by their log ratios."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np
from msgspec import structs

from classifier.engine.arrays import Integers
from classifier.engine.multi_label.model import MultiLabelModel
from classifier.engine.scoring.counts import Counts
from classifier.engine.scoring.hyperparameters import Hyperparameters
from classifier.engine.scoring.log_ratios import LogRatios, log_ratios, share_ratios
from classifier.engine.scoring.model import Model
from classifier.engine.scoring.vocabulary import Vocabulary
from classifier.engine.text.feature_config import FeatureConfig
from classifier.engine.text.features import FeatureKind, prepared
from classifier.engine.text.ngrams import BOUNDARY_SIGN
from classifier.engine.text.normalise import normalise
from classifier.engine.text.patterns import BUILT_IN

Ranking = Literal["reliability", "weight"]
_RatiosOf = Callable[[Counts, Hyperparameters, int, Integers], LogRatios]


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

    @property
    def is_seed_feature(self) -> bool:
        """Say whether it stands for all the seed words of the label that is its `text`."""
        return self.kind == FeatureKind.SEED_WORD


class LabelKeywords(NamedTuple):
    in_favour: list[Keyword]
    against: list[Keyword]


def label_keywords(
    model: MultiLabelModel,
    label: str,
    k: int,
    *,
    query: str = "",
    kind: FeatureKind | None = None,
    ranking: Ranking = "reliability",
) -> LabelKeywords:
    """Return the features that speak most for a label, and those that speak most against it."""
    binary = keyword_model(model, label)
    return LabelKeywords(
        *keywords_of(binary, [0, 1], k, query=query, kind=kind, ranking=ranking, ratios_of=share_ratios)
    )


def keyword_model(model: MultiLabelModel, label: str) -> Model:
    """Return the model whose first class has the keywords for a label, and whose second has those against.

    It compares the shares of rows that have a feature. A rare label has so few tokens that smoothing over
    the whole vocabulary would swamp them, and every common word would seem to speak against it.
    """
    binary = model.binary(label)
    return replace(binary, recipe=structs.replace(binary.recipe, event_model="presence"))


def keywords_of(
    model: Model,
    columns: Iterable[int],
    k: int,
    *,
    query: str = "",
    kind: FeatureKind | None = None,
    ranking: Ranking = "reliability",
    ratios_of: _RatiosOf = log_ratios,
) -> Iterator[list[Keyword]]:
    """Yield for each class its strongest features, or how it weighs those that hold the query."""
    if not query:
        return (
            top_keywords(model, column, k, kind=kind, ranking=ranking, ratios_of=ratios_of)
            for column in columns
        )
    matches = search_features(model, query, k, kind=kind)
    return (describe(model, column, matches, ratios_of) for column in columns)


def top_keywords(
    model: Model,
    column: int,
    k: int,
    *,
    kind: FeatureKind | None = None,
    ranking: Ranking = "reliability",
    ratios_of: _RatiosOf = log_ratios,
) -> list[Keyword]:
    """Return the k features that most favour the class in `column`, strongest first."""
    ids = model.counts.table[:, [column]].nonzero()[0]
    if kind:
        ids = ids[model.counts.vocabulary.of_kind(kind)[ids]]
    ratios = ratios_of(model.counts, model.recipe, column, ids)
    strengths = ratios.weights if ranking == "weight" else ratios.z_scores
    places = np.flatnonzero(ratios.weights > 0)
    if len(places) > k:  # Only those as strong as the kth need sorting.
        places = places[strengths[places] >= np.partition(strengths[places], -k)[-k]]
    order = np.lexsort((-ratios.z_scores[places], -strengths[places]))  # The z-score breaks a tie.
    return describe(model, column, ids[places[order[:k]]], ratios_of)


def search_features(model: Model, query: str, k: int, *, kind: FeatureKind | None = None) -> Integers:
    """Return the features that hold the query, commonest first, or else those that it is made of."""
    vocabulary = model.counts.vocabulary
    ids = vocabulary.containing(normalise(query))
    if not len(ids):
        (batch,) = prepared([query], model.recipe.features)
        ids = np.unique(vocabulary.matrix(batch, model.recipe.features, once=True).indices)
    if kind:
        ids = ids[vocabulary.of_kind(kind)[ids]]
    return ids[np.argsort(-model.counts.feature_totals[ids], kind="stable")[:k]]


def describe(model: Model, column: int, ids: Integers, ratios_of: _RatiosOf = log_ratios) -> list[Keyword]:
    """Return these features as keywords of the class in `column`."""
    vocabulary = model.counts.vocabulary
    ratios = ratios_of(model.counts, model.recipe, column, ids)
    return [
        Keyword(
            text=vocabulary.text(feature),
            kind=vocabulary.kind(feature),
            count=int(ratios.counts[place]),
            count_elsewhere=int(ratios.counts_elsewhere[place]),
            weight=float(ratios.weights[place]),
            reliability=float(ratios.z_scores[place]),
        )
        for place, feature in enumerate(ids.tolist())
    ]


def unmatched_patterns(features: FeatureConfig, vocabulary: Vocabulary) -> list[str]:
    """Return the user's own patterns that matched too rarely in training to become features."""
    typed = [pattern for pattern in features.patterns if pattern not in BUILT_IN]
    return [pattern for pattern in typed if FeatureKind.PATTERN + pattern not in vocabulary.terms]
