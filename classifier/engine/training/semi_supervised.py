"""Trains on labelled and unlabelled examples together. An unlabelled one has the label ""."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from itertools import accumulate, compress

import numpy as np
from msgspec import structs
from scipy import sparse

from classifier.engine.arrays import Flags, Floats
from classifier.engine.examples import (
    Example,
    require_class_limit,
    require_two_classes,
    truth_of,
    without_picked,
)
from classifier.engine.progress import OnProgress, unwatched
from classifier.engine.scoring.counts import Counts
from classifier.engine.scoring.model import Model
from classifier.engine.scoring.recipe import Recipe
from classifier.engine.scoring.weights import LearnedWeights
from classifier.engine.text.features import prepared
from classifier.engine.training import sampling
from classifier.engine.training.em import fit_em
from classifier.engine.training.fitting import Stage, counter_for, held_out_scores, require_features
from classifier.engine.training.held_out import HeldOutScores, calibrate, scorable_rows

MAX_CLASSES = 100
MAX_UNLABELLED_ROWS, MAX_UNLABELLED_CHARACTERS = 20_000, 3_000_000
MIN_RANDOM_ROWS = 20
_ROWS_FOR_EACH_COUNT = 250  # A small corpus has too few repeats for a high minimum count.
_PSEUDO_ROWS = 2  # of each class, in its share


class UnlabelledSample:
    """Passes the labelled examples on, and keeps as many of the others as EM gains from."""

    def __init__(self) -> None:
        self._sample = sampling.LowestHashes(MAX_UNLABELLED_ROWS)

    def add(self, unlabelled: Iterable[Example]) -> None:
        for example in unlabelled:
            self._sample.add([example])

    def sifted(self, examples: Iterable[Example]) -> Iterator[Example]:
        for example in examples:
            if example[0]:
                yield example
            else:
                self._sample.add([example])

    def rows(self) -> list[Example]:
        rows = self._sample.rows()
        totals = accumulate(len(text) for _, text in rows)
        return list(compress(rows, (total <= MAX_UNLABELLED_CHARACTERS for total in totals)))


class Pool:
    """Examples whose features are extracted once, for models that learn from some of their labels."""

    def __init__(self, rows: Sequence[Example], recipe: Recipe, is_random: Flags) -> None:
        """Only rows that were drawn at random tell the classes' shares."""
        self.labels = tuple(sorted({label for label, _ in rows} - {""}))
        require_two_classes(self.labels)
        require_class_limit(len(self.labels), MAX_CLASSES)
        self._truth = truth_of(rows, ("", *self.labels)) - 1
        self.is_labelled, self._is_random, self._recipe = self._truth >= 0, is_random, recipe
        texts, counter = [text for _, text in rows], counter_for(recipe)
        least = min(recipe.features.min_count, 1 + len(rows) // _ROWS_FOR_EACH_COUNT)
        counter.add_texts("", texts)
        require_features(counts := counter.counts(), structs.replace(recipe.features, min_count=least))
        self._vocabulary = vocabulary = counts.at_least(least).vocabulary
        parts = [vocabulary.matrix(b, recipe.features, once=True) for b in prepared(texts, recipe.features)]
        self._values = sparse.vstack(parts, "csr", np.float32)

    def fit(self, taught: Flags) -> Model:
        """The labels of the other rows are hidden, and their texts still count."""
        taught, classes = taught & self.is_labelled, len(self.labels)
        truth = self._truth[taught]
        table = self._values[taught].sign().T @ sparse.eye_array(classes, format="csr")[truth]
        documents = np.bincount(truth, minlength=classes)
        counts = Counts(self.labels, documents, self._vocabulary, table.tocsr().astype(np.int32))
        recipe, shares = self._with_shares(taught)
        weights = fit_em(self._values, np.where(taught, self._truth, -1), shares, recipe.smoothing)
        stored = (-np.diff(weights) if classes == 2 else weights) / np.log(2)
        return Model(recipe, counts, LearnedWeights(stored.astype(np.float16), np.zeros(classes)))

    def _with_shares(self, taught: Flags) -> tuple[Recipe, Floats]:
        recipe, random = self._recipe, taught & self._is_random
        is_distorted = MIN_RANDOM_ROWS <= random.sum() < taught.sum()
        sizes = np.bincount(self._truth[random if is_distorted else taught], minlength=len(self.labels))
        shares = (sizes + _PSEUDO_ROWS) / (sizes + _PSEUDO_ROWS).sum()
        if (is_distorted or not sizes.all()) and recipe.prior in ("empirical", "smoothed"):
            prior = dict(zip(self.labels, shares.round(6).tolist(), strict=True))
            recipe = structs.replace(recipe, prior=prior)
        return recipe, shares


def train_semi_supervised(
    examples: Iterable[Example],
    recipe: Recipe,
    *,
    picked: Container[str] = (),
    on_stage: Callable[[Stage], None] = lambda stage: None,
    on_progress: OnProgress = unwatched,
) -> tuple[Model, list[HeldOutScores]]:
    """`picked` are texts that were chosen for labelling and not drawn, so they measure nothing."""
    on_stage(Stage.COUNTING)
    unlabelled = UnlabelledSample()
    labelled = sampling.shuffled(unlabelled.sifted(examples))
    rows = labelled + unlabelled.rows()
    pool = Pool(rows, recipe, np.array([text not in picked for _, text in rows], bool))
    on_stage(Stage.FITTING)
    model = pool.fit(pool.is_labelled)
    on_stage(Stage.CALIBRATING)
    measured = sampling.LowestHashes(sampling.HELD_OUT_ROWS)
    measured.add(without_picked(labelled, picked))
    sample = measured.rows()
    size = len(labelled) if len(sample) == sampling.HELD_OUT_ROWS else len(sample)
    folds, held_out = sampling.held_out_folds(sample, size) if sample else [], []
    for number, fold in enumerate(folds, 1):
        on_progress(number / (len(folds) + 1))
        if scorable := scorable_rows(fold, model.counts):
            hidden = {text for _, text in scorable}
            taught = np.array([text not in hidden for _, text in rows])
            held_out.append(held_out_scores(pool.fit(taught), scorable))
    return calibrate(model, held_out), held_out
