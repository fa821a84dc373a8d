"""Tries a few recipes on held-out rows, and trains the best. Features are extracted once, for all of them."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from classifier.common.limits import DEFAULT_LIMITS
from classifier.engine.arrays import Flags, Integers
from classifier.engine.examples import (
    Example,
    require_class_limit,
    require_two_classes,
    truth_of,
    without_picked,
)
from classifier.engine.progress import OnProgress, step, unwatched
from classifier.engine.scoring.counts import Counts
from classifier.engine.scoring.event_models.registry import event_model_of
from classifier.engine.scoring.model import CandidateScore, Model, counted_weights
from classifier.engine.scoring.recipe import Recipe
from classifier.engine.scoring.scorer import sums_in_parts
from classifier.engine.scoring.vocabulary import Vocabulary
from classifier.engine.text import ngrams
from classifier.engine.text.feature_config import FeatureConfig
from classifier.engine.text.features import FeatureKind, extract, prepared
from classifier.engine.training import sampling
from classifier.engine.training.fitting import Stage, require_features, train
from classifier.engine.training.held_out import (
    HeldOutScores,
    calibrate,
    calibrated_predictions,
    scorable_rows,
)
from classifier.engine.training.logistic import fit_values

# Beyond this much text, the recipes are compared on a sample, and the winner is trained in the usual way.
SHARED_CHARACTERS = 3_000_000
# A regression's work is about its matrix's entries times its fits. Past the first, one fold is held out
# and not five. Past the second, no regression is tried.
_WORK_FOR_EVERY_FOLD = 5_000_000
_WORK_FOR_REGRESSION = 400_000_000


def train_auto(
    examples: Iterable[Example],
    candidates: Mapping[str, Recipe],
    *,
    picked: Container[str] = (),
    max_classes: int = DEFAULT_LIMITS.classes,
    on_stage: Callable[[Stage], None] = lambda stage: None,
    on_progress: OnProgress = unwatched,
) -> Model:
    """The first candidate has every kind of feature that any has, and wins where nothing can be held out."""
    on_stage(Stage.COUNTING)
    rows = sampling.shuffled(examples)
    labels = sorted({label for label, _ in rows})
    require_two_classes(labels)
    require_class_limit(len(labels), max_classes)
    best = next(iter(candidates))
    shared = _Shared(_sample(rows), labels, candidates[best].features)

    work = shared.matrix.nnz * (1 if len(labels) == 2 else len(labels))
    folds = sampling.held_out_folds(without_picked(shared.rows, picked), len(shared.rows))
    if work > _WORK_FOR_EVERY_FOLD:
        folds = folds[:1]
    folds = [held for fold in folds if (held := scorable_rows(fold, shared.counts))]
    held_out, candidate_scores = {}, []
    steps = len(candidates) + 1
    for number, (name, recipe) in enumerate(candidates.items()):
        on_stage(Stage.CALIBRATING)
        on_trial = step(on_progress, number, steps)
        if folds and (work <= _WORK_FOR_REGRESSION or not event_model_of(recipe).learned):
            held_out[name] = [
                shared.hold_out(fold, recipe, step(on_trial, place, len(folds)))
                for place, fold in enumerate(folds)
            ]
            candidate_scores.append(candidate_score(name, held_out[name]))
    leaderboard = tuple(sorted(candidate_scores, key=lambda score: score.log_loss))
    best = leaderboard[0].name if leaderboard else best

    on_stage(Stage.FITTING)
    on_fit = step(on_progress, len(candidates), steps)
    if len(shared.rows) < len(rows):
        model = train(rows, candidates[best], picked=picked, max_classes=max_classes, on_progress=on_fit)
        return replace(model, leaderboard=leaderboard)
    model, _ = shared.fit(np.ones(len(rows), bool), candidates[best], on_fit)
    return replace(calibrate(model, held_out.get(best, [])), leaderboard=leaderboard)


def _sample(rows: Sequence[Example]) -> list[Example]:
    """The first rows by hash, and the first of any class that those lack."""
    size = int(np.searchsorted(np.cumsum([len(text) for _, text in rows]), SHARED_CHARACTERS)) + 1
    seen = {label for label, _ in rows[:size]}
    return [
        *rows[:size],
        *{label: (label, text) for label, text in reversed(rows) if label not in seen}.values(),
    ]


def candidate_score(name: str, held_out: Sequence[HeldOutScores]) -> CandidateScore:
    _, probabilities, favoured = calibrated_predictions(held_out[0].model, held_out)
    truth = np.concatenate([scores.truth for scores in held_out])
    # One sure error should cost a lot, but not decide everything.
    p_true = np.maximum(probabilities[np.arange(len(truth)), truth], 1 / (len(truth) + 1))
    return CandidateScore(name, float(np.mean(favoured == truth)), float(-np.log2(p_true).mean()))


class _Shared:
    """Every row's features as one matrix. A recipe takes some of its columns, and a fold some of its rows."""

    def __init__(self, rows: list[Example], labels: Sequence[str], features: FeatureConfig) -> None:
        self.rows, self._labels, self._truth = rows, tuple(labels), truth_of(rows, labels)
        found = [list(extract(batch, features)) for batch in prepared([text for _, text in rows], features)]
        keys = [each.keys for kinds in found for each in kinds]
        packed = np.unique(
            np.concatenate([np.empty(0, np.int64), *(k for k in keys if not isinstance(k, list))])
        )
        terms = sorted(set().union(*(k for k in keys if isinstance(k, list))))
        self._vocabulary = vocabulary = Vocabulary(
            packed[ngrams.are_features(packed, edges=features.edges)], terms
        )
        self.matrix = sparse.vstack([vocabulary.matrix_of(kinds, None, once=False) for kinds in found], "csr")
        self.matrix.sum_duplicates()
        self.counts = self._count(self.matrix, self._truth)
        require_features(self.counts, features)

    def _count(self, values: sparse.csr_array, truth: Integers) -> Counts:
        classes = sparse.csr_array(
            (np.ones(len(truth)), (truth, np.arange(len(truth)))), (len(self._labels), len(truth))
        )
        table = (classes @ values).T.tocsr().astype(np.int32)
        return Counts(self._labels, np.bincount(truth, minlength=len(self._labels)), self._vocabulary, table)

    def fit(self, chosen: Flags, recipe: Recipe, on_progress: OnProgress) -> tuple[Model, Flags]:
        """A model of the chosen rows, and the columns that it kept."""
        event_model, values, truth = (
            event_model_of(recipe),
            self.matrix[chosen],
            self._truth[chosen],
        )
        values = values.sign() if event_model.counts_once else values
        counts = self._count(values, truth)
        listed = self._vocabulary.of_kind(FeatureKind.KEYWORD)
        columns = counts.feature_totals >= np.where(listed, 1, recipe.features.min_count)
        for kind in _kinds_left_out(recipe.features):
            columns &= ~self._vocabulary.of_kind(kind)
        counts = counts.select(columns)
        if event_model.learned and columns.any():
            weights = fit_values(values[:, columns], truth, counts, recipe, on_progress)
            return Model(recipe, counts, weights), columns
        return Model(recipe, counts, counted_weights(counts, recipe)), columns

    def hold_out(self, fold: list[Example], recipe: Recipe, on_progress: OnProgress) -> HeldOutScores:
        members = set(fold)
        is_held = np.array([row in members for row in self.rows])
        model, columns = self.fit(~is_held, recipe, on_progress)
        values = self.matrix[is_held][:, columns]
        values = values.sign() if model.event_model.scores_once else values
        sums = sums_in_parts(model.weights, values.indices, values.data, values.indptr)
        rows = [row for row in self.rows if row in members]
        return HeldOutScores(
            model, rows, sums + model.weights.bias, values.sum(axis=1).astype(int), self._truth[is_held]
        )


def _kinds_left_out(features: FeatureConfig) -> list[FeatureKind]:
    kinds = [FeatureKind(str(order)) for order in (1, 2, 3) if order not in features.character_orders]
    return kinds + ([FeatureKind.WORD_NGRAM] if features.word_order == 1 else [])
