"""Stylometry: Delta between chapters, and where along a work its style changes."""

from collections.abc import Iterable

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike
from scipy import sparse

from classifier.common.checkpoints import checkpoint
from classifier.common.errors import InputError
from classifier.common.messages import StudyMessage
from classifier.engine.arrays import Floats, Integers
from classifier.engine.study.passages import Contents, Passage, Place, in_chunks
from classifier.engine.study.tokens import TokenCounter, Unit

MAX_CHAPTERS, MAX_FEATURES = 1_000, 500
MIN_TOKENS = 100  # A shorter chapter's rates are mostly noise.
MIN_TO_SPLIT = 4
_SHUFFLES = 199


class StyleSplit(Struct):
    after: int  # the number of the chapter before it
    strength: float
    first: int  # the stretch that was split, in chapters from 1
    last: int


class WorkStyle(Struct):
    work: str
    numbers: list[int]  # of its chapters
    curve: list[float]  # the strength of the split after each chapter but the last
    best_split: int
    strength: float
    by_chance: float  # what the strongest split stays under in 95% of random orders
    within: list[StyleSplit]  # the strongest on either side of the best
    is_control: bool = False


class Style(Struct):
    best_split: int | None  # where there is one work
    features: list[str]
    chapters: list[Place]
    left_out: list[Place]  # as too short
    z_scores: list[list[float]]
    coordinates: list[list[float]]  # on the first two principal components
    explained: list[float]
    works: list[WorkStyle]


def z_scores(counts: sparse.csr_array, sizes: Floats, features: int) -> tuple[Floats, Integers]:
    """Of the rates of the commonest tokens, less any that never vary; and those tokens' columns."""
    totals = counts.sum(axis=0)
    columns = np.argsort(-totals, kind="stable")[:features]
    rates = counts[:, columns].toarray() / sizes[:, None]
    spread = rates.std(axis=0, ddof=1)
    varies = spread > 1e-12
    return (rates - rates.mean(axis=0))[:, varies] / spread[varies], columns[varies]


def deltas(scores: Floats, kind: str) -> Floats:
    """Burrows's is the mean absolute difference of z-scores. Cosine is one less the cosine between them."""
    from scipy.spatial.distance import pdist

    if kind == "burrows":
        return pdist(scores, "cityblock") / scores.shape[1]
    return np.nan_to_num(pdist(scores, "cosine"), nan=1)


def delta_table(scores: ArrayLike, kind: str) -> Floats:
    from scipy.spatial.distance import squareform

    return squareform(deltas(np.asarray(scores), kind))


def change_curve(scores: Floats) -> Floats:
    """After k chapters of n: k(n − k)/n times the mean squared difference of the two sides' means."""
    n, k = len(scores), np.arange(1, len(scores))[:, None]
    before = np.cumsum(scores, axis=0)[:-1]
    differences = before / k - (scores.sum(axis=0) - before) / (n - k)
    return (k * (n - k) / n * differences**2).sum(axis=1) / max(scores.shape[1], 1)


def strongest_split(scores: Floats) -> tuple[int, float]:
    """How many chapters come before it, and its strength. One odd chapter at an end is no change of style."""
    least = max(MIN_TO_SPLIT // 2, len(scores) // 10)
    curve = change_curve(scores)[least - 1 : len(scores) - least]
    return least + int(curve.argmax()), round(float(curve.max()), 4)


class StyleCounts:
    def __init__(
        self, passages: Iterable[Passage], contents: Contents, unit: Unit, listed: tuple[str, ...]
    ) -> None:
        self._counter, self._contents = TokenCounter(unit, listed), contents
        for chunk in in_chunks(passages):
            self._counter.add([each.place for each in chunk], [each.text for each in chunk])
        sizes = self._counter.sizes
        self._works = {
            work: [n for n in its if sizes[n] >= MIN_TOKENS] for work, its in contents.works().items()
        }

    def _scores(self, members: list[int], features: int) -> tuple[Floats, Integers]:
        sizes = np.array([self._counter.sizes[each] for each in members], float)
        return z_scores(self._counter.table(members), sizes, features)

    def splits(self, features: int, *, is_control: bool = False) -> list[WorkStyle]:
        """Each work by its own commonest tokens, so that other works do not move its curve."""
        return [
            _work_style(
                work,
                [self._contents.places[n].number for n in its],
                self._scores(its, features)[0],
                is_control,
            )
            for work, its in self._works.items()
            if len(its) >= MIN_TO_SPLIT
        ]

    def style(self, features: int) -> Style:
        from sklearn.decomposition import PCA

        members, places = [n for its in self._works.values() for n in its], self._contents.places
        if len(members) < 3:
            raise InputError(StudyMessage.TOO_FEW_CHAPTERS, size=MIN_TOKENS)
        if len(members) > MAX_CHAPTERS:
            raise InputError(StudyMessage.TOO_MANY_CHAPTERS, limit=f"{MAX_CHAPTERS:,}")
        scores, columns = self._scores(members, features)
        if len(columns) < 2:
            raise InputError(StudyMessage.TOO_FEW_WORDS_DIFFER)
        pca, tokens, works, kept = (
            PCA(2, svd_solver="full"),
            self._counter.tokens,
            self.splits(features),
            set(members),
        )
        return Style(
            best_split=works[0].best_split if works and len(self._works) == 1 else None,
            features=[tokens[each] for each in columns],
            chapters=[places[each] for each in members],
            left_out=[place for n, place in enumerate(places) if place.number and n not in kept],
            z_scores=scores.round(6).tolist(),
            coordinates=pca.fit_transform(scores).round(4).tolist(),
            explained=pca.explained_variance_ratio_.round(4).tolist(),
            works=works,
        )


def _work_style(work: str, numbers: list[int], scores: Floats, is_control: bool) -> WorkStyle:
    checkpoint()
    (best, strength), chance = strongest_split(scores), np.random.default_rng(0)
    shuffled = [strongest_split(chance.permutation(scores))[1] for _ in range(_SHUFFLES)]
    within = []
    for first, last in ((0, best), (best, len(scores))):
        if last - first >= MIN_TO_SPLIT:
            after, inner = strongest_split(scores[first:last])
            within.append(StyleSplit(numbers[first + after - 1], inner, numbers[first], numbers[last - 1]))
    curve, by_chance = change_curve(scores).round(4).tolist(), round(float(np.quantile(shuffled, 0.95)), 4)
    return WorkStyle(work, numbers, curve, numbers[best - 1], strength, by_chance, within, is_control)
