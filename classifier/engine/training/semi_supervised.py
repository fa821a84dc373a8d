"""Trains on labelled and unlabelled examples together. An unlabelled one has the label ""."""

from collections.abc import Container, Iterable, Sequence

import numpy as np
from msgspec import structs
from scipy import sparse

from classifier.common.sample import Sample
from classifier.engine.arrays import Flags, Floats, Integers
from classifier.engine.examples import (
    Example,
    checked_classes,
    truth_of,
    without_picked,
)
from classifier.engine.progress import OnProgress
from classifier.engine.scoring.counts import Counts
from classifier.engine.scoring.model import Model
from classifier.engine.scoring.recipe import Recipe
from classifier.engine.scoring.seed_words import head_starts, seeded_vocabulary
from classifier.engine.scoring.weights import LearnedWeights
from classifier.engine.text.features import prepared
from classifier.engine.training import sampling
from classifier.engine.training.em import fit_em
from classifier.engine.training.fitting import (
    OnStage,
    Stage,
    Training,
    counter_for,
    held_out_scores,
    require_features,
)
from classifier.engine.training.held_out import calibrate, scorable_rows

MAX_CLASSES = 100
MAX_UNLABELLED_ROWS = 20_000
MAX_UNLABELLED_CHARACTERS = 3_000_000
MIN_RANDOM_ROWS = 20
_ROWS_FOR_EACH_COUNT = 250  # A small corpus has too few repeats for a high minimum count.
_PSEUDO_ROWS = 2  # Each class's share is smoothed as if it had this many more rows.


def split_examples(examples: Iterable[Example]) -> tuple[list[Example], list[Example]]:
    """Return all the labelled examples, and a sample of as many unlabelled ones as EM gains from."""
    labelled = []
    sample = Sample[Example](MAX_UNLABELLED_ROWS)
    for label, text in examples:
        if label:
            labelled.append((label, text))
        else:
            sample.add(sampling.text_hash(text), (label, text))
    unlabelled = sample.items()
    fitting = sampling.count_within([text for _, text in unlabelled], MAX_UNLABELLED_CHARACTERS)
    return labelled, unlabelled[:fitting]


