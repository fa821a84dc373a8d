"""Trains a multi-label model from label sets, seed words or both."""

from collections.abc import Container, Iterable, Sequence

import numpy as np
from msgspec import structs
from scipy import sparse

from classifier.common.checkpoints import checkpoint
from classifier.common.errors import InputError
from classifier.common.label_sets import LabelSet, LabelSetExample
from classifier.common.limits import DEFAULT_LIMITS
from classifier.common.messages import TrainingMessage
from classifier.engine.arrays import Flags, Integers
from classifier.engine.examples import classes_of, require_class_limit
from classifier.engine.multi_label.calibration import calibrated, held_out_rows
from classifier.engine.multi_label.model import MultiLabelModel
from classifier.engine.multi_label.regression import LabelRegression, LabelWeights
from classifier.engine.multi_label.truth import truth_of
from classifier.engine.progress import OnProgress, step, unwatched
from classifier.engine.scoring.counts import frequent
from classifier.engine.scoring.recipe import Recipe
from classifier.engine.scoring.seed_words import seeded_vocabulary
from classifier.engine.text.features import FeatureKind, prepared
from classifier.engine.training.fitting import OnStage, Stage, counter_for, ignore_stage, require_features
from classifier.engine.training.sampling import FOLDS, text_hash

# Folds are held out until they have this many rows, and none has more than the second number.
_ENOUGH_HELD_OUT = 2_000
_MAX_HELD_OUT = 10_000
_ROWS_FOR_EACH_COUNT = 40  # A few rows have too few repeats for a minimum count.
# It takes this many rows, all with a label, to show that a text is unlikely to have none.
_ROWS_TO_ALWAYS_LABEL = 30

_Labelled = tuple[LabelSet, str]


