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
from classifier.engine.study.passages import ChapterPlace, Contents, Passage, in_chunks, ordered_works
from classifier.engine.study.tokens import TokenCounter, Unit

MAX_CHAPTERS = 1_000
MAX_FEATURES = 500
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
    by_chance: float  # With the chapters shuffled, the strongest split is weaker than this 95% of the time.
    within: list[StyleSplit]  # the strongest on either side of the best
    is_control: bool = False


class Style(Struct):
    best_split: int | None  # where there is one work
    features: list[str]
    chapters: list[ChapterPlace]
    left_out: list[ChapterPlace]  # as too short
    z_scores: list[list[float]]
    coordinates: list[list[float]]  # on the first two principal components
    explained: list[float]
    works: list[WorkStyle]


def z_scores(counts: sparse.csr_array, sizes: Floats, features: int) -> tuple[Floats, Integers]:
    """Return the z-scores of the commonest tokens' rates, and those tokens' columns in `counts`.

    The scores have the shape (chapters, tokens). A token whose rate never varies is left out.
    """
    totals = counts.sum(axis=0)
    columns = np.argsort(-totals, kind="stable")[:features]
    rates = counts[:, columns].toarray() / sizes[:, None]
    spread = rates.std(axis=0, ddof=1)
    varies = spread > 1e-12
    return (rates - rates.mean(axis=0))[:, varies] / spread[varies], columns[varies]


def deltas(scores: Floats, kind: str) -> Floats:
    """Return the Delta between each pair of chapters, in SciPy's condensed form.

    Burrows's Delta is the mean absolute difference of z-scores. Cosine Delta is one less the cosine
    between them.
    """
    from scipy.spatial.distance import pdist

    if kind == "burrows":
        return pdist(scores, "cityblock") / scores.shape[1]
    return np.nan_to_num(pdist(scores, "cosine"), nan=1)


def delta_table(scores: ArrayLike, kind: str) -> Floats:
    """Return the Deltas as a table of shape (chapters, chapters)."""
    from scipy.spatial.distance import squareform

    return squareform(deltas(np.asarray(scores), kind))


def change_curve(scores: Floats) -> Floats:
    """Return the strength of a split after each chapter but the last.

    After k chapters of n, it is k(n − k)/n times the mean squared difference of the two sides' means.
    """
    n = len(scores)
    k = np.arange(1, n)[:, None]
    before = np.cumsum(scores, axis=0)[:-1]
    differences = before / k - (scores.sum(axis=0) - before) / (n - k)
    return (k * (n - k) / n * differences**2).sum(axis=1) / max(scores.shape[1], 1)


def strongest_split(scores: Floats) -> tuple[int, float]:
    """Return how many chapters come before the strongest split, and its strength.

    Each side must have a few chapters, because one odd chapter at an end is no change of style.
    """
    least = max(MIN_TO_SPLIT // 2, len(scores) // 10)
    curve = change_curve(scores)[least - 1 : len(scores) - least]
    return least + int(curve.argmax()), round(float(curve.max()), 4)


class StyleCounts:
    def __init__(
        self, passages: Iterable[Passage], contents: Contents, unit: Unit, listed: tuple[str, ...]
    ) -> None:
        self._counter = TokenCounter[int](unit, listed)
        self._contents = contents
        for chunk in in_chunks(passages):
            self._counter.add([passage.place for passage in chunk], [passage.text for passage in chunk])
        self._works = {
            work: [chapter for chapter in chapters if self._counter.sizes[chapter] >= MIN_TOKENS]
            for work, chapters in contents.works().items()
        }

    def _scores(self, chapters: list[int], features: int) -> tuple[Floats, Integers]:
        sizes = np.array([self._counter.sizes[chapter] for chapter in chapters], float)
        return z_scores(self._counter.table(chapters), sizes, features)

    def splits(self, features: int, *, is_control: bool = False) -> list[WorkStyle]:
        """Split each ordered work by its own commonest tokens, so that other works do not move its curve."""
        ordered = ordered_works(self._contents.places)
        styles = []
        for work, chapters in self._works.items():
            if work in ordered and len(chapters) >= MIN_TO_SPLIT:
                numbers = [self._contents.places[chapter].number for chapter in chapters]
                scores, _ = self._scores(chapters, features)
                styles.append(_work_style(work, numbers, scores, is_control))
        return styles

    def style(self, features: int) -> Style:
        """Compare all the chapters by the `features` commonest tokens, and split each work."""
        from sklearn.decomposition import PCA

        places = self._contents.places
        chapters = [chapter for in_work in self._works.values() for chapter in in_work]
        if len(chapters) < 3:
            raise InputError(StudyMessage.TOO_FEW_CHAPTERS, size=MIN_TOKENS)
        if len(chapters) > MAX_CHAPTERS:
            raise InputError(StudyMessage.TOO_MANY_CHAPTERS, limit=f"{MAX_CHAPTERS:,}")
        scores, columns = self._scores(chapters, features)
        if len(columns) < 2:
            raise InputError(StudyMessage.TOO_FEW_WORDS_DIFFER)
        pca = PCA(2, svd_solver="full")
        tokens = self._counter.tokens
        works = self.splits(features)
        kept = set(chapters)
        return Style(
            best_split=works[0].best_split if works and len(self._works) == 1 else None,
            features=[tokens[column] for column in columns],
            chapters=[places[chapter] for chapter in chapters],
            left_out=[place for index, place in enumerate(places) if place.number and index not in kept],
            z_scores=scores.round(6).tolist(),
            coordinates=pca.fit_transform(scores).round(4).tolist(),
            explained=pca.explained_variance_ratio_.round(4).tolist(),
            works=works,
        )


def _work_style(work: str, numbers: list[int], scores: Floats, is_control: bool) -> WorkStyle:
    checkpoint()
    best, strength = strongest_split(scores)
    generator = np.random.default_rng(0)
    chance_strengths = []
    for _ in range(_SHUFFLES):
        _, chance_strength = strongest_split(generator.permutation(scores))
        chance_strengths.append(chance_strength)
    within = []
    for first, stop in ((0, best), (best, len(scores))):
        if stop - first >= MIN_TO_SPLIT:
            before, inner_strength = strongest_split(scores[first:stop])
            within.append(
                StyleSplit(
                    after=numbers[first + before - 1],
                    strength=inner_strength,
                    first=numbers[first],
                    last=numbers[stop - 1],
                )
            )
    return WorkStyle(
        work=work,
        numbers=numbers,
        curve=change_curve(scores).round(4).tolist(),
        best_split=numbers[best - 1],
        strength=strength,
        by_chance=round(float(np.quantile(chance_strengths, 0.95)), 4),
        within=within,
        is_control=is_control,
    )