class Pool:
    """Examples whose features are extracted once, for models that learn from some of their labels."""

    def __init__(self, rows: Sequence[Example], recipe: Recipe, is_random: Flags) -> None:
        """`is_random` marks the rows that were drawn at random. Only those tell the classes' shares."""
        self.labels = checked_classes((label for label, _ in rows), recipe.features.seed_words, MAX_CLASSES)
        self._recipe = recipe
        self._is_random = is_random
        self._truth = truth_of(rows, ("", *self.labels)) - 1  # An unlabelled row has −1.
        self.is_labelled = self._truth >= 0

        texts = [text for _, text in rows]
        counter = counter_for(recipe)
        counter.add_texts("", texts)
        counts = counter.counts()
        min_count = min(recipe.features.min_count, 1 + len(rows) // _ROWS_FOR_EACH_COUNT)
        require_features(counts, structs.replace(recipe.features, min_count=min_count))
        self._vocabulary = seeded_vocabulary(counts.at_least(min_count).vocabulary, recipe.features)
        batches = prepared(texts, recipe.features)
        parts = [self._vocabulary.matrix(batch, recipe.features, once=True) for batch in batches]
        no_rows = sparse.csr_array((0, len(self._vocabulary)))
        self._values = sparse.vstack(parts or [no_rows], "csr", np.float32)

    def fit(self, taught: Flags) -> Model:
        """Return an uncalibrated model that knows the labels of the `taught` rows, and the texts of all."""
        taught = taught & self.is_labelled
        classes = len(self.labels)
        truth = self._truth[taught]
        one_hot = sparse.eye_array(classes, format="csr")[truth]
        table = self._values[taught].sign().T @ one_hot
        documents = np.bincount(truth, minlength=classes)
        counts = Counts(self.labels, documents, self._vocabulary, table.tocsr().astype(np.int32))
        seed_nats = head_starts(counts) * np.log(2)
        recipe, shares = self._with_shares(taught, seed_nats)
        nats = fit_em(self._values, np.where(taught, self._truth, -1), shares, recipe.smoothing, seed_nats)
        if classes == 2:  # Two classes are stored as one column: the first less the second.
            nats = -np.diff(nats)
        bits = (nats / np.log(2)).astype(np.float16)
        return Model(recipe, counts, LearnedWeights(bits, np.zeros(classes)))

    def _with_shares(self, taught: Flags, seed_nats: sparse.csr_array) -> tuple[Recipe, Floats]:
        """Return the recipe and the classes' shares. Those become its prior if the rows' counts mislead."""
        recipe = self._recipe
        random = taught & self._is_random
        is_distorted = MIN_RANDOM_ROWS <= random.sum() < taught.sum()
        sizes = np.bincount(self._truth[random if is_distorted else taught], minlength=len(self.labels))
        shares = (sizes + _PSEUDO_ROWS) / (sizes + _PSEUDO_ROWS).sum()
        if recipe.features.seed_words and taught.any():
            shares = _evened(shares, sizes)
            has_rows = np.isin(np.arange(len(self.labels)), self._truth[taught])
            seeded_rows = (self._values @ seed_nats).sign().sum(axis=0)
            # A class may lack rows only because nobody has labelled any, so its seed words speak for it.
            shares = np.where(has_rows, shares, np.maximum(shares, seeded_rows / max(seeded_rows.sum(), 1)))
            shares /= shares.sum()
        if (is_distorted or not sizes.all()) and recipe.prior in ("empirical", "smoothed"):
            prior = dict(zip(self.labels, shares.round(6).tolist(), strict=True))
            recipe = structs.replace(recipe, prior=prior)
        return recipe, shares


def _evened(shares: Floats, sizes: Integers) -> Floats:
    """Return the shares moved towards equal ones, as far as chance explains the classes' different sizes.

    This is James and Stein's shrinkage, which leaves three classes or fewer as they are.
    """
    classes = len(sizes)
    chi_squared = classes * sizes.var() / sizes.mean()
    shrinkage = max(classes - 3, 0) / max(chi_squared, classes - 3, 1)
    return shrinkage / classes + (1 - shrinkage) * shares


def train_semi_supervised(
    examples: Iterable[Example],
    recipe: Recipe,
    *,
    picked: Container[str],
    max_classes: int,
    on_stage: OnStage,
    on_progress: OnProgress,
) -> Training:
    on_stage(Stage.COUNTING)
    labelled, unlabelled = split_examples(examples)
    checked_classes(
        (label for label, _ in labelled), recipe.features.seed_words, min(max_classes, MAX_CLASSES)
    )
    labelled = sampling.shuffled(labelled)
    rows = labelled + unlabelled
    pool = Pool(rows, recipe, np.array([text not in picked for _, text in rows], bool))

    on_stage(Stage.FITTING)
    model = pool.fit(pool.is_labelled)

    on_stage(Stage.CALIBRATING)
    folds = _held_out_folds(labelled, picked)
    held_out = []
    for number, fold in enumerate(folds, 1):
        on_progress(number / (len(folds) + 1))
        scorable = scorable_rows(fold, model.counts)
        if scorable:
            hidden = {text for _, text in scorable}
            taught = np.array([text not in hidden for _, text in rows])
            held_out.append(held_out_scores(pool.fit(taught), scorable))
    return Training(calibrate(model, held_out), held_out)


def _held_out_folds(labelled: list[Example], picked: Container[str]) -> list[list[Example]]:
    sample = Sample[Example](sampling.HELD_OUT_ROWS)
    sampling.add_by_hash(sample, without_picked(labelled, picked))
    rows = sample.items()
    if not rows:
        return []
    is_full = len(rows) == sampling.HELD_OUT_ROWS
    return sampling.held_out_folds(rows, len(labelled) if is_full else len(rows))