class LabelSetPool:
    """Labelled rows whose features are extracted once, for models that learn from some of them."""

    def __init__(self, rows: Sequence[_Labelled], recipe: Recipe) -> None:
        """The labels are those of the rows and of the recipe's seed words."""
        row_labels = {label for labels, _ in rows for label in labels}
        self.labels = classes_of(row_labels, recipe.features.seed_words)
        features = structs.replace(recipe.features, seed_words=recipe.features.seed_words_as_in(self.labels))
        self._recipe = structs.replace(recipe, features=features)
        self.truth = truth_of([labels for labels, _ in rows], self.labels)

        texts = [text for _, text in rows]
        counter = counter_for(self._recipe)
        counter.add_texts("", texts or [""])
        counts = counter.counts()
        min_count = self._min_count(len(rows))
        if not features.seed_words:
            require_features(counts, structs.replace(features, min_count=min_count))
        self._vocabulary = seeded_vocabulary(counts.at_least(min_count).vocabulary, features)
        parts = [sparse.csr_array((0, len(self._vocabulary)))]
        for batch in prepared(texts, features):
            parts.append(self._vocabulary.matrix(batch, features, once=True).astype(np.float32))
        self._values = sparse.vstack(parts, "csr", np.float32)

    def fit(self, taught: Flags, on_progress: OnProgress = unwatched) -> MultiLabelModel:
        """Return an uncalibrated model of the `taught` rows."""
        truth = self.truth[taught]
        values = self._values[taught]
        feature_rows = np.bincount(values.indices, minlength=len(self._vocabulary))
        is_kept = frequent(self._vocabulary, feature_rows, self._min_count(len(truth)))
        is_kept |= self._vocabulary.of_kind(FeatureKind.SEED_WORD)
        vocabulary = self._vocabulary.select(is_kept)
        feature_rows = feature_rows[is_kept]
        values = values[:, is_kept]
        counts = sparse.csc_array(values.sign().astype(np.int32).T @ sparse.csr_array(truth, dtype=np.int32))

        regression = LabelRegression(values, feature_rows, self._recipe)
        seed_ids = np.flatnonzero(vocabulary.of_kind(FeatureKind.SEED_WORD)).tolist()
        seeds = {vocabulary.text(feature): feature for feature in seed_ids}
        fitted = []
        for column, label in enumerate(self.labels):
            checkpoint()
            on_progress(column / len(self.labels))
            label_counts = counts[:, [column]].toarray().ravel()
            fitted.append(regression.fit(truth[:, column], label_counts, seeds.get(label)))
        return MultiLabelModel(
            recipe=self._recipe,
            labels=self.labels,
            rows=len(truth),
            label_rows=truth.sum(axis=0, dtype=np.int64),
            vocabulary=vocabulary,
            feature_rows=feature_rows,
            counts=counts.tocsr(),
            weights=_as_table(fitted, len(vocabulary)),
            intercepts=np.array([label_weights.intercept for label_weights in fitted]),
            always_labels=len(truth) >= _ROWS_TO_ALWAYS_LABEL and bool(truth.any(axis=1).all()),
        )

    def _min_count(self, rows: int) -> int:
        return min(self._recipe.features.min_count, 1 + rows // _ROWS_FOR_EACH_COUNT)


def train(
    examples: Iterable[LabelSetExample],
    recipe: Recipe,
    *,
    picked: Container[str] = (),
    max_classes: int = DEFAULT_LIMITS.classes,
    on_stage: OnStage = ignore_stage,
    on_progress: OnProgress = unwatched,
) -> MultiLabelModel:
    """Return a calibrated model of the examples, which are read once, before any progress is reported.

    Unlabelled rows teach nothing. The `picked` texts teach the model, and never calibrate or measure it.
    """
    on_stage(Stage.COUNTING)
    rows = _labelled(examples, max_classes)
    if not recipe.features.seed_words:
        _require_different_label_sets(rows)
    pool = LabelSetPool(rows, recipe)
    require_class_limit(len(pool.labels), max_classes)
    texts = [text for _, text in rows]

    on_stage(Stage.CALIBRATING)
    folds = _held_out_folds(texts, picked)
    held_out = []
    for number, fold in enumerate(folds):
        fold_texts = [texts[row] for row in fold.tolist()]
        hidden = set(fold_texts)
        taught = np.array([text not in hidden for text in texts])
        fold_model = pool.fit(taught, step(on_progress, number, len(folds) + 1))
        held_out.append(held_out_rows(fold_model, fold_texts, pool.truth[fold]))

    on_stage(Stage.FITTING)
    model = pool.fit(np.ones(len(rows), bool), step(on_progress, len(folds), len(folds) + 1))
    return calibrated(model, held_out)


def _labelled(examples: Iterable[LabelSetExample], max_classes: int) -> list[_Labelled]:
    """Return the labelled examples in the order of their hashes, so that row order never changes a model."""
    rows: list[_Labelled] = []
    seen: set[str] = set()
    for labels, text in examples:
        if labels is not None:
            rows.append((labels, text))
            seen.update(labels)
            require_class_limit(len(seen), max_classes)
    return sorted(rows, key=lambda row: (text_hash(row[1]), row))


def _require_different_label_sets(rows: Sequence[_Labelled]) -> None:
    if not rows:
        raise InputError(TrainingMessage.NO_LABELLED_ROWS)
    if len({labels for labels, _ in rows}) == 1:
        raise InputError(TrainingMessage.ONE_LABEL_SET)


def _held_out_folds(texts: Sequence[str], picked: Container[str]) -> list[Integers]:
    """Return the rows to hold out in turn, each time about a fifth. Equal texts stay together."""
    numbers = np.array([-1 if text in picked else text_hash(text) % FOLDS for text in texts])
    folds: list[Integers] = []
    for number in range(FOLDS):
        fold = np.flatnonzero(numbers == number)[:_MAX_HELD_OUT]
        if len(fold) and sum(map(len, folds)) < _ENOUGH_HELD_OUT:
            folds.append(fold)
    return folds


def _as_table(fitted: Sequence[LabelWeights], features: int) -> sparse.csr_array:
    """Return the labels' weights as a (features, labels) table, rounded as the model's file holds them."""
    weights = np.concatenate([label.weights for label in fitted]).astype(np.float16).astype(np.float64)
    ids = np.concatenate([label.ids for label in fitted], dtype=np.int32)
    column_bounds = np.cumsum([0, *(len(label.ids) for label in fitted)], dtype=np.int32)
    table = sparse.csc_array((weights, ids, column_bounds), shape=(features, len(fitted))).tocsr()
    table.eliminate_zeros()
    return table
